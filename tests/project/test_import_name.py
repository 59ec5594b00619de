"""`readgate` offers what `stream_app` does."""

import importlib
import pkgutil

import pytest
import readgate

import stream_app.integrations

_MODULES = {module.name for module in pkgutil.iter_modules(stream_app.integrations.__path__)}
# `column` is the adapters' shared code, and is not public.
_ADAPTERS = sorted(_MODULES - {"column"})


def test_the_public_names_are_the_same_objects():
    assert readgate.__all__ == stream_app.__all__
    for name in stream_app.__all__:
        assert getattr(readgate, name) is getattr(stream_app, name)


@pytest.mark.parametrize("adapter", _ADAPTERS)
def test_each_adapter_is_offered(adapter):
    offered = importlib.import_module(f"readgate.integrations.{adapter}")
    original = importlib.import_module(f"stream_app.integrations.{adapter}")
    assert offered.__all__
    for name in offered.__all__:
        assert getattr(offered, name) is getattr(original, name)
