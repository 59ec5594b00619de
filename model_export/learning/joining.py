"""A formula over several models as one ONNX graph, so that a batch still takes one call.

The formula is plain NumPy that calls its models through `predicted`. Training runs it on arrays,
and `join` runs it on a stand-in that records it.
"""

from collections.abc import Callable
from typing import Any

import onnx

from stream_app.features.group import Matrix

from .export import INPUT, OUTPUT, check_export, finish, run_onnx, to_onnx
from .tracing import Trace, Traced


def predicted(model: Any, rows: Any) -> Any:
    """One value a row, from a scikit-learn regressor or an exported one."""
    is_exported = isinstance(model, bytes)
    if not isinstance(rows, Traced):
        return run_onnx(model, rows)[:, 0] if is_exported else model.predict(rows)
    exported = onnx.load_from_string(model if is_exported else to_onnx(model, rows.sample))
    result = rows.trace.include(exported, INPUT, rows.name) + OUTPUT
    return Traced(rows.trace, result, predicted(model, rows.sample))


def join(formula: Callable[[Any], Any], rows: Matrix) -> bytes:
    """The graph is refused unless it gives what `formula` gives on `rows`."""
    trace = Trace()
    joined = finish(trace, formula(Traced(trace, INPUT, rows)).name, rows.shape[1], 1)
    check_export(predicted(joined, rows), formula(rows), "the joined model")
    return joined
