"""Several exported models as one ONNX graph, so that a batch still takes one call."""

from collections.abc import Mapping

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import compose, helper

from model_export.learning.export import INPUT, OPSETS, TOLERANCE, ExportError, run_onnx
from stream_app.features.group import Matrix


def join(parts: Mapping[str, bytes], head: str, rows: Matrix, expected: ArrayLike) -> bytes:
    """`head` is a graph in ONNX's text form that feeds NAME_features and reads NAME_prediction.

    The result is refused unless it gives `expected` on `rows`.
    """
    graph = onnx.parser.parse_graph(head)
    models = {
        f"{name}_{INPUT}": compose.add_prefix(onnx.load_from_string(part), f"{name}_")
        for name, part in parts.items()
    }
    nodes = []
    for node in graph.node:
        nodes.append(node)
        if part := models.get(node.output[0]):
            nodes += part.graph.node
    weights = [tensor for part in models.values() for tensor in part.graph.initializer]
    joined = helper.make_model(
        helper.make_graph(
            nodes, graph.name, graph.input, graph.output, [*graph.initializer, *weights]
        ),
        opset_imports=[helper.make_opsetid(*opset) for opset in OPSETS.items()],
        ir_version=max(part.ir_version for part in models.values()),
    ).SerializeToString()
    gap = np.abs(run_onnx(joined, rows)[:, 0] - np.asarray(expected)).max()
    if not gap <= TOLERANCE:
        raise ExportError(f"the joined {graph.name} model is off by up to {gap:.3g}")
    return joined
