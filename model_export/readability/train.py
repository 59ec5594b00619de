"""The regressors of both profiles and the reason classifier, with their figures."""

from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from stream_app.scoring.bundle import QUICK_REGRESSOR, REASONS, REGRESSORS
from stream_app.scoring.pipeline import Pipeline

from .experiment import Experiment
from .figures import agreement, details
from .recipe import shipped_recipe


def train_readability(
    data: Path, fast: Pipeline, full: Pipeline, learner: str | None = None
) -> tuple[dict[str, bytes], dict[str, Any]]:
    experiment = Experiment(shipped_recipe(data), fast, learner)
    mixed = experiment.mixed
    progress = tqdm(mixed.examples, desc="deep parser", unit="text")
    parsed = np.vstack([full.describe([example.text]) for example in progress])
    regressor, quick, reasons = experiment.export()

    files, metrics = {REASONS: reasons}, {}
    for profile, rows in ("fast", mixed.rows), ("full", parsed):
        further = rows[:, len(fast.names) :]
        scores, probe_scores = experiment.adjusted(further)
        metrics[profile] = agreement(scores, mixed.scores, mixed.groups)
        adjustment = experiment.adjustment(further)
        if profile == "fast":
            metrics[profile] |= details(experiment, scores, probe_scores)
            files[QUICK_REGRESSOR] = quick.to_onnx(rows, adjustment.offset)
        files[REGRESSORS[profile]] = adjustment.to_onnx(regressor, rows)
    return files, metrics
