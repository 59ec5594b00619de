"""A bundle's regressor and reason classifier, checked against the features that feed them."""

from collections.abc import Sequence

import numpy as np

from stream_app.errors import BundleError
from stream_app.features.group import Matrix

from .bundle import PROFILES, REASONS, Bundle
from .manifest import HIGHEST_SCORE, LOWEST_SCORE
from .named_inputs import NamedInputs

LOW_SCORE = "low_score"
# A defect is named from this probability, and the likeliest one from the lower bar.
LIKELY, PLAUSIBLE = 0.5, 0.25


class ReadabilityModel:
    def __init__(self, bundle: Bundle, profile: str, names: list[str]) -> None:
        manifest = bundle.manifest
        if PROFILES[profile] not in manifest.files:
            raise BundleError(
                f"the bundle in {bundle.folder} has no regressor for the {profile} profile; "
                f"fit one with `readgate train --profile {profile}`"
            )
        self.defects = manifest.defects
        self._regressor = NamedInputs(bundle, PROFILES[profile], manifest.inputs(profile), names, 1)
        self._classifier = NamedInputs(
            bundle, REASONS, manifest.defect_features, names, len(self.defects)
        )

    def scores(self, features: Matrix) -> Matrix:
        """The scores come as one column."""
        return np.clip(self._regressor(features), LOWEST_SCORE, HIGHEST_SCORE)

    def defect_chances(self, features: Matrix) -> Matrix:
        return self._classifier(features)

    def reasons(self, chances: list[float]) -> list[str]:
        return name_defects(chances, self.defects)


def name_defects(chances: Sequence[float], defects: Sequence[str]) -> list[str]:
    ranked = sorted(zip(chances, defects, strict=True), reverse=True)
    if not ranked or ranked[0][0] < PLAUSIBLE:
        return [LOW_SCORE]
    return [ranked[0][1], *(defect for chance, defect in ranked[1:] if chance >= LIKELY)]
