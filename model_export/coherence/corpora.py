"""Connected prose from the open corpora, cut into passages."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import orjson
from xopen import xopen

from model_export.language.corpora import read_texts

# The machine-translated corpora are left out: many of their documents are unrelated sentences.
GENRES = (
    "broadcast_conversation",
    "broadcast_news",
    "captions",
    "fiction",
    "legal",
    "newsgroup",
    "newswire",
    "technical",
    "weblog",
    "wikipedia",
)
PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
# Crawled pages have a paragraph on each line.
LINE_BREAK = re.compile(r"\n\s*")


def corpus_passages(data: Path, characters: int, most: int, seed: int) -> dict[str, list[str]]:
    """For each genre, up to `most` runs of paragraphs of about this length, in random order."""
    rng = np.random.default_rng(seed)
    genres = {}
    for genre in GENRES:
        texts = read_texts(data / "corpora" / f"{genre}.jsonl.zst")
        passages = [run for text in texts for run in _runs(text, characters, PARAGRAPH_BREAK)]
        genres[genre] = [passages[index] for index in rng.permutation(len(passages))[:most]]
    return genres


def web_passages(data: Path, characters: int) -> list[str]:
    """From the crawled pages that may be trained on; the mixed set has none of them."""
    free = set((data / "mixed" / "free-ids.txt").read_text(encoding="utf-8").split())
    with xopen(data / "crawl" / "web.jsonl.zst", "rb", threads=0) as lines:
        texts = [page["text"] for page in map(orjson.loads, lines) if page["id"] in free]
    return [run for text in texts for run in _runs(text, characters, LINE_BREAK)]


def _runs(text: str, characters: int, gap: re.Pattern[str]) -> Iterator[str]:
    start = 0
    while start < len(text):
        cut = gap.search(text, start + characters)
        end = cut.end() if cut and len(text) - cut.end() > characters // 3 else len(text)
        yield text[start:end]
        start = end
