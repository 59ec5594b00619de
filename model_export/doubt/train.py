"""Learns from clean web text and copies of it that were misread or misheard on purpose."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import orjson
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from model_export.data.damage import TRAINED
from model_export.data.folder import free_texts
from model_export.learning.arrays import Flags, Floats
from model_export.learning.export import to_onnx
from model_export.learning.metrics import precision_recall_f
from model_export.learning.networks import fit_network
from model_export.learning.tokens import tokens_by_document
from model_export.learning.trained import Trained
from stream_app.features.word_doubt import Spelling, candidates, describe
from stream_app.scoring.bundle import Bundle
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


def train_doubt(data: Path, draft: Bundle) -> Trained:
    pipeline, rng = Pipeline(draft), Random(0)
    texts = [text[:_CHARACTERS] for text in free_texts(data, "web")]
    rng.shuffle(texts)
    held_out = max(int(len(texts) * _HELD_OUT_SHARE), 1)
    names, rows, wrong = word_examples(texts[held_out:], pipeline, rng)
    model = fit_doubt(rows, wrong, seed=0)
    _, rows, wrong = word_examples(texts[:held_out], pipeline, rng)
    precision, recall, _ = precision_recall_f(model.predict(rows), wrong)
    return Trained(
        {MODEL_FILE: to_onnx(model, rows), INPUTS_FILE: orjson.dumps(names)},
        {"doubt": {"precision": precision, "recall_of_candidates": recall}},
    )


def fit_doubt(rows: Floats, wrong: Flags, seed: int) -> Any:
    scaler = StandardScaler()
    scaled = scaler.fit_transform(rows)
    network = fit_network(
        scaled, wrong, hidden=(32, 16), penalty=0.01, schedule=[(0.001, 12)], seed=seed
    )
    return make_pipeline(scaler, network)


def word_examples(
    texts: Sequence[str], pipeline: Pipeline, rng: Random
) -> tuple[list[str], Floats, Flags]:
    damage = {kind.name: kind.apply for kind in TRAINED}
    kinds = rng.choices(list(_KINDS), list(_KINDS.values()), k=len(texts))
    copies = [damage[kind](text, rng, texts) for kind, text in zip(kinds, texts, strict=True)]
    analysis = pipeline.skim([*texts, *copies])
    words = [tokens["form"].tolist() for tokens in tokens_by_document(analysis)]
    clean, damaged = words[: len(texts)], words[len(texts) :]
    wrong = np.concatenate([np.zeros(sum(map(len, clean)), bool), *map(_changed, clean, damaged)])
    positions = candidates(analysis, np.ones(len(wrong), bool))
    parts = list(describe(analysis, positions, Spelling(pipeline.lexicon.words)))
    rows = np.vstack([np.array(list(columns.values()), np.float32).T for columns in parts])
    return list(parts[0]), rows, wrong[positions]


def _changed(original: list[int], copy: list[int]) -> Flags:
    changed = np.ones(len(copy), bool)
    for _, start, size in SequenceMatcher(None, original, copy, False).get_matching_blocks():
        changed[start : start + size] = False
    return changed
