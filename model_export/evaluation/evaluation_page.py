"""The tables of docs/evaluation.md."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import click
import numpy as np

from model_export.data.labelled import set_name
from model_export.evaluation import judge_tables, paper_tables, score_tables
from model_export.evaluation.report import read_labelled
from model_export.evaluation.study import Study, StudyPlan
from model_export.evaluation.table import Cell, Table
from model_export.learning.metrics import correlation, pearson, share
from stream_app import Scorer

BLOCK = re.compile(r"(<!-- table: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--page", type=click.Path(exists=True, path_type=Path), default="docs/evaluation.md")
@click.option("--model", type=click.Path(path_type=Path))
@click.option("--threads", type=click.IntRange(min=1), default=2)
def main(data: Path, page: Path, model: Path | None, threads: int) -> None:
    """Measure the bundle on DATA/mixed and DATA/rated, and put the tables into the page."""
    plan = StudyPlan(threads=threads)

    def study(path: Path, scorer: Scorer) -> Study:
        click.echo(f"Scoring {path}", err=True)
        return Study(path, read_labelled(path), scorer, plan)

    fast = Scorer.load(model, features=True)
    full = Scorer.load(model, features=True, profile="full")
    rated = [study(path, fast) for path in sorted((data / "rated").glob("*.jsonl.zst"))]
    tables = [rated_sets(rated), other_ratings(rated), judged_sets(rated)]
    mixed = study(data / "mixed" / "mixed.jsonl.zst", full)
    click.echo("Cross-validating", err=True)
    tables += paper_tables.learners(mixed) + paper_tables.ablations(mixed)
    rewrite(page, tables)


def rewrite(page: Path, tables: Sequence[Table]) -> None:
    blocks = {table.name: table.to_markdown() for table in tables}
    page.write_text(fill(page.read_text(encoding="utf-8"), blocks), encoding="utf-8")


def fill(page: str, blocks: Mapping[str, str]) -> str:
    """Replace what stands between each `<!-- table: NAME -->` and `<!-- end -->`."""
    marked = {match[2] for match in BLOCK.finditer(page)}
    if marked != blocks.keys():
        raise click.ClickException(f"the page marks {sorted(marked)}, expected {sorted(blocks)}")
    return BLOCK.sub(lambda match: f"{match[1]}\n{blocks[match[2]]}\n\n{match[3]}", page)


def rated_sets(studies: Sequence[Study]) -> Table:
    rows: list[list[Cell]] = []
    for study in studies:
        if study.usable.any():
            everything = np.ones(len(study.passages), dtype=bool)
            refit = study.validation.predict("linear", study.feature_sets.everything)
            cells = score_tables.measure(study, everything)
            rows.append([_name(study), *cells, pearson(refit, study.validation.labels)])
    scorer = studies[0].scorer
    note = f"Bundle {scorer.version}, threshold {scorer.threshold:g}."
    return Table("rated", "", ["Set", *score_tables.COLUMNS, "r, refitted"], rows, [note])


def other_ratings(studies: Sequence[Study]) -> Table:
    """The sets that were rated for difficulty or coherence, and not for readability."""
    rows: list[list[Cell]] = []
    for study in studies:
        if not study.usable.any():
            easiness = [passage.traits.get("BT_easiness") for passage in study.passages]
            coherence = [passage.coherence for passage in study.passages]
            name, values = ("easiness", easiness) if any(easiness) else ("coherence", coherence)
            ratings = np.array(values, dtype=float)
            both = study.scored & ~np.isnan(ratings)
            r = correlation(study.scores[both], ratings[both], study.groups[both])
            rows.append([_name(study), len(both), share(study.passed, study.groups), name, r])
    return Table("other-ratings", "", ["Set", "Texts", "Passed", "Rated for", "r"], rows)


def judged_sets(studies: Sequence[Study]) -> Table:
    rows: list[list[Cell]] = []
    notes = []
    for study in studies:
        (table,) = judge_tables.judges(study)
        if table.rows:
            rows += [[set_name(study.path), *row] for row in table.rows]
            notes.append(f"{set_name(study.path)}: {table.notes[0]}")
    return Table("judges", "", ["Set", *judge_tables.COLUMNS], rows, notes)


def _name(study: Study) -> str:
    return set_name(study.path) + (" (trained on)" if study.was_trained_on else "")


if __name__ == "__main__":
    main()
