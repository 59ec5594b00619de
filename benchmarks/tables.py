"""The benchmarks' shared options, and their tables for the terminal and the docs."""

import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from model_export.evaluation.pages import fill, marked

DOCS = Path(__file__).parents[1] / "docs"
BILLION_A_DAY = 1e9 / 86_400
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

page_option = click.option(
    "--page",
    "pages",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    callback=lambda _, __, page: [page, *page.parent.glob("research/benchmark.md")] if page else [],
    help="Write the tables into this page, and into research/benchmark.md beside it.",
)


def show(tables: Mapping[str, str], pages: Sequence[Path] = ()) -> None:
    """Each table is printed, and written into the pages that mark it by its name."""
    click.echo("\n\n".join(tables.values()) + "\n")
    for page in pages:
        text = page.read_text("utf-8")
        wanted = {name: tables[name] for name in marked(text) & tables.keys()}
        page.write_text(fill(text, wanted), "utf-8")


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def spread(values: Sequence[float]) -> str:
    """The median comes first, then the lowest and the highest."""
    return f"{figure(statistics.median(values))} ({figure(min(values))} to {figure(max(values))})"
