"""Records NumPy arithmetic as ONNX nodes, so that a formula is written only once."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, compose, helper, numpy_helper

# A NumPy or SciPy function, and the operator that takes the same arguments.
OPERATORS = {
    "add": "Add",
    "clip": "Clip",
    "divide": "Div",
    "expit": "Sigmoid",
    "greater_equal": "GreaterOrEqual",
    "matmul": "MatMul",
    "maximum": "Max",
    "minimum": "Min",
    "multiply": "Mul",
    "sqrt": "Sqrt",
    "subtract": "Sub",
    "tanh": "Tanh",
    "where": "Where",
}


@dataclass
class Trace:
    prefix: str = "step"
    nodes: list[NodeProto] = field(default_factory=list)
    constants: list[TensorProto] = field(default_factory=list)

    def new_name(self) -> str:
        return f"{self.prefix}_{len(self.nodes) + len(self.constants)}"

    def constant(self, value: Any, dtype: type = np.float32) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value, dtype), self.new_name()))
        return self.constants[-1].name

    def node(self, operator: str, inputs: list[str], **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [self.new_name()], **attributes))
        return self.nodes[-1].output[0]

    def include(self, model: ModelProto, its_input: str, source: str) -> str:
        """Adds a whole model that reads `source`, and returns the prefix of its names."""
        prefix = f"{self.new_name()}_"
        graph = compose.add_prefix(model, prefix).graph
        self.nodes += [helper.make_node("Identity", [source], [prefix + its_input]), *graph.node]
        self.constants += graph.initializer
        return prefix


@dataclass(eq=False)
class Traced(NDArrayOperatorsMixin):
    """Stands in for an array in a formula. `sample` is its value on the rows that check an export.

    In the graph every value is a table, so a sample with one axis is one column there.
    """

    trace: Trace
    name: str
    sample: NDArray[Any]

    def __getitem__(self, key: tuple[slice, int | slice]) -> "Traced":
        """Only columns can be chosen."""
        columns = np.atleast_1d(np.arange(self.sample.shape[1])[key[1]])
        bounds = columns[:1], columns[-1:] + 1, [1]
        name = self.trace.node(
            "Slice", [self.name, *(self.trace.constant(bound, np.int64) for bound in bounds)]
        )
        return Traced(self.trace, name, self.sample[key])

    def __array_ufunc__(self, function: np.ufunc, method: str, *arguments: Any) -> "Traced":
        return self._apply(function, arguments)

    def __array_function__(
        self, function: Callable[..., Any], types: Any, arguments: Any, keywords: Any
    ) -> "Traced":
        return self._apply(function, arguments)

    def _apply(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> "Traced":
        operator, inputs = OPERATORS[function.__name__], arguments
        # onnxruntime fuses a product, its bias and Relu, but not Max, and no bias without an axis.
        if operator == "Max" and np.isscalar(arguments[1]) and arguments[1] == 0:
            operator, inputs = "Relu", arguments[:1]

        def name_of(argument: Any) -> str:
            if isinstance(argument, Traced):
                return argument.name
            if operator == "MatMul":
                return self.trace.constant(argument.reshape(len(argument), -1))
            return self.trace.constant(np.atleast_1d(argument) if operator == "Add" else argument)

        sample = function(*(getattr(argument, "sample", argument) for argument in arguments))
        return Traced(self.trace, self.trace.node(operator, [*map(name_of, inputs)]), sample)
