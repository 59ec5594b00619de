"""The features of many texts, window by window, as serving computes them."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stream_app.features.coherence.describe import CoherenceFeatures
from stream_app.features.group import Matrix
from stream_app.scoring.coherence import DECIMALS
from stream_app.scoring.pipeline import Pipeline, batches
from stream_app.scoring.windows import Windows


class Described:
    """`means` has a row for each text; one without a token has zeros, and a score of 1."""

    def __init__(self, texts: Sequence[str], pipeline: Pipeline, own: CoherenceFeatures) -> None:
        self.names = [*pipeline.names, *own.names]
        rows, owners, tokens = [], [], []
        for batch in batches(texts):
            analysis = pipeline.analyse(texts[batch])
            cut = Windows(analysis)
            parts = pipeline.features(analysis, cut.ranges), own.describe(analysis, cut.ranges)[0]
            rows.append(np.hstack(parts))
            owners.append(batch.start + cut.documents[cut.owners])
            tokens.append(cut.tokens)
        self.windows: Matrix = np.vstack(rows)
        owner, size = np.concatenate(owners), np.concatenate(tokens)
        shares = size / np.bincount(owner, size)[owner]
        self._mean = sparse.csr_array(
            (shares, (owner, np.arange(len(owner)))), shape=(len(texts), len(owner))
        )
        self.means: Matrix = (self._mean @ self.windows).astype(np.float32)

    def scores(
        self, predict: Callable[[Matrix], NDArray[np.floating]], chosen: NDArray[np.bool_]
    ) -> NDArray[np.float64]:
        """Of the chosen texts: the mean over each one's windows, as in serving."""
        mean = self._mean[np.flatnonzero(chosen)]
        used = np.unique(mean.indices)
        return np.maximum(mean[:, used] @ predict(self.windows[used]), 1).round(DECIMALS)
