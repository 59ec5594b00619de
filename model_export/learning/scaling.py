"""Input scaling for the networks, with its ONNX form."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from skl2onnx import update_registered_converter
from skl2onnx.algebra import onnx_ops as ops
from sklearn.base import BaseEstimator, TransformerMixin

Rows = NDArray[np.float32]

# A feature whose median lies this low in its range is a rate that is usually near zero.
_SKEWED = 0.2


class SoftScaler(TransformerMixin, BaseEstimator):
    """Holds features to their training range, takes roots of the skewed ones, and standardises."""

    def fit(self, rows: NDArray[Any], y: Any = None, sample_weight: Any = None) -> Self:
        rows = np.asarray(rows, dtype=np.float32)
        self.low_, spread = rows.min(axis=0), np.ptp(rows, axis=0)
        self.reach_ = np.where(spread > 1e-12, 1 / np.maximum(spread, 1e-12), 0).astype(np.float32)
        self.skewed_ = np.median((rows - self.low_) * self.reach_, axis=0) < _SKEWED
        soft = self._soften(rows)
        self.mean_ = np.average(soft, axis=0, weights=sample_weight).astype(np.float32)
        usual = np.sqrt(np.average((soft - self.mean_) ** 2, axis=0, weights=sample_weight))
        self.gain_ = (2 / (usual + soft.std(axis=0) + 1e-3)).astype(np.float32)
        return self

    def transform(self, rows: NDArray[Any]) -> Rows:
        return (self._soften(np.asarray(rows, dtype=np.float32)) - self.mean_) * self.gain_

    def _soften(self, rows: Rows) -> Rows:
        unit = np.clip((rows - self.low_) * self.reach_, 0, 1)
        return np.where(self.skewed_, np.sqrt(unit), unit)


def _shape(operator: Any) -> None:
    source = operator.inputs[0].type
    operator.outputs[0].type = type(source)(source.shape)


def _convert(scope: Any, operator: Any, container: Any) -> None:
    scaler, version = operator.raw_operator, {"op_version": container.target_opset}
    shifted = ops.OnnxSub(operator.inputs[0], scaler.low_, **version)
    bounds = np.zeros((), np.float32), np.ones((), np.float32)
    unit = ops.OnnxClip(ops.OnnxMul(shifted, scaler.reach_, **version), *bounds, **version)
    # Two products select faster than Where does.
    plain = ops.OnnxMul(unit, scaler.gain_ * ~scaler.skewed_, **version)
    roots = ops.OnnxMul(ops.OnnxSqrt(unit, **version), scaler.gain_ * scaler.skewed_, **version)
    both = ops.OnnxAdd(plain, roots, **version)
    centre = scaler.mean_ * scaler.gain_
    ops.OnnxSub(both, centre, output_names=operator.outputs[:1], **version).add_to(scope, container)


update_registered_converter(SoftScaler, "SoftScaler", _shape, _convert)
