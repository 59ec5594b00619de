"""Checks the readers and the Markdown against other parsers: lexbor for HTML, markdown-it for GFM.

python -m benchmarks.fidelity DATA
"""

import re
from collections import Counter
from itertools import accumulate
from pathlib import Path

import click
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser, LexborNode

from benchmarks.tables import FOLDER
from model_export.data.json_lines import read_json_lines
from stream_app import Scorer
from stream_app.documents import Document
from stream_app.pages.choosing import visible_blocks, visible_text
from stream_app.pages.writing import Markdown

GFM = MarkdownIt("gfm-like", {"linkify": False, "maxNesting": 100})
NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_NEVER_SHOWN = {"audio", "canvas", "x-iframe", "rt", "script", "style", "title", "video"}
_APART = re.compile(
    "address|article|aside|blockquote|br|caption|center|d[dlt]|div|figcaption|figure|footer|form"
    "|h[1-6r]|header|img|li|main|mn|nav|[ou]l|p|pre|section|sub|summary|table|t[dhr]"
)
_BOX = re.compile(r"display: *(?:block|flex|grid|table)|vertical-align: *sub", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align: *super", re.IGNORECASE)
_HIDING = re.compile(r"display *: *none|visibility *: *hidden", re.IGNORECASE)
_NO_WIDTH = dict.fromkeys([0xAD, 0x200B, 0x2060, 0xFEFF])
# lexbor keeps a template's content out of the tree, and runs no scripts, so it obeys <noscript>.
_UNPARSED = re.compile(r"<(/?)(template|iframe)\b", re.IGNORECASE)
_HEADLINE = re.compile(r'"(?:headline|name)"\s*:\s*"((?:[^"\\]|\\.)*)')
_MOST_PIECES = 20  # of one number


def shown(node: LexborNode, with_hidden: bool, edge: str = "") -> str:
    """The text of a node, with `edge` around each inline element. Style sheets are not read."""
    if node.tag == "-text":
        return node.text().translate(_NO_WIDTH)
    attributes = node.attributes if node.is_element_node else {}
    style = attributes.get("style") or ""
    if node.tag in _NEVER_SHOWN and "math/tex" not in (attributes.get("type") or ""):
        return " " * (node.tag == "video")
    is_inert = node.tag == "x-template" and "shadowrootmode" not in attributes
    if not with_hidden and (is_inert or "hidden" in attributes or _HIDING.search(style)):
        return ""
    if node.tag in ("del", "s", "strike"):
        return " "
    text = "".join(shown(child, with_hidden, edge) for child in node.iter(include_text=True))
    if node.tag in ("img", "math"):  # A formula may come as its alternative text.
        text += f" {attributes.get('alt') or attributes.get('alttext') or ''} " * bool(edge)
    if node.tag == "sup" and text.startswith("."):  # Shops raise the cents.
        return text
    if node.tag == "sup" or _RAISED.search(style):
        return f"\x1c{text}\x1d"  # Both are white space.
    is_apart = _APART.fullmatch(node.tag or "") or _BOX.search(style)
    around = " " if is_apart else edge * node.is_element_node
    return f"{around}{text}{around}"


def numbers_in(text: str) -> set[str]:
    """A number may also start or end at any NUL, and go on into a second raised element."""
    numbers, text = set(), re.sub("\x1d\0*\x1c", "\0", text)
    for run in re.findall(r"[0-9][0-9.,\0]*", text):
        pieces = re.findall("[^\0]+", run)
        for first in range(len(pieces)):
            for joined in accumulate(pieces[first : first + _MOST_PIECES]):
                numbers.update(NUMBER.findall(joined))
    return numbers


def sort_numbers(page: str) -> dict[str, set[str]]:
    """The numbers in a page's text, by the first reading of the page that has them."""
    left, kinds = numbers_in(visible_text(Document(None, page, form="html"))), {}
    root = LexborHTMLParser(_UNPARSED.sub(r"<\1x-\2", page)).root
    for kind, with_hidden, edge in (
        ("shown", False, ""),
        ("in a picture's text, or shown if a style sheet parts inline elements", False, "\0"),
        ("hidden, but read as what a click or a script shows", True, "\0"),
    ):
        kinds[kind] = left and left & numbers_in(shown(root, with_hidden, edge))
        left = left - kinds[kind]
    return kinds | {"never shown": left}


def false_numbers(title: str, page: str) -> set[str]:
    """The numbers of a title that neither the page shows nor its markup states as a title."""
    if not (numbers := numbers_in(title)):
        return numbers
    tree = LexborHTMLParser(_UNPARSED.sub(r"<\1x-\2", page))
    stated = [node.text() for node in tree.css("title")]
    stated += [
        node.attributes.get("content") or ""
        for node in tree.css("meta[content]")
        if "title" in (node.attributes.get("property") or node.attributes.get("name") or "").lower()
    ]
    for script in tree.css("script[type*='ld+json']"):
        stated += _HEADLINE.findall(script.text())
    # The headings alone count, since a long page has most small numbers somewhere.
    stated += [shown(node, True, "\0") for node in tree.css("h1, h2, h3, h4, h5, h6")]
    return numbers - numbers_in(" ".join(stated))


def plain_tables(page: str) -> list[list[list[str]]]:
    """Those with at least two rows and two columns, and no span or inner table."""
    tables = []
    for table in LexborHTMLParser(page).css("table"):
        if len(table.css("table")) > 1 or any(
            cell.attributes.get(span, "1") != "1"
            for cell in table.css("td, th")
            for span in ("colspan", "rowspan")
        ):
            continue
        for mark in table.css("[role=doc-noteref]"):  # The text leaves these out on purpose.
            mark.decompose()
        for raised in table.css("sup"):
            raised.replace_with(f"^{raised.text()}")
        rows = [
            [" ".join(shown(cell, False).split()) for cell in row.css("td, th")]
            for row in table.css("tr")
        ]
        if len(rows) > 1 and len(rows[0]) > 1:
            tables.append(rows)
    return tables


@click.command(help=__doc__)
@click.argument("data", type=FOLDER)
def main(data: Path) -> None:
    numbers: Counter[str] = Counter()
    scorer, in_titles, false = Scorer.load(clean=True, markdown=True), 0, 0
    for path in sorted(data.glob("pages/*.jsonl.zst")):
        for row in read_json_lines(path):
            kinds = sort_numbers(row["html"])
            numbers.update({kind: len(each) for kind, each in kinds.items()})
            if kinds["never shown"]:
                print(path.name, row["id"], *sorted(kinds["never shown"])[:5])
            title = scorer.score_record({"html": row["html"], "url": row.get("url")}).title or ""
            in_titles += len(numbers_in(title))
            if wrong := false_numbers(title, row["html"]):
                false += len(wrong)
                print(path.name, row["id"], "title:", title)
    print("Distinct numbers of each page, in all the text that is read:")
    print(*(f"{count:9,} {kind}" for kind, count in numbers.items()), sep="\n")

    print(f"{false:9,} of the {in_titles:,} numbers in titles are in no heading or stated title")

    tables = Counter[str]()
    for row in read_json_lines(data / "pages/manuals.jsonl.zst"):
        read = Markdown(None, visible_blocks(Document(None, row["html"], form="html"))).written.text
        cleaned = scorer.score_record({"html": row["html"]}).text or ""
        wanted = plain_tables(row["main_html"])
        tables["plain tables in the manuals"] += len(wanted)
        for name, text in (("all that is read", read), ("--clean --markdown", cleaned)):
            written = plain_tables(GFM.render(text))
            tables[f"come back cell for cell from {name}"] += sum(map(written.__contains__, wanted))
    print(*(f"{count:9,} {name}" for name, count in tables.items()), sep="\n")


if __name__ == "__main__":
    main()
