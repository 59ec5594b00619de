"""Measures the true names, junk names and tokens that spaCy reads behind each filter."""

from pathlib import Path

import click
from readgate import Scorer

from benchmarks import peers
from benchmarks.extraction.counting import Reading, count
from benchmarks.extraction.sets import Case, unseen_sets, whole_text
from benchmarks.tables import DOCS, FOLDER, show
from stream_app.streaming.tools.bench.suite import table

_HEADLINE_SETS = ("Mixed web pages", "News pages", "OCR, BLN600", "Speech")


def readings(cases: list[Case], are_pages: bool, filters: peers.Peers) -> dict[str, list[Reading]]:
    sources = [case.source for case in cases]
    texts = {"Everything": list(map(whole_text, sources)) if are_pages else sources}
    if are_pages:
        texts["trafilatura"] = filters.apply("trafilatura", sources)
    texts["datatrove"] = filters.apply("datatrove", texts.get("trafilatura", sources))
    for name, clean in ("readgate", False), ("readgate --clean", True):
        scorer = Scorer.load(clean=clean)
        verdicts = scorer.score_records(sources, format="html" if are_pages else "text")
        texts[name] = [each.text or "" if each.route == "readable" else "" for each in verdicts]
    marks = [verdict.doubtful_spans or () for verdict in verdicts]
    marked = list(map(Reading, texts["readgate --clean"], marks))
    plain = {name: list(map(Reading, each)) for name, each in texts.items()}
    return plain | {"readgate --clean, less doubtful names": marked}


@click.command(help=__doc__)
@click.argument("data", type=FOLDER)
@click.option("--only", default="", help="Measure the sets whose names hold this; write no docs.")
def main(data: Path, only: str) -> None:
    filters, extractor = peers.filters(), peers.extractor()
    rows, pairs = [], {}
    for title, cases in unseen_sets(data).items():
        if only.lower() not in title.lower():
            continue
        label = f"{title} ({len(cases):,})"
        for name, given in readings(cases, title.endswith("pages"), filters).items():
            extracted = extractor.apply("names", [reading.text for reading in given])
            true, junk, tokens = map(sum, zip(*map(count, cases, given, extracted), strict=True))
            share = true / max(true + junk, 1)
            rows.append([label, name, f"{true:,}", f"{junk:,}", f"{share:.1%}", f"{tokens:,}"])
            pairs.setdefault(name, {})[title], label = f"{true:,} / {junk:,}", ""
    columns = ["Documents", "The extractor reads", "True names", "Junk names", "True", "Tokens"]
    show({"extraction": table(columns, rows)}, [] if only else [DOCS / "research/extraction.md"])
    if not only:
        rows = [[name, *(by.get(s, "–") for s in _HEADLINE_SETS)] for name, by in pairs.items()]
        headline = table(["True / junk names", *_HEADLINE_SETS], rows)
        show({"extraction": headline}, [DOCS.with_name("README.md")])


if __name__ == "__main__":
    main()
