"""The networks that all packs share. Each reads a text's features less its language's centre."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Self

import numpy as np
import onnx
import orjson
from onnx import helper, numpy_helper

from model_export.doubt.train import fit_doubt, word_examples
from model_export.learning.export import INPUT, to_onnx
from model_export.learning.joining import join, predicted
from model_export.learning.learners import BoostedTrees, Floats, Learner, Network
from model_export.readability.examples import Example, clean
from model_export.readability.reasons import DEFECTS, fit_reasons
from model_export.readability.training_set import TrainingSet
from stream_app.features import fluency, lexical, repetition, surface
from stream_app.features.group import Matrix
from stream_app.scoring.bundle import REASONS, REGRESSORS, Bundle
from stream_app.scoring.manifest import HIGHEST_SCORE, LOWEST_SCORE, Manifest
from stream_app.scoring.packs import SHIPPED_PACKS, packs_in
from stream_app.scoring.steps import doubt

from .draft import Draft
from .examples import language_examples
from .sources import TEACHER

# These mean one thing in English and another elsewhere.
_ENGLISH_ONLY = ("surface_accented", "surface_other_script", "words_name_in_small")
_RATED_WEIGHT, _TEACHER_WEIGHT, _PENALTY = 2.0, 0.5, 1.0
# A pack knows less than the English model, so it gives the benefit of the doubt: the scale is bent
# so that this score reaches the threshold.
_LOWEST_KEPT = 2.5
_THRESHOLD = Manifest.threshold
_DOUBT_TEXTS = 130
_CENTRED = (REGRESSORS["fast"], REASONS)
_CENTRE = "language_centre"


@dataclass(frozen=True)
class Networks:
    files: Mapping[str, bytes]
    features: list[str]
    defects: list[str]

    @classmethod
    def shipped(cls) -> Self:
        """Any pack has them."""
        pack = Bundle.open(min(packs_in(SHIPPED_PACKS).values()))
        files = {name: pack.read(name) for name in (*_CENTRED, doubt.MODEL_FILE, doubt.INPUTS_FILE)}
        return cls(files, pack.manifest.features, pack.manifest.defects)

    @classmethod
    def fit(
        cls, drafts: Sequence[Draft], ratings: Mapping[str, Sequence[Example]], seed: int = 0
    ) -> Self:
        own = (*lexical.NAMES, *fluency.FluencyFeatures().names, *surface.NAMES, *repetition.NAMES)
        names = ["perplexity_base", "oov_base", *(n for n in own if n not in _ENGLISH_ONLY)]
        training = _training_set(drafts, ratings, names, seed)
        rows = training.rows
        members = [
            learner.fit(rows, training.scores, training.weights)
            for learner in (Network(seed, _PENALTY), BoostedTrees(seed))
        ]
        files = {
            REGRESSORS["fast"]: join(partial(_score, members), rows[::9]),
            REASONS: to_onnx(fit_reasons(training, training.scorable, seed), rows[::9]),
        }
        files = {name: _with_centre(model, len(names)) for name, model in files.items()}
        return cls(files | _doubt_files(drafts, ratings, seed), names, list(DEFECTS))

    def centred_on(self, centre: Matrix) -> dict[str, bytes]:
        files = dict(self.files)
        for name in _CENTRED:
            model = onnx.load_from_string(files[name])
            (tensor,) = (each for each in model.graph.initializer if each.name == _CENTRE)
            tensor.CopyFrom(numpy_helper.from_array(centre.astype(np.float32), _CENTRE))
            files[name] = model.SerializeToString()
        return files


def _training_set(
    drafts: Sequence[Draft], ratings: Mapping[str, Sequence[Example]], names: list[str], seed: int
) -> TrainingSet:
    english = [example.text for example in clean(ratings[TEACHER])]
    examples, rows = [], []
    for place, draft in enumerate(drafts):
        weight = _TEACHER_WEIGHT if draft.code == TEACHER else _RATED_WEIGHT
        rated = [replace(example, weight=weight) for example in ratings[draft.code]]
        own = language_examples(draft.held_out, rated, english, seed + place)
        rows.append(draft.describe([each.text for each in own], names) - draft.centre(names))
        examples += own
    columns = (
        np.array([getattr(example, field) for example in examples])
        for field in ("score", "weight", "kind", "group")
    )
    return TrainingSet(examples, np.vstack(rows), np.ones(len(examples), bool), *columns)


def _score(members: Sequence[Learner], rows: Matrix) -> Floats:
    network, trees = (predicted(member, rows) for member in members)
    scores, lowest = (network + trees) * 0.5, _LOWEST_KEPT
    below = np.clip((scores - LOWEST_SCORE) * (1 / (lowest - LOWEST_SCORE)), 0, 1)
    above = np.clip((scores - lowest) * (1 / (HIGHEST_SCORE - lowest)), 0, 1)
    return below * (_THRESHOLD - LOWEST_SCORE) + above * (HIGHEST_SCORE - _THRESHOLD) + LOWEST_SCORE


def _with_centre(content: bytes, width: int) -> bytes:
    """The model, after a step that subtracts a centre of zeros."""
    model = onnx.load_from_string(content)
    for node in model.graph.node:
        node.input[:] = ["centred" if name == INPUT else name for name in node.input]
    model.graph.node.insert(0, helper.make_node("Sub", [INPUT, _CENTRE], ["centred"]))
    model.graph.initializer.append(numpy_helper.from_array(np.zeros(width, np.float32), _CENTRE))
    return model.SerializeToString()


def _doubt_files(
    drafts: Sequence[Draft], ratings: Mapping[str, Sequence[Example]], seed: int
) -> dict[str, bytes]:
    rng, found = Random(seed), []
    for draft in drafts:
        web = [example.text for example in ratings[draft.code] if example.score >= 4]
        found.append(word_examples([*web, *draft.held_out][:_DOUBT_TEXTS], draft.pipeline, rng))
    names, rows, wrong = zip(*found, strict=True)
    table = np.vstack(rows)
    model = to_onnx(fit_doubt(table, np.concatenate(wrong), seed), table[::9])
    return {doubt.MODEL_FILE: model, doubt.INPUTS_FILE: orjson.dumps(names[0])}
