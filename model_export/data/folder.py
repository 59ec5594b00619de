"""The layout of the data folder. docs/data.md describes each file."""

from pathlib import Path

from stream_app.errors import ReadgateError
from stream_app.scoring.bundle import sha256

FOLDERS = (
    "corpora",
    "crawl",
    "languages",
    "lexicon",
    "mixed",
    "pages",
    "rated",
    "treebanks",
    "web",
)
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


def checksums(data: Path) -> dict[str, str]:
    """The SHA-256 of each data file, by its path within the folder."""
    if missing := [name for name in FOLDERS if not (data / name).is_dir()]:
        raise ReadgateError(f"{data} is not the data folder: it lacks {', '.join(missing)}")
    files = (path for path in sorted(data.glob("*/*")) if path.suffix in (".zst", ".gz", ".txt"))
    return {path.relative_to(data).as_posix(): sha256(path) for path in files}
