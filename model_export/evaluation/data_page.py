"""The table of docs/research/data.md."""

from model_export.data.folder import checksums

from .pages import Subject
from .table import Table


def tables(subject: Subject) -> list[Table]:
    files = checksums(subject.data).items()
    return [Table("checksums", "", ["File", "SHA-256"], [[*entry] for entry in files])]
