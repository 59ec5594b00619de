"""Random analyses and random discourse models, so that every branch of the compiled code is met."""

from functools import cache
from types import SimpleNamespace

import numpy as np
from hypothesis import strategies as st

from stream_app.analysis.discourse import links, lsa, pairs, parser, segmenter
from stream_app.analysis.layout import SENTENCE, TOKEN, Analysis, Shape
from stream_app.analysis.syntax.codes import Tag

WORDS = [2, 3, 4, *range(8, 20), 5000, 5001, 65_000]
ENDINGS = [
    b"a",
    b"an",
    b"the",
    b"this",
    b"hese",
    b"such",
    b"ing",
    b"1",
    b"2",
    b"1999",
    b"2001",
    b"1.5",
]
TAGS = [*range(1, 48), *[Tag.NN, Tag.NNP, Tag.PRP, Tag.DT, Tag.JJ] * 6]
seeds = st.integers(0, 2**32 - 1)


@cache
def random_model():
    rng = np.random.default_rng(0)

    def small(*shape):
        return rng.integers(-127, 128, shape, np.int8)

    def normal(*shape):
        return rng.standard_normal(shape, np.float32) / 4

    weights = rng.random(lsa.WORD_IDS, np.float32)
    return {
        "vectors": small(9, lsa.DIMENSIONS),
        "stems": np.arange(lsa.WORD_IDS, dtype=np.uint16) & 0xFFFE,
        "rows": rng.integers(-1, 9, lsa.WORD_IDS, np.int32),
        "weights": weights * (weights > 0.2),
        "embeddings": small(links.WORD_SLOTS + (1 << links.CUE_BITS), links.ENCODING),
        "embedding_step": np.array([0.002], np.float32),
        "pair_weights": normal(pairs.Pair.PAIR_FEATURES, links.SUMS),
        "output_weights": normal(links.HIDDEN, links.Link.LINK_COLUMNS),
        "output_bias": normal(links.Link.LINK_COLUMNS),
        "cut_weights": small(1 << segmenter.SLOT_BITS),
        "cut_bias": np.array([-250], np.int32),
        "state_weights": small(parser.SLOTS, parser.COLUMNS),
        "label_relations": rng.integers(0, 15, 27, np.uint8),
        "label_nuclei": rng.integers(0, 3, 27, np.uint8),
        "bigrams": np.arange(0, 225, 2, dtype=np.int32),
        "trigrams": np.arange(0, 3375, 7, dtype=np.int32),
    }


def random_analysis(seed, most_sentences=12):
    rng = np.random.default_rng(seed)
    counts = rng.integers(0, most_sentences + 1, 3)
    sizes = rng.choice([1, 2, 3, 5, 8, 13, 21, 128], counts.sum(), p=[0.14] * 7 + [0.02])
    tokens = np.zeros(sizes.sum(), TOKEN)
    endings = [ENDINGS[index] for index in rng.integers(len(ENDINGS), size=len(tokens))]
    tokens["suffix"] = [int.from_bytes(ending) for ending in endings]
    tokens["shape"] = [Shape.WORD if ending.isalpha() else Shape.NUMBER for ending in endings]
    tokens["end"] = rng.integers(1, 6, len(tokens))
    tokens["word"] = rng.choice(WORDS, len(tokens))
    tokens["form"] = 100_000 + 2 * tokens["word"].astype(int) + rng.integers(2, size=len(tokens))
    tokens["tag"] = rng.choice(TAGS, len(tokens))
    for field, values in ("chunk", 14), ("clause", 2), ("role", 4):
        tokens[field] = rng.integers(values, size=len(tokens))
    sentences = np.zeros(len(sizes), SENTENCE)
    sentences["end"] = np.cumsum(sizes)
    sentences["first"] = sentences["end"] - sizes
    sentences["document"] = np.repeat(range(len(counts)), counts)
    sentences["ending"] = rng.integers(4, size=len(sizes))
    documents = np.column_stack([np.cumsum(counts) - counts, np.cumsum(counts)]).astype(np.int32)
    return Analysis([""] * len(counts), tokens, sentences, documents)


def whole_documents(analysis):
    return analysis.documents[analysis.documents[:, 0] < analysis.documents[:, 1]]


def plain_sentences(analysis):
    tokens = [
        SimpleNamespace(**dict(zip(TOKEN.names, token, strict=True)))
        for token in analysis.tokens.tolist()
    ]
    return [tokens[first:end] for first, end, _, _ in analysis.sentences.tolist()]
