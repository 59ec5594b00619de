"""The check of the commands that fit models."""

import importlib.util

from stream_app.errors import ReadgateError


def require_training_extra(command: str) -> None:
    if not all(map(importlib.util.find_spec, ("sklearn", "skl2onnx"))):
        raise ReadgateError(
            f"{command} needs the training extra: in a checkout, run pip install '.[train]'"
        )
