"""The data folder's JSON Lines files, exactly as they are stored."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
from xopen import xopen

from stream_app.errors import ReadgateError


def read_json_lines(path: Path) -> Iterator[dict[str, Any]]:
    """Unlike the product's reader, this leaves markup in, so offsets into a text stay right."""
    if not path.is_file():
        raise ReadgateError(f"{path} is missing from the data folder")
    with xopen(path, "rt", encoding="utf-8-sig", threads=0) as lines:
        for number, line in enumerate(lines, start=1):
            if line.strip():
                try:
                    yield orjson.loads(line)
                except orjson.JSONDecodeError as fault:
                    raise ReadgateError(f"{path}, line {number}: {fault.msg}") from None
