"""The check of the commands that fit models."""

import importlib.util

from stream_app.errors import ReadgateError

_LIBRARIES = {"train": ("sklearn", "skl2onnx", "wordfreq"), "rebuild": ("jax", "optax")}


def require_training_extra(command: str, extra: str = "train") -> None:
    if not all(map(importlib.util.find_spec, _LIBRARIES[extra])):
        name = "training" if extra == "train" else extra
        raise ReadgateError(
            f"{command} needs the {name} extra: in a checkout, run pip install '.[{extra}]'"
        )
