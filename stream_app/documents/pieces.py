"""Cuts a message of several pages into messages of the same shape, each with some of them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from stream_app.documents.document import Path
from stream_app.documents.shapes import SCHEMA_ID_BYTES

# The pieces that hold one page each repeat the envelope only if its copies stay below this.
_MOST_COPIED_BYTES = 4 << 20
_GAP = re.compile(r"[\s,:]*+")
_decode = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    label: str  # an object's key as it was written, with its colon
    value: str


class Pieces:
    """Values are copied as they were written. `message` is one that a reader found pages in."""

    def __init__(self, message: bytes, paths: list[Path]) -> None:
        self.paths = paths
        # Before the JSON there may be a schema's id, which can hold a brace, or a byte order mark.
        start = message.index(b"{", SCHEMA_ID_BYTES.get(message[:1], 0))
        self._prefix, self._json = message[:start], memoryview(message)[start:]
        self._opened: dict[Path, dict[str | int, _Member]] = {}

    @cached_property
    def _root(self) -> str:
        """Most messages are never cut, so none is parsed before it is."""
        text = str(self._json, "utf-8")
        if self.paths[0][0] not in (members := _split(text)):
            # An emitted record, which was judged again.
            return _split(members["original"].value)["record"].value
        self._opened[()] = members
        return text

    def page_bytes(self, page: int) -> int:
        return len(self._value(self.paths[page]).encode())

    @cached_property
    def envelope_bytes(self) -> int:
        return len(self._root.encode()) - sum(map(self.page_bytes, range(len(self.paths))))

    def can_repeat_envelope(self, times: int) -> bool:
        return self.envelope_bytes * (times - 1) <= _MOST_COPIED_BYTES

    def piece(self, pages: Iterable[int], part: tuple[int, int], envelope: bool = True) -> bytes:
        """Pages count from 0. The object that lists them gains `part`, and `/n` ends its id."""
        paths = [self.paths[page] for page in pages]
        return self._prefix + self._written((), paths, part, envelope).encode()

    def _written(
        self, here: Path, paths: list[Path], part: tuple[int, int] | None, envelope: bool
    ) -> str:
        if paths == [here]:
            return self._value(here)
        below: defaultdict[str | int, list[Path]] = defaultdict(list)
        for path in paths:
            below[path[len(here)]].append(path)
        step, members = next(iter(below)), self._members(here)
        if isinstance(step, int):
            items = (self._written((*here, n), below[n], part, envelope) for n in below)
            return f"[{','.join(items)}]"
        is_lister = members[step].value.startswith("[")
        inner = self._written((*here, step), paths, None if is_lister else part, envelope)
        kept = (members if envelope else {}) | {step: members[step]._replace(value=inner)}
        if is_lister and part:
            kept |= _marks(kept, *part)
        return "{" + ",".join(label + value for label, value in kept.values()) + "}"

    def _value(self, path: Path) -> str:
        return self._members(path[:-1])[path[-1]].value if path else self._root

    def _members(self, path: Path) -> dict[str | int, _Member]:
        text = self._value(path)
        if path not in self._opened:
            self._opened[path] = _split(text)
        return self._opened[path]


def _split(text: str) -> dict[str | int, _Member]:
    """Gives the members of a valid object or array."""

    def after_gap(at: int) -> int:
        return _GAP.match(text, at).end()  # type: ignore[union-attr]

    members: dict[str | int, _Member] = {}
    at = after_gap(1)
    while text[at] not in "]}":
        step: str | int = len(members)
        label = ""
        if text[0] == "{":
            step, end = _decode(text, at)
            label, at = text[at:end] + ":", after_gap(end)
        _, end = _decode(text, at)
        members[step], at = _Member(label, text[at:end]), after_gap(end)
    return members


def _marks(members: dict[str | int, _Member], number: int, count: int) -> dict[str | int, _Member]:
    """An earlier piece's `part` is replaced, but not a field that only shares the name."""
    marks: dict[str | int, _Member] = {}
    if (id := members.get("id")) and re.match(r'["\d-]', id.value):
        name = id.value[1:-1] if id.value[0] == '"' else id.value
        marks["id"] = id._replace(value=f'"{name}/{number}"')
    if "part" not in members or re.fullmatch(r"\[\d+,\d+\]", members["part"].value):
        marks["part"] = _Member('"part":', f"[{number},{count}]")
    return marks
