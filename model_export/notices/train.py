"""Fits the notice model to sentences and to whole texts at once, and measures it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from model_export.data.folds import hash_bucket
from model_export.learning.arrays import to_int8
from model_export.learning.linear import fit_linear
from model_export.learning.trained import Trained
from stream_app.features.notice_words import SLOTS, STEPS, notice_logits, sentence_slots, slot_value
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.steps.notices import WEIGHTS_FILE

from .examples import Example, read_examples

_FOLDS = 5
# Labels are few, and unlabelled documents hold some notices among their sentences.
_TEXT_WEIGHTS = {"document": 24, "block": 12, "written": 16, "unlabelled": 2}
_LABELLED_SENTENCE_WEIGHT = 3
# A lost document costs more than a notice that passes.
_NEAR_MISS_WEIGHT, _MARGIN = 3, 0.25
# In characters. A longer ordinary text is told by its plain sentences.
_SHORT_TEXT = 800
# Each language gives about so many unlabelled sentences, but every document gives some.
_SENTENCES_A_LANGUAGE, _SENTENCES_A_DOCUMENT = 10_000, 4
# With fewer, a language's everyday words would be learnt mostly from its notices.
_FEW_DOCUMENTS = 100
_COST = 0.135

_SETS = {
    ("document", True): "whole_notices",
    ("block", True): "notices_within_pages",
    ("block", False): "near_misses",
    ("unlabelled", False): "ordinary_documents",
    ("written", True): "written_notices",
    ("written", False): "written_near_misses",
}


class Row(NamedTuple):
    slots: bytes
    is_notice: bool
    weight: float
    host: str


def train_notices(data: Path, _: Bundle) -> Trained:
    examples = read_examples(data)
    weights, bias = _fit(list(_rows(examples)))
    counts = {name: {"texts": 0, "flagged": 0} for name in _SETS.values()}
    for example, is_flagged in cross_validate(examples):
        count = counts[_SETS[example.kind, example.is_notice]]
        count["texts"] += 1
        count["flagged"] += is_flagged
    arrays = {"weights": weights, "bias": np.array(bias)}
    return Trained({WEIGHTS_FILE: arrays}, {"notices": counts})


def cross_validate(examples: Sequence[Example]) -> Iterator[tuple[Example, bool]]:
    """Says whether each example is flagged by a model that never saw its host."""
    rows = list(_rows(examples))
    for fold in range(_FOLDS):
        held_out = [each for each in examples if hash_bucket(each.host, _FOLDS) == fold]
        model = _fit([row for row in rows if hash_bucket(row.host, _FOLDS) != fold])
        logits = notice_logits([each.text for each in held_out], *model)
        yield from zip(held_out, (logits > 0).tolist(), strict=True)


def _rows(examples: Sequence[Example]) -> Iterator[Row]:
    """A sentence counts once, however many sites share it, and a label outranks the lack of one."""
    rng, seen = Random(0), set()
    documents = Counter(each.language for each in examples if each.kind == "unlabelled")
    for example in sorted(examples, key=lambda each: (each.kind == "unlabelled", each.is_notice)):
        text, is_notice, kind, host, language = example
        caution = 1 if is_notice or kind == "unlabelled" else _NEAR_MISS_WEIGHT
        sentences, weight = sentence_slots(text), _LABELLED_SENTENCE_WEIGHT * caution
        if sentences and (kind != "unlabelled" or len(text) < _SHORT_TEXT):
            yield Row(b"".join(sentences), is_notice, _TEXT_WEIGHTS[kind] * caution, host)
        if kind == "document":
            # Most lines of a real notice's page are its site's menu and footer.
            continue
        if kind == "unlabelled":
            most = max(_SENTENCES_A_LANGUAGE // documents[language], _SENTENCES_A_DOCUMENT)
            sentences = rng.sample(sentences, min(len(sentences), most))
            weight = _LABELLED_SENTENCE_WEIGHT if documents[language] < _FEW_DOCUMENTS else 1
        for slots in sentences:
            if slots not in seen:
                seen.add(slots)
                yield Row(slots, is_notice, weight, host)


def _fit(rows: Sequence[Row]) -> tuple[NDArray[np.int8], float]:
    slots, is_notice, weights, _ = zip(*rows, strict=True)
    sizes = np.array([len(each) for each in slots]) // np.dtype(np.int32).itemsize
    columns = np.frombuffer(bytearray().join(slots), np.int32)
    starts = np.append(0, sizes.cumsum())
    matrix = csr_matrix((np.ones(len(columns)), columns, starts), (len(rows), SLOTS))
    matrix.sum_duplicates()
    distinct = np.diff(matrix.indptr)
    matrix.data *= np.repeat([*map(slot_value, sizes, distinct)], distinct)
    model = fit_linear(matrix, is_notice, _COST, sample_weights=weights, intercept=True)
    return to_int8(model.weights[:, 0] * STEPS), model.bias.item() - _MARGIN
