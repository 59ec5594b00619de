"""The regressors of both profiles, the wording models and the reason classifier, with figures."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from model_export.learning.export import to_onnx
from model_export.learning.joining import join
from model_export.learning.trained import Trained
from stream_app.features.deep_parse import DeepParseFeatures
from stream_app.features.group import Matrix
from stream_app.scoring.bundle import QUICK_REGRESSOR, REASONS, REGRESSORS, WORDING, Bundle
from stream_app.scoring.pipeline import Pipeline

from .adjustment import THRESHOLD
from .blend import Blend
from .experiment import Experiment
from .figures import agreement, details
from .reasons import DEFECTS
from .recipe import shipped_recipe


def train_readability(data: Path, draft: Bundle, learner: str | None, profile: str) -> Trained:
    """The full profile gets the fast one's regressor as well."""
    experiment = Experiment(shipped_recipe(data), Pipeline(draft), learner)
    mixed, models = experiment.mixed, experiment.shipped
    fields = {
        "threshold": THRESHOLD,
        "features": experiment.names,
        "quick_features": experiment.quick_names,
        "defect_features": experiment.quick_names,
        "defects": list(DEFECTS),
    }
    further = {"fast": mixed.rows[:, :0]}
    if profile == "full":
        further["full"] = deep_features([example.text for example in mixed.examples], draft)
        fields["full_features"] = [*experiment.names, *DeepParseFeatures.names]

    model, sample = models.regressor, experiment.training.rows[experiment.training.scorable][::5]
    regressor = join(model.predict, sample) if isinstance(model, Blend) else to_onnx(model, sample)
    files = {REASONS: to_onnx(models.reasons, sample[:, models.quick.columns])}
    metrics = {}
    for name, rows in further.items():
        scores, probe_scores = experiment.adjusted(rows)
        metrics[name] = agreement(scores, mixed.scores, mixed.groups)
        adjustment = experiment.adjustment(rows)
        if name == "fast":
            metrics[name] |= details(experiment, scores, probe_scores)
            files[QUICK_REGRESSOR] = models.quick.to_onnx(mixed.rows, adjustment.offset)
        files[REGRESSORS[name]] = adjustment.to_onnx(regressor, np.hstack([mixed.rows, rows]))
    return Trained({**files, WORDING: experiment.wording.tables[-1]}, metrics, fields)


def deep_features(texts: list[str], draft: Bundle) -> Matrix:
    pipeline = Pipeline(draft, profile="full", wanted=DeepParseFeatures.names)
    progress = tqdm(texts, desc="deep parser", unit="text")
    return np.vstack([pipeline.describe([text]) for text in progress])
