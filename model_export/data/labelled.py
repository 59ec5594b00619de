"""Texts with ratings, read from any labelled file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from stream_app.calibration.labels import LABEL_FIELDS, find_label_field
from stream_app.documents import MessageReader, read_rows
from stream_app.errors import ReadgateError
from stream_app.scoring.block_model import main_text

from .json_lines import read_json_lines

LOWEST, HIGHEST = 1.0, 5.0
# A filter should keep the texts rated GOOD or more, and catch those rated BAD or less.
GOOD, BAD = 3.5, 2.5


@dataclass(frozen=True, slots=True)
class Passage:
    """One labelled text. `raters` maps a trait to each kind of rater's single ratings."""

    id: str
    text: str
    group: str
    genre: str = ""
    source: str = ""
    readability: float | None = None
    coherence: float | None = None
    defects: tuple[str, ...] = ()
    raters: Mapping[str, Mapping[str, list[float]]] = field(default_factory=dict)
    traits: Mapping[str, Any] = field(default_factory=dict)


def read_passages(
    paths: Iterable[str | Path], *, encoding: str | None = None, **fields: Any
) -> list[Passage]:
    """Reads a user's files, in any format. `fields` are the keywords of `_passages`."""
    reader = MessageReader(text_field=fields.get("text_field"))
    passages: list[Passage] = []
    for path in map(Path, paths):
        rows = list(read_rows([path], main_text, reader, encoding=encoding))
        passages += _passages(rows, path, **fields)
    return passages


def read_rated(path: Path) -> list[Passage]:
    """Reads a rated set of the data folder. Some sets are rated for coherence alone."""
    return list(_passages(list(read_json_lines(path)), path, require_label=False))


def _passages(
    rows: Sequence[Mapping[str, Any]],
    path: Path,
    *,
    text_field: str | None = None,
    label_field: str | None = None,
    group_field: str = "group",
    genre_field: str = "genre",
    require_label: bool = True,
) -> Iterator[Passage]:
    """The label becomes `readability`, and a field may be a dotted path.

    A row without a group stands alone, and one without a source has its file's name.
    """
    if not rows:
        raise ReadgateError(f"{path} holds no rows")
    labels = (find_label_field(row, f"{path}:{at}") for at, row in enumerate(rows, start=1))
    label = label_field or next(filter(None, labels), LABEL_FIELDS[0])
    for number, row in enumerate(rows, start=1):
        try:
            yield Passage(
                id=_name(row.get("id"), f"{path.name}:{number}"),
                text=_text(row, text_field or "text"),
                group=_name(_find(row, group_field), f"{path}:{number}"),
                genre=_name(_find(row, genre_field), ""),
                source=_name(row.get("source"), set_name(path)),
                readability=_rating(row, label, required=require_label),
                coherence=_rating(row, "coherence", required=False),
                defects=_defects(row.get("defects")),
                raters=_raters(row.get("raters")),
                traits=row["traits"] if isinstance(row.get("traits"), dict) else {},
            )
        except ValueError as fault:
            raise ReadgateError(f"{path}, row {number}: {fault}") from None


def set_name(path: Path) -> str:
    """A file's name without its suffixes: gug for gug.evalonly.jsonl.zst."""
    return path.name.split(".")[0] or path.name


def _find(row: Mapping[str, Any], name: str) -> Any:
    if name in row:
        return row[name]
    head, dot, rest = name.partition(".")
    return _find(row[head], rest) if dot and isinstance(row.get(head), dict) else None


def _is_blank(value: Any) -> bool:
    # A table has no null: its empty cell is an empty string.
    return value is None or value == ""


def _name(value: Any, otherwise: str) -> str:
    return otherwise if _is_blank(value) else str(value)


def _text(row: Mapping[str, Any], name: str) -> str:
    # The reader has put the named field's text under "text", if it found any.
    text = row.get("text")
    if not isinstance(text, str) or _find(row, name) is None:
        raise ValueError(f"no text in {name!r}; the row has {list(row)}. See --text-field.")
    return text


def _rating(row: Mapping[str, Any], name: str, *, required: bool) -> float | None:
    value = _find(row, name)
    if _is_blank(value):
        if required and name in row:
            raise ValueError(f"no label in {name!r}; rate the row or remove it")
        if required:
            raise ValueError(f"no label in {name!r}; the row has {list(row)}. See --label-field.")
        return None
    with suppress(TypeError, ValueError, OverflowError):
        if LOWEST <= float(value) <= HIGHEST and not isinstance(value, bool):
            return float(value)
    raise ValueError(f"{name!r} is {value!r:.60}, expected a number from 1 to 5")


def _defects(value: Any) -> tuple[str, ...]:
    if _is_blank(value):
        return ()
    if isinstance(value, str):
        return tuple(value.replace(",", " ").split())
    if isinstance(value, list) and all(isinstance(tag, str) for tag in value):
        return tuple(value)
    raise ValueError(f"'defects' is {value!r:.60}, expected a list of tags")


def _raters(value: Any) -> dict[str, dict[str, list[float]]]:
    if _is_blank(value):
        return {}
    if isinstance(value, dict) and all(
        isinstance(panels, dict) and all(map(_are_numbers, panels.values()))
        for panels in value.values()
    ):
        return value
    raise ValueError(
        f"'raters' is {value!r:.60}, expected ratings by trait and kind of rater, "
        'such as {"fluency": {"expert": [4, 5], "crowd": [3, 5, 4]}}'
    )


def _are_numbers(ratings: Any) -> bool:
    return isinstance(ratings, list) and all(type(rating) in (int, float) for rating in ratings)
