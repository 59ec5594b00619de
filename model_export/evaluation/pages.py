"""Puts tables into a page of the docs, between `<!-- table: NAME -->` and `<!-- end -->`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from stream_app.errors import ReadgateError

from .table import Table

BLOCK = re.compile(r"(<!-- table: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


@dataclass(frozen=True)
class Subject:
    """What the tables measure: a bundle, or the shipped one, on a data folder."""

    data: Path
    model: Path | None = None
    threads: int = 1


def rewrite(page: Path, tables: Iterable[Table]) -> None:
    blocks = {table.name: table.to_markdown() for table in tables}
    text = page.read_text(encoding="utf-8")
    if stale := marked(text) - blocks.keys():
        raise ReadgateError(f"{page} marks the table {min(stale)!r}, which nothing measures")
    page.write_text(fill(text, blocks), encoding="utf-8")


def marked(page: str) -> set[str]:
    return {match[2] for match in BLOCK.finditer(page)}


def fill(page: str, blocks: Mapping[str, str]) -> str:
    if homeless := blocks.keys() - marked(page):
        raise ReadgateError(f"the page has no mark for the table {min(homeless)!r}")

    def filled(mark: re.Match[str]) -> str:
        return f"{mark[1]}\n{blocks[mark[2]]}\n\n{mark[3]}" if mark[2] in blocks else mark[0]

    return BLOCK.sub(filled, page)
