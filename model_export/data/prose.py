"""Connected prose from the open corpora, cut into passages."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .corpora import read_texts
from .folder import free_texts

# The machine-translated corpora are left out: many of their documents are unrelated sentences.
_GENRES = """broadcast_conversation broadcast_news captions fiction legal newsgroup newswire
    technical weblog wikipedia"""
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
# Crawled pages have a paragraph on each line.
_LINE_BREAK = re.compile(r"\n\s*")


def corpus_passages(data: Path, characters: int, most: int) -> list[str]:
    """Up to `most` random runs of paragraphs of about this length, of one genre after another."""
    rng, chosen = np.random.default_rng(0), []
    for genre in _GENRES.split():
        texts = read_texts(data / "corpora" / f"{genre}.jsonl.zst")
        passages = [run for text in texts for run in _runs(text, characters, _PARAGRAPH_BREAK)]
        chosen += [passages[index] for index in rng.permutation(len(passages))[:most]]
    return chosen


def web_passages(data: Path, characters: int) -> list[str]:
    """Cuts such runs from the crawled pages that are free. The mixed set has none of them."""
    return [run for text in free_texts(data, "web") for run in _runs(text, characters, _LINE_BREAK)]


def _runs(text: str, characters: int, gap: re.Pattern[str]) -> Iterator[str]:
    start = 0
    while start < len(text):
        cut = gap.search(text, start + characters)
        end = cut.end() if cut and len(text) - cut.end() > characters // 3 else len(text)
        yield text[start:end]
        start = end
