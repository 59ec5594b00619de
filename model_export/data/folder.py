"""The layout of the data folder. docs/research/data.md describes each file."""

from collections.abc import Iterator
from pathlib import Path

from stream_app.errors import ReadgateError
from stream_app.scoring.bundle import sha256

from .json_lines import TEST_IDS, read_json_lines

_FOLDERS = "corpora crawl languages lexicon mixed pages rated treebanks web"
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


def free_texts(data: Path, name: str) -> Iterator[str]:
    """The texts of a file of data/crawl that may be trained on."""
    free, rows = free_ids(data), read_json_lines(data / "crawl" / f"{name}.jsonl.zst")
    return (row["text"] for row in rows if row["id"] in free)


def checksums(data: Path) -> dict[str, str]:
    """The SHA-256 of each data file, by its path within the folder."""
    if missing := [name for name in [*_FOLDERS.split(), TEST_IDS] if not (data / name).exists()]:
        raise ReadgateError(f"{data} is not the data folder: it lacks {', '.join(missing)}")
    files = (path for path in sorted(data.glob("*/*")) if path.suffix in (".zst", ".gz", ".txt"))
    return {path.relative_to(data).as_posix(): sha256(path) for path in files}
