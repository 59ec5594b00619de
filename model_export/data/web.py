"""The documents of data/web, and our ratings of them. A host serves training or measuring."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from . import ratings
from .folds import hash_bucket
from .json_lines import read_json_lines
from .labelled import Passage

# The source whose pages a classifier picked as spam.
SPAM = "weborg-spam"


def host_of(url: str | None, document: str) -> str:
    """A document without a host stands for itself."""
    try:
        host = urlsplit(url or "").hostname
    except ValueError:
        host = None
    return host.removeprefix("www.") if host else document


def rated_web(data: Path) -> tuple[list[Passage], list[Passage]]:
    """The passages to train on and those to measure with, grouped by host."""
    passages = [
        replace(passage, group=host_of(passage.traits["url"], passage.group))
        for passage in ratings.passages.read_ratings(data, ratings.passages.WEB_TABLE)
    ]
    return (
        [passage for passage in passages if passage.traits["use"] == "train"],
        [passage for passage in passages if passage.traits["use"] == "measure"],
    )


def unrated_pages(data: Path) -> Iterator[dict[str, Any]]:
    """The pages of a third of the hosts, of which none is rated."""
    for page in read_json_lines(data / "web" / "en.jsonl.zst"):
        if hash_bucket(host_of(page.get("url"), page["id"]), 3) == 0:
            yield page
