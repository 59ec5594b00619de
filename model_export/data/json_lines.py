"""The one reader of the data folder's JSON Lines files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
from xopen import xopen

from stream_app.errors import ReadgateError

TEST_IDS = "pages/test-ids.txt"


def reserved_ids(data: Path) -> set[str]:
    """The documents of WCXB's test split, which no model may be trained or tuned on."""
    path = data / TEST_IDS
    return set(path.read_text(encoding="utf-8").split()) if path.is_file() else set()


def read_json_lines(path: Path, *, with_reserved: bool = False) -> Iterator[dict[str, Any]]:
    """Reserved documents, and passages cut from them, are left out unless a benchmark asks.

    Unlike the product's reader, this leaves markup in, so offsets into a text stay right.
    """
    if not path.is_file():
        raise ReadgateError(f"{path} is missing from the data folder")
    left_out = set() if with_reserved else reserved_ids(path.parent.parent)
    with xopen(path, "rt", encoding="utf-8-sig", threads=0) as lines:
        for number, line in enumerate(lines, start=1):
            if not line.strip():
                continue
            try:
                row = orjson.loads(line)
            except orjson.JSONDecodeError as fault:
                raise ReadgateError(f"{path}, line {number}: {fault.msg}") from None
            if left_out.isdisjoint((row.get("id"), row.get("group"))):
                yield row
