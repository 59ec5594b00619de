"""scikit-learn to ONNX, refused unless both give the same answers on real rows."""

from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import DoubleTensorType, FloatTensorType
from sklearn.base import is_classifier
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.pipeline import Pipeline

from stream_app.errors import ReadgateError

INPUT, OUTPUT = "features", "prediction"
TOLERANCE = 1e-3
# Fixed, so that a newer onnx package cannot write what the oldest supported runtime cannot read.
OPSETS = {"": 18, "ai.onnx.ml": 3}


class ExportError(ReadgateError):
    """The ONNX model would not be the model that was fitted."""


def to_onnx(estimator: Any, rows: ArrayLike, *, tolerance: float = TOLERANCE) -> bytes:
    """A model from float32 `features` (rows, features) to float32 `prediction` (rows, outputs).

    A regressor's outputs are its targets; a classifier's are the columns of `predict_proba`.
    """
    table = np.ascontiguousarray(rows, dtype=np.float32)
    if table.ndim != 2 or not table.size or not np.isfinite(table).all():
        raise ExportError("an export is checked on real rows: give at least one, all finite")
    model = getattr(estimator, "fitted_", estimator)
    predict = estimator.predict_proba if is_classifier(model) else estimator.predict
    expected = np.asarray(predict(table)).reshape(len(table), -1)

    exported = _convert(model, table.shape[1], expected.shape[1]).SerializeToString()
    gap = np.abs(run_onnx(exported, table) - expected).max()
    if not gap <= tolerance:
        raise ExportError(
            f"onnxruntime and scikit-learn differ by up to {gap:.3g} on {len(table)} rows for "
            f"{type(_last_step(model)).__name__}, above the limit of {tolerance:g}"
        )
    return exported


def run_onnx(model: bytes, rows: ArrayLike) -> NDArray[np.float32]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return session.run([OUTPUT], {INPUT: np.asarray(rows, dtype=np.float32)})[0]


def _last_step(model: Any) -> Any:
    return model[-1] if isinstance(model, Pipeline) else model


def _convert(model: Any, inputs: int, outputs: int) -> onnx.ModelProto:
    last = _last_step(model)
    options: dict[int, dict[str, Any]] = {}
    tensor = FloatTensorType([None, inputs])
    if is_classifier(last):
        options[id(last)] = {"zipmap": False}
    elif isinstance(last, GaussianProcessRegressor):
        # Its prediction is a small sum of large terms, which float32 cannot hold.
        tensor = DoubleTensorType([None, inputs])
        options[id(last)] = {"optim": "cdist"}
    converted = convert_sklearn(
        model, "readgate", [("cast_features", tensor)], options=options, target_opset=OPSETS
    )
    _set_interface(converted, inputs, outputs)
    return converted


def _set_interface(model: onnx.ModelProto, inputs: int, outputs: int) -> None:
    """Give every kind of model the same one input and one output."""
    graph = model.graph
    # A classifier's probabilities follow its labels.
    source, result = graph.input[0], graph.output[-1]
    precision = source.type.tensor_type.elem_type
    graph.node.insert(0, helper.make_node("Cast", [INPUT], [source.name], to=precision))
    # skl2onnx flattens the outputs of some multi-output regressors into one column.
    graph.initializer.append(helper.make_tensor("table", TensorProto.INT64, [2], [-1, outputs]))
    graph.node.append(helper.make_node("Reshape", [result.name, "table"], ["reshaped"]))
    graph.node.append(helper.make_node("Cast", ["reshaped"], [OUTPUT], to=TensorProto.FLOAT))
    del graph.input[:], graph.output[:], graph.value_info[:]
    graph.input.append(helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, [None, inputs]))
    graph.output.append(helper.make_tensor_value_info(OUTPUT, TensorProto.FLOAT, [None, outputs]))
    # A model of ai.onnx.ml nodes alone declares the standard set too old for these two nodes.
    standard = [opset for opset in model.opset_import if not opset.domain]
    for opset in standard or [model.opset_import.add(domain="")]:
        opset.version = OPSETS[""]
