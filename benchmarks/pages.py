"""Word F of the main text against the gold, for each set of pages that nothing was trained on.

python -m benchmarks.pages DATA
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
import turbohtml
from readgate import Scorer
from resiliparse.extract.html2text import extract_plain_text

from benchmarks.extraction.environment import Outside
from benchmarks.scoring.tables import table
from model_export.data.json_lines import read_json_lines

_HEADING = ("Method", "Precision", "Recall", "F")


def measuring_sets(data: Path) -> dict[str, list[tuple[str, str]]]:
    """Each page's HTML and its gold."""

    def rows(name: str) -> Iterator[dict[str, Any]]:
        return read_json_lines(data / f"{name}.jsonl.zst")

    trained = {row["url"] for row in rows("pages/wcxb")}
    news = [
        row
        for row in rows("crawl/pages")
        if row["source"] == "aeb-page" and row["url"] not in trained
    ]
    return {
        "Mixed, Google Trends": [
            (row["html"], row["main_text"]) for row in rows("pages/googletrends.evalonly")
        ],
        "News, Scrapinghub": [(row["html"], row["text"]) for row in news],
        "News, CleanPortal": [
            (row["html"], row["main_text"]) for row in rows("pages/cleanportal.evalonly")
        ],
    }


def word_scores(text: str, gold: str) -> tuple[float, float, float]:
    """Precision, recall and F of one page's words, counted with repeats and without order."""
    found, wanted = (Counter(re.findall(r"\w+", each.lower())) for each in (text, gold))
    shared, kept, true = (found & wanted).total(), found.total(), wanted.total()
    if not kept and not true:
        return 1, 1, 1
    return shared / max(kept, 1), shared / max(true, 1), 2 * shared / (kept + true)


def whole_text(page: str) -> str:
    return extract_plain_text(page, list_bullets=False, alt_texts=False)


def as_markdown(page: str) -> str:
    return turbohtml.parse(page).to_markdown()


def extractions(pages: Sequence[str], outside: Outside) -> Iterator[tuple[str, list[str]]]:
    texts, markdown = list(map(whole_text, pages)), list(map(as_markdown, pages))
    yield "All visible text", texts
    yield (
        "Resiliparse",
        [
            extract_plain_text(page, main_content=True, list_bullets=False, alt_texts=False)
            for page in pages
        ],
    )
    yield "trafilatura", outside.run("trafilatura", list(pages))
    default, clean = Scorer.load(), Scorer.load(clean=True)
    for name, form, sources in ("HTML", "html", pages), ("Markdown", "markdown", markdown):
        verdicts = default.score_records(sources, format=form)
        yield f"readgate, {name}", [verdict.text or "" for verdict in verdicts]
    for name, form, sources in ("Markdown", "markdown", markdown), ("text", "text", texts):
        verdicts = clean.score_records(sources, format=form)
        yield f"readgate --clean, {name}", [verdict.text or "" for verdict in verdicts]
        readable = [each.text or "" if each.route == "readable" else "" for each in verdicts]
        yield "The same, readable route only", readable


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--environment", type=click.Path(path_type=Path), default=".venv-extractor")
def main(data: Path, environment: Path) -> None:
    outside = Outside(environment)
    for title, cases in measuring_sets(data).items():
        pages, golds = zip(*cases, strict=True)
        rows = [
            [name, *(f"{mean:.3f}" for mean in np.mean(list(map(word_scores, texts, golds)), 0))]
            for name, texts in extractions(pages, outside)
        ]
        click.echo(table(f"{title} ({len(cases)} pages)", _HEADING, rows))


if __name__ == "__main__":
    main()
