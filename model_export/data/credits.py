"""Whose work the shipped bundle is made from. Its manifest and its model card both list this."""

import csv
from pathlib import Path

SCOWL_NOTICE = "SCOWL-COPYRIGHT.txt"


def read_credits() -> list[dict[str, str]]:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table, delimiter="\t"))
