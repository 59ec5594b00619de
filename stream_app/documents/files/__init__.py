"""Files and folders to records, streamed: one module a file type."""

from stream_app.documents.files.reading import read_files, read_sources
from stream_app.documents.files.record import Record
from stream_app.documents.files.rows import fields_of, read_rows
from stream_app.documents.files.source import FILE_TYPES, Source, find_sources

__all__ = [
    "FILE_TYPES",
    "Record",
    "Source",
    "fields_of",
    "find_sources",
    "read_files",
    "read_rows",
    "read_sources",
]
