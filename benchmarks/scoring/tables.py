"""Markdown output."""

import statistics
from collections.abc import Sequence


def grid(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))


def table(title: str, heading: Sequence[str], rows: Sequence[Sequence[str]], note: str = "") -> str:
    return "\n".join([f"## {title}", "", grid(heading, rows), "", *([note, ""] if note else [])])


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def spread(values: Sequence[float]) -> str:
    """The median, then the lowest and the highest."""
    return f"{figure(statistics.median(values))} ({figure(min(values))} to {figure(max(values))})"
