"""Where the rated sets are in the data folder. docs/data.md describes each file."""

from pathlib import Path

from stream_app.errors import ReadgateError

MIXED, EXTRA = "mixed", "extra"
# The sets of data/rated with an open licence and coherence ratings.
RATED = ("essayjudge", "hanna", "scratchplot", "summeval", "summeval_op")


def mixed_file(data: Path) -> Path:
    return data / "mixed" / "mixed.jsonl.zst"


def rated_file(data: Path, name: str) -> Path:
    return data / "rated" / f"{name}.jsonl.zst"


def labelled_files(data: Path) -> list[Path]:
    return [mixed_file(data), *(rated_file(data, name) for name in RATED)]


def free_ids(data: Path) -> set[str]:
    """The documents of data/crawl that may be trained on: the mixed set has none of them."""
    path = data / "mixed" / "free-ids.txt"
    if not path.is_file():
        raise ReadgateError(f"{path} is missing; is {data} the data folder?")
    return set(path.read_text(encoding="utf-8").split())
