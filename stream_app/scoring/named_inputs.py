"""An ONNX model of a bundle that picks its inputs by name from the features that are computed."""

import numpy as np

from stream_app.errors import BundleError
from stream_app.features.group import Matrix
from stream_app.features.runs import pieces

from .bundle import Bundle
from .onnx_model import OnnxModel

# A layer's values for so many rows stay in the processor's cache.
_ROWS_AT_ONCE = 512


class NamedInputs:
    def __init__(
        self, bundle: Bundle, file: str, wanted: list[str], names: list[str], outputs: int
    ) -> None:
        columns = {name: column for column, name in enumerate(names)}
        if missing := [name for name in wanted if name not in columns]:
            raise BundleError(
                f"the bundle does not match its features: {file} needs {missing[0]!r}, "
                "which this readgate cannot compute from it; upgrade readgate, or train it again"
            )
        self._columns = (
            None if wanted == names else np.array([columns[name] for name in wanted], int)
        )
        self._model = OnnxModel(bundle.read(file))
        if self._model.inputs != len(wanted):
            raise BundleError(
                f"the bundle does not match its features: {file} takes {self._model.inputs}, "
                f"not {len(wanted)}"
            )
        trial = self(np.zeros((1, len(names)), np.float32))
        if trial.shape != (1, outputs) or not np.isfinite(trial).all():
            raise BundleError(f"{file} does not give the {outputs} finite outputs that it should")

    def __call__(self, features: Matrix) -> Matrix:
        parts = [
            self._model(self._chosen(features[piece]))
            for piece in pieces(len(features) or 1, _ROWS_AT_ONCE)
        ]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _chosen(self, features: Matrix) -> Matrix:
        return features if self._columns is None else features.take(self._columns, axis=1)
