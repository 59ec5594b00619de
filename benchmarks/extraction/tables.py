"""The counts as the manual's table, and as the README's shorter one."""

from typing import NamedTuple

from model_export.evaluation.table import Cell, Table

from .counting import Count

_HEADLINE_SETS = ("Mixed web pages", "News pages", "OCR, BLN600", "Speech")


class Result(NamedTuple):
    documents: int
    counts: dict[str, Count]  # by filter


Results = dict[str, Result]  # by set


def in_full(results: Results) -> Table:
    rows: list[list[Cell]] = []
    for title, (documents, counts) in results.items():
        for at, (name, (true, junk, tokens)) in enumerate(counts.items()):
            label = "" if at else f"{title} ({documents:,})"
            rows.append([label, name, true, junk, f"{true / max(true + junk, 1):.1%}", tokens])
    columns = ["Documents", "The extractor reads", "True names", "Junk names", "True", "Tokens"]
    return Table("extraction", "Names behind each filter", columns, rows)


def headline(results: Results) -> Table:
    shown = [results[title].counts for title in _HEADLINE_SETS]
    rows: list[list[Cell]] = [
        [name, *(_pair(counts[name]) if name in counts else None for counts in shown)]
        for name in shown[0]
    ]
    return Table("extraction", "True and junk names", ["True / junk names", *_HEADLINE_SETS], rows)


def _pair(count: Count) -> str:
    return f"{count.true:,} / {count.junk:,}"
