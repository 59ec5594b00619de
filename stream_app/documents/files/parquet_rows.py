"""Turns the rows of a Parquet file into messages. This runs in the sandbox."""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import accumulate, repeat
from typing import Any, NamedTuple

import pyarrow
import pyarrow.parquet

from stream_app.documents.document import Unusable
from stream_app.documents.fields import held_json
from stream_app.documents.files import parquet_pages
from stream_app.documents.files.opening import CHUNK_BYTES
from stream_app.documents.message import DEFAULT_MAX_BYTES, MessageReader
from stream_app.errors import FileError

_BATCH_ROWS, _BATCH_BYTES = 256, 2**22
# Arrow holds up to three copies of a page, and a column's chunk may be one page.
_LARGE_CHUNK_BYTES = DEFAULT_MAX_BYTES


class Batch(NamedTuple):
    """A batch without messages only tells whether the rows before the start have been passed."""

    messages: Sequence[bytes | Unusable] = ()
    rows: Any = None
    size: int = 0
    has_arrived: bool = True


def layout(path: str) -> Iterator[tuple[Any, list[int]]]:
    """The one item is the schema, and the number of rows before each row group and after all."""
    with _opened(path) as file:
        yield file.schema_arrow, _ends(file)


def batches(path: str, start: int, singly: bool, reader: MessageReader) -> Iterator[Batch]:
    """Gives the rows from `start` on. With `singly`, the first row group's come one by one."""
    limit = max(reader.max_bytes, DEFAULT_MAX_BYTES)
    with _opened(path) as file:
        ends = _ends(file)
        for group in range(file.num_row_groups):
            if ends[group + 1] <= max(start, ends[group]):
                continue
            if singly and ends[group] <= start:
                rows = _single_rows(file, path, group, limit)
                for passed in range(start - ends[group]):
                    next(rows)
                    if passed % _BATCH_ROWS == 0:
                        yield Batch(has_arrived=False)  # The limit on time starts anew.
                yield Batch()
                yield from (_batch(row, limit) or Batch([reader.too_large()]) for row in rows)
                continue
            about = file.metadata.row_group(group)
            count = _BATCH_BYTES * about.num_rows // max(about.total_byte_size, 1)
            count = min(max(count, 1), _BATCH_ROWS)
            for rows in file.iter_batches(count, [group], use_threads=False):
                if (batch := _batch(rows, limit)) is None:
                    raise MemoryError
                yield batch


@contextlib.contextmanager
def _opened(path: str) -> Iterator[Any]:
    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=CHUNK_BYTES, pre_buffer=False) as file:
            yield file
    except Exception as error:  # Damage shows as errors of many types.
        if isinstance(error, MemoryError) or "bad_alloc" in str(error):
            raise MemoryError from error
        raise FileError(f"it is cut off, damaged or not Parquet ({error})") from error


def _ends(file: Any) -> list[int]:
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    return list(accumulate((group.num_rows for group in groups), initial=0))


def _batch(rows: Any, limit: int) -> Batch | None:
    """It is None if the rows are too large to hand over."""
    if rows is None:
        return None
    for index, column in enumerate(rows.columns):
        # Each batch has the whole dictionary of its row group.
        if pyarrow.types.is_dictionary(column.type) and column.dictionary.nbytes > CHUNK_BYTES:
            used = column.dictionary_decode().dictionary_encode().cast(column.type)
            rows = rows.set_column(index, rows.field(index), used)
    if (size := rows.get_total_buffer_size()) > limit:
        return None
    messages: list[bytes | Unusable] = []
    for index in range(rows.num_rows):
        try:
            message = held_json(rows.slice(index, 1).to_pylist(maps_as_pydicts="lossy")[0])
        except (ValueError, OverflowError) as error:
            messages.append(Unusable("no_text", f"a value cannot be read ({type(error).__name__})"))
            continue
        messages.append(message)
        if (limit := limit - len(message)) < 0:
            return None
    return Batch(messages, rows, size)


def _single_rows(file: Any, path: str, group: int, limit: int) -> Iterator[Any]:
    """None stands for a row with a value past the limit."""
    schema, about, streamed = file.schema_arrow, file.metadata.row_group(group), {}
    for index in range(about.num_columns):
        column, chunk = file.schema.column(index), about.column(index)
        if (
            column.name == column.path
            and not column.max_repetition_level
            and chunk.total_uncompressed_size > _LARGE_CHUNK_BYTES
            and parquet_pages.can_stream(chunk)
        ):
            is_optional = column.max_definition_level > 0
            streamed[column.name] = parquet_pages.values(path, chunk, is_optional, limit)
    names = [name for name in schema.names if name not in streamed]
    others = file.iter_batches(1, [group], names, use_threads=False) if names else repeat(None)
    for _, other, *values in zip(range(about.num_rows), others, *streamed.values(), strict=False):
        if parquet_pages.TOO_LARGE in values:
            yield None
            continue
        value_of = dict(zip(streamed, values, strict=True))
        columns = [
            _array(value_of[field.name], field.type)
            if field.name in streamed
            else other[field.name]
            for field in schema
        ]
        yield pyarrow.record_batch(columns, schema=schema)


def _array(value: bytes | None, type: Any) -> Any:
    """Invalid UTF-8 is left for its row's message to find, as Arrow's reader leaves it."""
    array = pyarrow.array([value], pyarrow.binary())
    if pyarrow.types.is_dictionary(type):
        array = array.dictionary_encode()
    return array.cast(type, safe=False)
