"""Learns from clean web text and copies of it that were misread or misheard on purpose."""

import warnings
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import precision_score, recall_score
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from model_export.data.damage import TRAINED
from model_export.data.folder import free_ids
from model_export.data.json_lines import read_json_lines
from model_export.learning.export import to_onnx
from stream_app.analysis.layout import Analysis
from stream_app.features.word_doubt import Spelling, candidates, describe
from stream_app.scoring.pipeline import Pipeline
from stream_app.scoring.steps.doubt import INPUTS_FILE, MODEL_FILE

_CHARACTERS = 1800
# How often each kind of damage is drawn. Every page is also seen clean.
_KINDS = {
    "light_ocr": 4,
    "moderate_ocr": 5,
    "heavy_ocr": 1,
    "misheard_speech": 1,
    "unpunctuated": 1,
}
_HELD_OUT_SHARE = 0.1


def train_doubt(
    data: Path, pipeline: Pipeline, seed: int = 0
) -> tuple[dict[str, bytes], dict[str, Any]]:
    free, rng = free_ids(data), Random(seed)
    pages = read_json_lines(data / "crawl" / "web.jsonl.zst")
    texts = [page["text"][:_CHARACTERS] for page in pages if page["id"] in free]
    rng.shuffle(texts)
    held_out = max(int(len(texts) * _HELD_OUT_SHARE), 1)
    names, rows, wrong = word_examples(texts[held_out:], pipeline, rng)
    model = fit_doubt(rows, wrong, seed)
    _, rows, wrong = word_examples(texts[:held_out], pipeline, rng)
    marked = model.predict(rows)
    metrics = {
        "precision": round(precision_score(wrong, marked, zero_division=0), 3),
        "recall_of_candidates": round(recall_score(wrong, marked, zero_division=0), 3),
    }
    return {MODEL_FILE: to_onnx(model, rows), INPUTS_FILE: orjson.dumps(names)}, metrics


def fit_doubt(rows: NDArray[np.float32], wrong: NDArray[np.bool_], seed: int) -> Any:
    network = MLPClassifier((32, 16), alpha=0.01, batch_size=256, max_iter=12, random_state=seed)
    with warnings.catch_warnings():
        # The number of epochs is a budget, not a failure to converge.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return make_pipeline(StandardScaler(), network).fit(rows, wrong)


def word_examples(
    texts: Sequence[str], pipeline: Pipeline, rng: Random
) -> tuple[list[str], NDArray[np.float32], NDArray[np.bool_]]:
    damage = {kind.name: kind.apply for kind in TRAINED}
    kinds = rng.choices(list(_KINDS), list(_KINDS.values()), k=len(texts))
    copies = [damage[kind](text, rng, texts) for kind, text in zip(kinds, texts, strict=True)]
    analysis = pipeline.skim([*texts, *copies])
    words = _words(analysis)
    clean, damaged = words[: len(texts)], words[len(texts) :]
    wrong = np.concatenate([np.zeros(sum(map(len, clean)), bool), *map(_changed, clean, damaged)])
    places = candidates(analysis, np.ones(len(wrong), bool))
    parts = list(describe(analysis, places, Spelling(pipeline.lexicon.words)))
    rows = np.vstack([np.array(list(columns.values()), np.float32).T for columns in parts])
    return list(parts[0]), rows, wrong[places]


def _words(analysis: Analysis) -> list[list[int]]:
    """Each document's tokens, as the hashes of their lower-case forms."""
    starts = np.append(analysis.sentences["first"], len(analysis.tokens))
    forms = analysis.tokens["form"]
    return [forms[first:end].tolist() for first, end in starts[analysis.documents]]


def _changed(original: list[int], copy: list[int]) -> NDArray[np.bool_]:
    changed = np.ones(len(copy), bool)
    for _, start, size in SequenceMatcher(None, original, copy, False).get_matching_blocks():
        changed[start : start + size] = False
    return changed
