"""A bundle's coherence models: each document's score and class, and where its thread breaks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import orjson
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis
from stream_app.errors import BundleError
from stream_app.features.coherence import DISCOURSE_FILE
from stream_app.features.coherence.describe import CoherenceFeatures, Description
from stream_app.features.group import Matrix

from .bundle import Bundle
from .named_inputs import NamedInputs
from .pipeline import Pipeline
from .sentence_scores import characters
from .verdict import Span
from .windows import Windows

SETTINGS_FILE = "coherence.json"
REGRESSOR_FILE = "coherence.onnx"
TREE_FILE = "coherence-tree.onnx"
TREE_FEATURE = "paper_tree_low"

DISJOINTED = "disjointed"
DECIMALS = 3
MAX_BREAKS = 20
# Where a window scores under this, the rubric says that the thread breaks at least once.
UNBROKEN = 2.5
# Log odds of belonging to the text before it, under which a sentence is a break: in such a
# window, and in any. One join between two sound texts hardly lowers the score.
BREAK, CLEAR_BREAK = -0.5, -1.5


@dataclass(frozen=True)
class Assessment:
    """`scores` and `coherent` have an entry for each of `windows.documents`."""

    scores: list[float]
    coherent: list[bool]
    analysis: Analysis
    windows: Windows
    window_scores: NDArray[np.float32]
    joints: NDArray[np.float32]

    def breaks(self, index: int) -> list[Span]:
        """The sentences of `windows.documents[index]` that least follow from those before."""
        weakest = []
        for window in range(*np.searchsorted(self.windows.owners, [index, index + 1])):
            first, end = self.windows.ranges[window]
            joints, broken = self.joints[first:end], self.window_scores[window] < UNBROKEN
            weak = joints < (BREAK if broken else CLEAR_BREAK)
            # An incoherent document always shows its weakest joints.
            if broken and not self.coherent[index] and np.isfinite(joints.min()):
                weak[joints.argmin()] = True
            weakest += (first + np.flatnonzero(weak)).tolist()
        worst = sorted(weakest, key=self.joints.__getitem__)[:MAX_BREAKS]
        return [Span(*characters(self.analysis, at, at + 1), DISJOINTED) for at in sorted(worst)]


class CoherenceModel:
    """Keeps no state between calls, so threads share it.

    The paper's tree needs the costly RST parser, so it is loaded only `with_tree`, which `features`
    and `tree_classes` require.
    """

    def __init__(
        self, bundle: Bundle, readability_names: list[str], with_tree: bool = True
    ) -> None:
        if SETTINGS_FILE not in bundle.manifest.files:
            raise BundleError(f"the bundle in {bundle.folder} has no coherence model")
        with bundle.parsing(SETTINGS_FILE):
            settings = orjson.loads(bundle.read(SETTINGS_FILE))
            # A document is coherent from this score on.
            self.threshold = float(settings["threshold"])
            if not 1 <= self.threshold <= 3:
                raise ValueError(f"the threshold {self.threshold} is not from 1 to 3")
            inputs, tree_inputs = list(settings["features"]), list(settings["tree_features"])
        self._features = CoherenceFeatures(
            bundle.arrays(DISCOURSE_FILE), None if with_tree else inputs
        )
        self.names = [*self._features.names, TREE_FEATURE]
        self._first_column = len(readability_names)
        names = [*readability_names, *self._features.names]
        with bundle.parsing(SETTINGS_FILE):
            if not bundle.borrows_coherence:
                self._regressor = NamedInputs(bundle, REGRESSOR_FILE, inputs, names, 1)
            if with_tree:
                self._tree = NamedInputs(bundle, TREE_FILE, tree_inputs, names, 2)

    def describe(self, analysis: Analysis, windows: Windows, readability: Matrix) -> Description:
        """`readability` holds the pipeline's features of `windows`, which must not be empty."""
        described, joints = self._features.describe(analysis, windows.ranges)
        return Description(np.hstack([readability, described]), joints)

    def assess(self, analysis: Analysis, windows: Windows, described: Description) -> Assessment:
        window_scores = np.clip(self._regressor(described.features), 1, 3)
        scores = windows.mean(window_scores)[:, 0].astype(float).round(DECIMALS)
        coherent = (scores >= self.threshold).tolist()
        return Assessment(
            scores.tolist(), coherent, analysis, windows, window_scores[:, 0], described.joints
        )

    def tree_classes(self, means: Matrix) -> list[bool]:
        """Whether the paper's tree finds each document coherent, by its windows' mean features."""
        high, low = self._tree(means).T
        return (high >= low).tolist()

    def features(self, means: Matrix) -> list[dict[str, float]]:
        """Each document's coherence features, and the paper's tree's probability of "low"."""
        rows = np.column_stack([means[:, self._first_column :], self._tree(means)[:, 1]])
        return [dict(zip(self.names, row, strict=True)) for row in rows.tolist()]


class ShippedCoherence:
    """The shipped model analyses texts afresh, as other genres or word vectors would mislead it."""

    def __init__(self) -> None:
        shipped = Bundle.open()
        self._pipeline = Pipeline(shipped, wanted=shipped.inputs("fast"))
        self._model = CoherenceModel(shipped, self._pipeline.names, with_tree=False)

    def assess(self, texts: Sequence[str]) -> Assessment:
        analysis = self._pipeline.analyse(texts)
        windows = Windows(analysis)
        readability = self._pipeline.features(analysis, windows.ranges)
        described = self._model.describe(analysis, windows, readability)
        return self._model.assess(analysis, windows, described)
