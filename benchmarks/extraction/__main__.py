"""Measures the true names, junk names and tokens that spaCy reads behind each filter."""

from pathlib import Path

import click
from readgate import Scorer

from model_export.evaluation.pages import rewrite

from .counting import Count, Reading, count
from .environment import Outside
from .sets import Case, unseen_sets, whole_text
from .tables import Result, Results, headline, in_full

_ROOT = Path(__file__).parents[2]


def readings(cases: list[Case], are_pages: bool, outside: Outside) -> dict[str, list[Reading]]:
    sources = [case.source for case in cases]
    texts = {"Everything": list(map(whole_text, sources)) if are_pages else sources}
    if are_pages:
        texts["trafilatura"] = outside.run("trafilatura", sources)
    texts["datatrove"] = outside.run("datatrove", texts.get("trafilatura", sources))
    routed, cleaned = (
        Scorer.load(clean=clean).score_records(sources, format="html" if are_pages else "text")
        for clean in (False, True)
    )
    for name, verdicts in ("readgate", routed), ("readgate --clean", cleaned):
        texts[name] = [each.text or "" if each.route == "readable" else "" for each in verdicts]
    found = {name: list(map(Reading, own)) for name, own in texts.items()}
    found["readgate --clean, less doubtful names"] = [
        Reading(text, verdict.doubtful_spans or ())
        for text, verdict in zip(texts["readgate --clean"], cleaned, strict=True)
    ]
    return found


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", default="", help="Measure the sets whose names hold this; write no docs.")
@click.option("--environment", type=click.Path(path_type=Path), default=".venv-extractor")
def main(data: Path, only: str, environment: Path) -> None:
    outside = Outside(environment)
    results: Results = {}
    for title, cases in unseen_sets(data).items():
        if only.lower() in title.lower():
            found = readings(cases, title.endswith("pages"), outside)
            counts = {name: _total(cases, own, outside) for name, own in found.items()}
            results[title] = Result(len(cases), counts)
    click.echo(in_full(results).to_markdown())
    if not only:
        rewrite(_ROOT / "docs" / "clean-text.md", [in_full(results)])
        rewrite(_ROOT / "README.md", [headline(results)])


def _total(cases: list[Case], own: list[Reading], outside: Outside) -> Count:
    extracted = outside.run("names", [reading.text for reading in own])
    return Count(*map(sum, zip(*map(count, cases, own, extracted), strict=True)))


if __name__ == "__main__":
    main()
