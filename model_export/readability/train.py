"""The regressors of both profiles and the reason classifier, with their figures."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from model_export.learning.trained import Trained
from stream_app.scoring.bundle import QUICK_REGRESSOR, REASONS, REGRESSORS, Bundle
from stream_app.scoring.pipeline import Pipeline

from .adjustment import THRESHOLD
from .experiment import Experiment
from .figures import agreement, details
from .reasons import DEFECTS
from .recipe import shipped_recipe


def train_readability(data: Path, draft: Bundle, learner: str | None, profile: str) -> Trained:
    """The full profile gets the fast one's regressor as well."""
    fast = Pipeline(draft)
    experiment = Experiment(shipped_recipe(data), fast, learner)
    mixed = experiment.mixed
    fields = {
        "threshold": THRESHOLD,
        "features": fast.names,
        "quick_features": fast.quick_names,
        "defect_features": fast.names,
        "defects": list(DEFECTS),
    }
    described = {"fast": mixed.rows}
    if profile == "full":
        full = Pipeline(draft, profile="full")
        progress = tqdm(mixed.examples, desc="deep parser", unit="text")
        described["full"] = np.vstack([full.describe([example.text]) for example in progress])
        fields["full_features"] = full.names
    regressor, quick, reasons = experiment.export()

    files, metrics = {REASONS: reasons}, {}
    for name, rows in described.items():
        further = rows[:, len(fast.names) :]
        scores, probe_scores = experiment.adjusted(further)
        metrics[name] = agreement(scores, mixed.scores, mixed.groups)
        adjustment = experiment.adjustment(further)
        if name == "fast":
            metrics[name] |= details(experiment, scores, probe_scores)
            files[QUICK_REGRESSOR] = quick.to_onnx(rows, adjustment.offset)
        files[REGRESSORS[name]] = adjustment.to_onnx(regressor, rows)
    return Trained(files, metrics, fields)
