"""The slow stages, which depend only on the lexicon and the tagger: LSA, sentence order, RST."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from model_export.data.prose import corpus_passages, web_passages
from model_export.discourse.links import train_links
from model_export.discourse.lsa import train_lsa
from model_export.discourse.parseval import measure_rst
from model_export.discourse.rst import train_rst
from model_export.discourse.treebank import read_treebank
from stream_app.analysis.discourse.lsa import LsaSpace
from stream_app.analysis.layout import Analysis
from stream_app.analysis.lexicon import Lexicon
from stream_app.features.coherence import DISCOURSE_FILE

# Characters a passage, and passages a genre: the limit keeps Wikipedia from outweighing the rest.
LSA_PASSAGES = 600, 50_000
LINK_PASSAGES = 1200, 16_000
# There is little open web text, and it is what the product reads most.
WEB_REPEATS = 3


def train_discourse(
    data: Path, lexicon: Lexicon, analyse: Callable[[list[str]], Analysis], seed: int = 0
) -> tuple[dict[str, bytes], dict[str, Any]]:
    """The bundle's files and their metrics. `analyse` must give tags, chunks, clauses and roles."""
    topics = corpus_passages(data, *LSA_PASSAGES, seed)
    arrays = train_lsa([passage for genre in topics.values() for passage in genre], lexicon, seed)
    genres = corpus_passages(data, *LINK_PASSAGES, seed)
    genres["web"] = web_passages(data, LINK_PASSAGES[0]) * WEB_REPEATS
    arrays |= train_links(genres, analyse, LsaSpace(arrays), seed)
    trees = read_treebank(data, "train")
    arrays |= train_rst(trees, analyse, seed)

    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **arrays)
    parseval = measure_rst(arrays, trees, read_treebank(data, "test"), analyse)
    return {DISCOURSE_FILE: file.getvalue()}, {"rst": parseval}
