"""Titles, authors and dates against the gold, beside trafilatura's on the same pages.

python -m benchmarks.metadata DATA [--development]

The rules were written on one half of the hosts, and are measured on the other.
"""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

import click
from readgate import Scorer

from benchmarks import peers
from benchmarks.tables import FOLDER
from model_export.data.json_lines import read_json_lines
from stream_app.streaming.tools.bench.suite import table

_FIELDS = ("title", "author", "date")


def is_held_out(host: str) -> bool:
    return hashlib.sha256(host.removeprefix("www.").encode()).digest()[0] % 2 == 1


def comparable(field: str, value: str | None) -> object:
    """Case and punctuation do not count, nor the order of authors. A date needs its day."""
    words = re.findall(r"[^\W_]+", (value or "").casefold())
    if field == "title":
        return "".join(words)
    if field == "author":
        return set(words) - {"by", "and"}
    day = re.match(r"(\d{4})\D(\d\d?)\D(\d\d?)", value or "")
    return day and tuple(map(int, day.groups()))


def shares(field: str, golds: Sequence[str | None], answers: Sequence[str | None]) -> list[str]:
    """This counts the pages that have gold, and the shares that are right, wrong and null."""
    outcomes = [
        "null" if not answer else "right" if comparable(field, answer) == wanted else "wrong"
        for gold, answer in zip(golds, answers, strict=True)
        if (wanted := comparable(field, gold))
    ]
    counts = map(outcomes.count, ("right", "wrong", "null"))
    return [str(len(outcomes)), *(f"{count / len(outcomes):.1%}" for count in counts)]


@click.command()
@click.argument("data", type=FOLDER)
@click.option("--development", is_flag=True, help="Measure on the other half of the hosts.")
def main(data: Path, development: bool) -> None:
    pages = [
        page
        for name in ("more", "recipes")
        for page in read_json_lines(data / "pages" / f"{name}.jsonl.zst")
        if is_held_out(page["host"]) != development and any(map(page.get, _FIELDS))
    ]
    records = [{"url": page["url"], "html": page["html"]} for page in pages]
    verdicts = Scorer.load(clean=True).score_records(records)
    answers = {
        "readgate": [(each.title, each.author, each.published) for each in verdicts],
        "trafilatura": peers.filters().apply("metadata", [(p["html"], p["url"]) for p in pages]),
    }
    rows = [
        [field, tool, *shares(field, [page.get(field) for page in pages], [r[at] for r in results])]
        for at, field in enumerate(_FIELDS)
        for tool, results in answers.items()
    ]
    click.echo(f"{len(pages)} pages of {len({page['host'] for page in pages})} hosts\n")
    click.echo(table(("Field", "Tool", "Pages", "Right", "Wrong", "Null"), rows))


if __name__ == "__main__":
    main()
