"""Prints the true names, junk names and tokens that spaCy reads behind each filter."""

from pathlib import Path

import click
import numpy as np
from readgate import Scorer

from benchmarks.scoring.tables import table

from .counting import Reading, count
from .environment import Outside
from .sets import Case, unseen_sets

_HEADING = ("The extractor reads", "True names", "Junk names", "True share", "Tokens read")


def readings(cases: list[Case], are_pages: bool, outside: Outside) -> dict[str, list[Reading]]:
    sources = [case.source for case in cases]
    texts = {"Everything": list(map(_visible_text, sources)) if are_pages else sources}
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


def _visible_text(page: str) -> str:
    from resiliparse.extract.html2text import extract_plain_text

    return extract_plain_text(page, list_bullets=False, alt_texts=False)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", default="", help="Measure the sets whose names hold this.")
@click.option("--environment", type=click.Path(path_type=Path), default=".venv-extractor")
def main(data: Path, only: str, environment: Path) -> None:
    outside = Outside(environment)
    for title, cases in unseen_sets(data).items():
        if only.lower() not in title.lower():
            continue
        rows = []
        for name, own in readings(cases, title.endswith("pages"), outside).items():
            extracted = outside.run("names", [reading.text for reading in own])
            true, junk, tokens = np.sum(list(map(count, cases, own, extracted)), axis=0).tolist()
            share = true / max(true + junk, 1)
            rows.append([name, f"{true:,}", f"{junk:,}", f"{share:.1%}", f"{tokens:,}"])
        click.echo(table(f"{title} ({len(cases):,} documents)", _HEADING, rows))


if __name__ == "__main__":
    main()
