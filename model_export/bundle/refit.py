"""A bundle whose regressor is fitted on a user's ratings. All else comes from a base bundle."""

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import cross_val_predict

from model_export.bundle.writing import npz_bytes, write_bundle
from model_export.data.folds import assign_folds, splits
from model_export.data.labelled import Passage
from model_export.language.estimation import estimate
from model_export.language.merging import merge, separate
from model_export.learning.export import to_onnx
from model_export.learning.learners import make_learner
from model_export.learning.trained import announce
from model_export.readability.examples import rated
from model_export.readability.figures import agreement
from model_export.readability.training_set import TrainingSet
from stream_app.analysis.ngrams.store import NgramStore
from stream_app.errors import ReadgateError
from stream_app.scoring.bundle import NGRAMS, QUICK_REGRESSOR, REGRESSORS, Bundle
from stream_app.scoring.manifest import HIGHEST_SCORE, LOWEST_SCORE, Manifest
from stream_app.scoring.pipeline import Pipeline

DEFAULT_LEARNER = "boosted-trees"
FEWEST_TEXTS = 20
FOLDS = 5


@dataclass(frozen=True)
class Draft:
    """A bundle in the making, without regressors."""

    files: dict[str, bytes]
    manifest: Manifest


def draft_from(base: Bundle, genres: Mapping[str, Iterable[str]]) -> Draft:
    """`genres` maps the name of each language model to add to its texts."""
    manifest = base.manifest
    kept_files = manifest.files.keys() - {QUICK_REGRESSOR, *REGRESSORS.values()}
    files = {name: base.read(name) for name in kept_files}
    if genres:
        models = separate(NgramStore.from_arrays(base.arrays(NGRAMS)))
        if taken := genres.keys() & models.keys():
            raise ReadgateError(
                f"the bundle already has a genre {min(taken)!r}; choose another name"
            )
        for name, texts in genres.items():
            announce(f"Estimating the language model of {name}")
            models[name] = estimate(texts, base.lexicon)
        files[NGRAMS] = npz_bytes(merge(models).to_arrays())
    metrics = {name: kept for name, kept in manifest.metrics.items() if name not in REGRESSORS}
    added = [*manifest.added_genres, *genres]
    manifest = replace(manifest, full_features=[], quick_features=[])
    return Draft(files, replace(manifest, added_genres=added, metrics=metrics))


def fit_regressors(
    draft: Draft, passages: Sequence[Passage], learner: str, profile: str, seed: int
) -> Draft:
    """The full profile gets the fast one's regressor as well."""
    with tempfile.TemporaryDirectory() as scratch:
        bundle = write_bundle(Path(scratch), draft.files, draft.manifest)
        pipelines = {name: Pipeline(bundle, profile=name) for name in {"fast", profile}}
    announce(f"Describing {len(passages):,} texts")
    texts = _usable(TrainingSet.describe(rated(passages), pipelines[profile]))

    files, metrics = dict(draft.files), dict(draft.manifest.metrics)
    for name, pipeline in sorted(pipelines.items()):
        announce(f"Fitting {learner} for the {name} profile")
        own = replace(texts, rows=texts.rows[:, : len(pipeline.names)])
        model = make_learner(learner, seed).fit(own.rows, own.scores)
        files[REGRESSORS[name]] = to_onnx(model, own.rows)
        metrics[name] = {"learner": learner, **_cross_validate(own, learner, seed)}
    manifest = replace(
        draft.manifest,
        version="custom",
        features=pipelines["fast"].names,
        full_features=pipelines["full"].names if profile == "full" else [],
        metrics=metrics,
    )
    return Draft(files, manifest)


def _usable(texts: TrainingSet) -> TrainingSet:
    if unscored := int((~texts.scorable).sum()):
        announce(f"Leaving out {unscored:,} that are empty, too short or not English")
    texts = texts.select(texts.scorable)
    if len(texts.rows) < FEWEST_TEXTS:
        raise ReadgateError(
            f"training needs {FEWEST_TEXTS} rated texts that can be scored, and a few hundred to "
            f"be of use; found {len(texts.rows)}"
        )
    if not np.ptp(texts.scores):
        raise ReadgateError(
            f"every text is rated {texts.scores[0]:g}, so there is nothing to learn"
        )
    return texts


def _cross_validate(texts: TrainingSet, learner: str, seed: int) -> dict[str, Any]:
    folds = splits(assign_folds(texts.groups.tolist(), folds=FOLDS, seed=seed))
    scores = cross_val_predict(make_learner(learner, seed), texts.rows, texts.scores, cv=folds)
    return agreement(scores.clip(LOWEST_SCORE, HIGHEST_SCORE), texts.scores, texts.groups)
