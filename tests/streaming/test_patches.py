"""aiokafka's private parts change between its releases, so one module holds all that needs them."""

import ast

from tests.streaming.harness import ROOT

# Named tuples have these.
PUBLIC = {"_replace", "_asdict", "_fields"}


def reaches_into_others(path):
    return any(
        isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not (node.attr.endswith("__") or node.attr in PUBLIC)
        and ast.unparse(node) not in (f"self.{node.attr}", "os._exit")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    )


def test_only_the_patches_use_private_attributes():
    paths = (ROOT / "stream_app/streaming").rglob("*.py")
    assert [path.name for path in paths if reaches_into_others(path)] == ["patches.py"]
