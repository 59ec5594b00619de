"""A formula over several models as one ONNX graph, so that a batch still takes one call.

The formula is plain NumPy that calls its models through `predicted`. Training runs it on arrays,
and `join` runs it on a stand-in that records it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, compose, helper

from model_export.learning.export import (
    INPUT,
    OPSETS,
    OUTPUT,
    TOLERANCE,
    ExportError,
    run_onnx,
    to_onnx,
)
from model_export.learning.tracing import Trace, Traced
from stream_app.features.group import Matrix


def predicted(model: Any, rows: Any) -> Any:
    """One value a row, from a scikit-learn regressor or an exported one."""
    is_exported = isinstance(model, bytes)
    if not isinstance(rows, Traced):
        return run_onnx(model, rows)[:, 0] if is_exported else model.predict(rows)
    trace, prefix = rows.trace, f"{rows.trace.new_name()}_"
    exported = onnx.load_from_string(model if is_exported else to_onnx(model, rows.sample))
    part = compose.add_prefix(exported, prefix).graph
    trace.nodes += [helper.make_node("Identity", [rows.name], [prefix + INPUT]), *part.node]
    trace.constants += part.initializer
    return Traced(trace, prefix + OUTPUT, predicted(model, rows.sample))


def join(formula: Callable[[Any], Any], rows: Matrix) -> bytes:
    """The graph is refused unless it gives what `formula` gives on `rows`."""
    trace = Trace()
    result = formula(Traced(trace, INPUT, rows))
    graph = helper.make_graph(
        [*trace.nodes, helper.make_node("Identity", [result.name], [OUTPUT])],
        "readgate",
        [helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, [None, rows.shape[1]])],
        [helper.make_tensor_value_info(OUTPUT, TensorProto.FLOAT, [None, 1])],
        trace.constants,
    )
    opsets = [helper.make_opsetid(*opset) for opset in OPSETS.items()]
    joined = helper.make_model_gen_version(graph, opset_imports=opsets).SerializeToString()
    gap = np.abs(predicted(joined, rows) - formula(rows)).max()
    if not gap <= TOLERANCE:
        raise ExportError(f"the joined model is off by up to {gap:.3g}")
    return joined
