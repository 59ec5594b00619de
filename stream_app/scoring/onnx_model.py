"""An ONNX model with one float32 matrix in and one out."""

import numpy as np
import onnxruntime

from stream_app.errors import BundleError, OutOfMemory, ReadgateError
from stream_app.features.group import Matrix

_ERRORS_ONLY = 4
# onnxruntime tells of a failed allocation only in its message.
_NO_MEMORY = ("bad_alloc", "Failed to allocate", "Cannot allocate memory")


def _failure(what: str, error: Exception) -> ReadgateError:
    if isinstance(error, MemoryError) or any(sign in str(error) for sign in _NO_MEMORY):
        return OutOfMemory("ran out of memory in an ONNX model; give the process more")
    return BundleError(f"{what}: {error}")


class OnnxModel:
    def __init__(self, content: bytes) -> None:
        options = onnxruntime.SessionOptions()
        # Callers bring their own threads; a pool would only spin between calls.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _ERRORS_ONLY
        try:
            self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
            (source,), (result,) = self._session.get_inputs(), self._session.get_outputs()
            rows, self.inputs = source.shape
        except Exception as error:  # onnxruntime's errors share no base class
            raise _failure("the bundle holds an unusable ONNX model", error) from error
        if isinstance(rows, int) or {source.type, result.type} != {"tensor(float)"}:
            raise BundleError("an ONNX model must take and give any number of float32 rows")
        self._input, self._outputs = source.name, [result.name]

    def __call__(self, rows: Matrix) -> Matrix:
        feed = {self._input: np.ascontiguousarray(rows, dtype=np.float32)}
        try:
            result = self._session.run(self._outputs, feed)[0]
        except Exception as error:
            raise _failure("one of the bundle's ONNX models failed", error) from error
        if np.isnan(result).any():
            raise BundleError("one of the bundle's ONNX models gave NaN")
        return result
