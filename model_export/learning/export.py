"""scikit-learn to ONNX, refused unless both give the same answers on real rows."""

from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import DoubleTensorType, FloatTensorType
from sklearn.base import is_classifier
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.pipeline import Pipeline

from stream_app.errors import ReadgateError

from .tracing import Trace

INPUT, OUTPUT = "features", "prediction"
TOLERANCE = 1e-3
# Fixed, so that a newer onnx package cannot write what the oldest supported runtime cannot read.
OPSETS, _IR_VERSION = {"": 18, "ai.onnx.ml": 3}, 8


class ExportError(ReadgateError):
    """The ONNX model would not be the model that was fitted."""


def to_onnx(estimator: Any, rows: ArrayLike) -> bytes:
    """A model from float32 `features` (rows, features) to float32 `prediction` (rows, outputs).

    A regressor's outputs are its targets; a classifier's are the columns of `predict_proba`.
    """
    table = np.ascontiguousarray(rows, dtype=np.float32)
    if table.ndim != 2 or not table.size or not np.isfinite(table).all():
        raise ExportError("an export is checked on real rows: give at least one, all finite")
    model = getattr(estimator, "fitted_", estimator)
    last = model[-1] if isinstance(model, Pipeline) else model
    predict = estimator.predict_proba if is_classifier(last) else estimator.predict
    expected = np.asarray(predict(table)).reshape(len(table), -1)

    options: dict[int, Any] = {id(last): {"zipmap": False}} if is_classifier(last) else {}
    tensor, precision = FloatTensorType, TensorProto.FLOAT
    if isinstance(last, GaussianProcessRegressor):
        # Its prediction is a small sum of large terms, which float32 cannot hold.
        tensor, precision = DoubleTensorType, TensorProto.DOUBLE
        options[id(last)] = {"optim": "cdist"}
    inputs = [(INPUT, tensor([None, table.shape[1]]))]
    converted = convert_sklearn(model, "readgate", inputs, options=options, target_opset=OPSETS)
    trace = Trace("model")
    prefix = trace.include(converted, INPUT, trace.node("Cast", [INPUT], to=precision))
    # A classifier's probabilities follow its labels, and some regressors come out as one column.
    shape = trace.constant([-1, expected.shape[1]], np.int64)
    result = trace.node("Reshape", [prefix + converted.graph.output[-1].name, shape])
    result = trace.node("Cast", [result], to=TensorProto.FLOAT)
    exported = finish(trace, result, table.shape[1], expected.shape[1])
    check_export(run_onnx(exported, table), expected, type(last).__name__)
    return exported


def finish(trace: Trace, result: str, inputs: int, outputs: int) -> bytes:
    """The model that gives `result`. Every kind of model has the same one input and one output."""
    graph = helper.make_graph(
        [*trace.nodes, helper.make_node("Identity", [result], [OUTPUT])],
        "readgate",
        [helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, [None, inputs])],
        [helper.make_tensor_value_info(OUTPUT, TensorProto.FLOAT, [None, outputs])],
        trace.constants,
    )
    opsets = [helper.make_opsetid(*opset) for opset in OPSETS.items()]
    if any(node.domain == "com.microsoft" for node in trace.nodes):  # the Gaussian process's CDist
        opsets.append(helper.make_opsetid("com.microsoft", 1))
    model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
    return model.SerializeToString()


def check_export(served: Any, expected: Any, name: str) -> None:
    if not (gap := np.abs(served - expected).max()) <= TOLERANCE:
        raise ExportError(
            f"onnxruntime and training differ by up to {gap:.3g} on {len(served)} rows for "
            f"{name}, above the limit of {TOLERANCE:g}"
        )


def run_onnx(model: bytes, rows: ArrayLike) -> NDArray[np.float32]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return session.run([OUTPUT], {INPUT: np.asarray(rows, dtype=np.float32)})[0]
