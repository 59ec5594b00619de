"""Connected prose from the open corpora, cut into passages."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from model_export.data.corpora import read_texts
from model_export.data.folder import free_ids
from model_export.data.json_lines import read_json_lines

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
    free, pages = free_ids(data), read_json_lines(data / "crawl" / "web.jsonl.zst")
    texts = [page["text"] for page in pages if page["id"] in free]
    return [run for text in texts for run in _runs(text, characters, LINE_BREAK)]


def _runs(text: str, characters: int, gap: re.Pattern[str]) -> Iterator[str]:
    start = 0
    while start < len(text):
        cut = gap.search(text, start + characters)
        end = cut.end() if cut and len(text) - cut.end() > characters // 3 else len(text)
        yield text[start:end]
        start = end
