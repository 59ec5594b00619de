"""The documents of data/web, and our ratings of them. A host serves training or measuring."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from . import ratings
from .folder import free_ids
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


def rated_web(data: Path, use: str = "train") -> list[Passage]:
    """Gives the passages that are meant to `train` or to `measure` with, grouped by host."""
    return [
        replace(passage, group=host_of(passage.traits["url"], passage.group))
        for passage in ratings.passages.read_ratings(data, ratings.passages.WEB_TABLE)
        if passage.traits["use"] == use
    ]


def measured_web(data: Path) -> list[Passage]:
    return on_unseen_hosts(rated_web(data, "measure"), data)


def on_unseen_hosts(passages: list[Passage], data: Path) -> list[Passage]:
    """Leaves out the hosts that lend unrated or further rated pages to training."""
    free, seen = free_ids(data), {page.group for page in web_pages(data) if is_set_aside(page)}
    for path in data.glob("crawl/*.jsonl.zst"):
        if ".evalonly." not in path.name:
            rows = (row for row in read_json_lines(path) if row["id"] in free)
            seen.update(host_of(row.get("url"), row["id"]) for row in rows)
    return [passage for passage in passages if passage.group not in seen]


def web_pages(data: Path) -> list[Passage]:
    """Gives every English page, whole and without a rating, grouped by host."""
    return [
        Passage(row["id"], row["text"], host_of(row.get("url"), row["id"]), source=row["source"])
        for row in read_json_lines(data / "web" / "en.jsonl.zst")
    ]


def is_set_aside(page: Passage) -> bool:
    """A third of the hosts are set aside for the bag of words, and none of these pages is rated."""
    return hash_bucket(page.group, 3) == 0
