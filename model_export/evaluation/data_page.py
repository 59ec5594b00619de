"""The tables of docs/data.md."""

from collections.abc import Iterator

from model_export.data.folder import checksums
from model_export.data.labelled import BAD, GOOD
from model_export.data.ratings.passages import EXTRA_TABLE, MIXED_TABLE, WEB_TABLE, read_ratings
from model_export.evaluation.pages import Subject
from model_export.evaluation.table import Cell, Table


def tables(subject: Subject) -> Iterator[Table]:
    files: list[list[Cell]] = [[*entry] for entry in checksums(subject.data).items()]
    yield Table("checksums", "", ["File", "SHA-256"], files)
    rows: list[list[Cell]] = []
    for table in MIXED_TABLE, EXTRA_TABLE, WEB_TABLE:
        scores = [passage.readability or 0 for passage in read_ratings(subject.data, table)]
        rated = len(table.read_bytes().splitlines()) - 1
        bad, good = sum(score <= BAD for score in scores), sum(score >= GOOD for score in scores)
        rows.append([table.name, rated, len(scores), bad, good])
    columns = ["Table", "Ratings", "With offsets", f"Of those, {BAD} or less", f"{GOOD} or more"]
    yield Table("ratings", "", columns, rows)
