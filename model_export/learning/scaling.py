"""Input scaling for the networks."""

from typing import Any, Self

import numpy as np
from skl2onnx import update_registered_converter
from sklearn.base import BaseEstimator, TransformerMixin

from .arrays import Floats
from .tracing import Trace, Traced

# A feature whose median lies this low in its range is a rate that is usually near zero.
_SKEWED = 0.2


class SoftScaler(TransformerMixin, BaseEstimator):
    """Holds features to their training range, takes roots of the skewed ones, and standardises."""

    def fit(self, rows: Floats, y: Any = None, sample_weight: Any = None) -> Self:
        rows = np.asarray(rows, dtype=np.float32)
        self.low_, spread = rows.min(axis=0), np.ptp(rows, axis=0)
        self.reach_ = np.where(spread > 1e-12, 1 / np.maximum(spread, 1e-12), 0).astype(np.float32)
        self.skewed_ = np.median((rows - self.low_) * self.reach_, axis=0) < _SKEWED
        soft = self._soften(rows, np.float32(1))
        self.mean_ = np.average(soft, axis=0, weights=sample_weight).astype(np.float32)
        usual = np.sqrt(np.average((soft - self.mean_) ** 2, axis=0, weights=sample_weight))
        self.gain_ = (2 / (usual + soft.std(axis=0) + 1e-3)).astype(np.float32)
        return self

    def transform(self, rows: Any) -> Floats:
        if not isinstance(rows, Traced):
            rows = np.asarray(rows, dtype=np.float32)
        return self._soften(rows, self.gain_) - self.mean_ * self.gain_

    def _soften(self, rows: Any, gain: Any) -> Floats:
        unit = np.clip((rows - self.low_) * self.reach_, 0, 1)
        # In onnxruntime, two products select faster than Where does.
        return unit * (gain * ~self.skewed_) + np.sqrt(unit) * (gain * self.skewed_)


def _shape(operator: Any) -> None:
    source = operator.inputs[0].type
    operator.outputs[0].type = type(source)(source.shape)


def _convert(scope: Any, operator: Any, container: Any) -> None:
    scaler, trace = operator.raw_operator, Trace(scope.get_unique_variable_name("scaler"))
    scaled = scaler.transform(Traced(trace, operator.inputs[0].full_name, scaler.low_[None]))
    for tensor in trace.constants:
        container.add_initializer(tensor.name, tensor.data_type, tensor.dims, tensor)
    for node in trace.nodes:
        outputs = operator.output_full_names if scaled.name in node.output else [*node.output]
        name, version = node.output[0], container.target_opset
        container.add_node(node.op_type, [*node.input], outputs, op_version=version, name=name)


update_registered_converter(SoftScaler, "SoftScaler", _shape, _convert)
