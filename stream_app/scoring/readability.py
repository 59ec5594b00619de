"""A bundle's regressor and reason classifier, checked against the features that feed them."""

from itertools import zip_longest

import numpy as np

from stream_app.errors import BundleError
from stream_app.features.group import Matrix

from .bundle import REASONS, REGRESSORS, Bundle
from .manifest import HIGHEST_SCORE, LOWEST_SCORE
from .onnx_model import OnnxModel

LOW_SCORE = "low_score"
# A defect is named from this probability, and the likeliest one from the lower bar.
LIKELY, PLAUSIBLE = 0.5, 0.25


class ReadabilityModel:
    def __init__(self, bundle: Bundle, profile: str, names: list[str]) -> None:
        manifest = bundle.manifest
        if REGRESSORS[profile] not in manifest.files:
            raise BundleError(
                f"the bundle in {bundle.folder} has no regressor for the {profile} profile; "
                f"fit one with `readgate train --profile {profile}`"
            )
        expected = manifest.full_features if profile == "full" else manifest.features
        for place, (theirs, ours) in enumerate(zip_longest(expected, names), 1):
            if theirs != ours:
                raise BundleError(
                    f"the bundle does not match its features: number {place} is {theirs!r} in "
                    f"the manifest, but {ours!r} is computed; train it again"
                )
        self._regressor = _load(bundle, REGRESSORS[profile], len(names), 1)
        self._classifier = _load(bundle, REASONS, len(manifest.features), len(manifest.defects))
        self._defects = manifest.defects

    def scores(self, features: Matrix) -> Matrix:
        """One column."""
        return np.clip(self._regressor(features), LOWEST_SCORE, HIGHEST_SCORE)

    def defect_chances(self, features: Matrix) -> Matrix:
        # The full profile's features begin with the fast one's.
        return self._classifier(features[:, : self._classifier.inputs])

    def reasons(self, chances: list[float]) -> list[str]:
        ranked = sorted(zip(chances, self._defects, strict=True), reverse=True)
        if not ranked or ranked[0][0] < PLAUSIBLE:
            return [LOW_SCORE]
        return [ranked[0][1], *(defect for chance, defect in ranked[1:] if chance >= LIKELY)]


def _load(bundle: Bundle, name: str, inputs: int, outputs: int) -> OnnxModel:
    model = OnnxModel(bundle.read(name))
    if model.inputs != inputs:
        raise BundleError(
            f"the bundle does not match its features: {name} takes {model.inputs}, not {inputs}"
        )
    trial = model(np.zeros((1, inputs), dtype=np.float32))
    if trial.shape != (1, outputs) or not np.isfinite(trial).all():
        raise BundleError(f"{name} does not give the {outputs} finite outputs that it should")
    return model
