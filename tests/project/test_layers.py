"""The layers of pyproject.toml, for the imports that import-linter cannot see."""

import re

from tests.project.checkout import PYPROJECT, ROOT

_LAYERS = PYPROJECT["tool"]["importlinter"]["contracts"][0]["layers"]
_DEPTHS = {name: depth for depth, layer in enumerate(_LAYERS) for name in layer.split(" | ")}
_IMPORT = re.compile(r"^ *(?:from|c?import) ((?:stream_app|model_export)[\w.]*)", re.MULTILINE)


def upward_imports(layer, source):
    allowed = {f"stream_app.{name}" for name in _DEPTHS if _DEPTHS[name] > _DEPTHS[layer]}
    allowed.add(f"stream_app.{layer}")
    return [
        name for name in _IMPORT.findall(source) if ".".join(name.split(".")[:2]) not in allowed
    ]


def test_an_upward_import_is_found():
    source = (
        "from stream_app.errors import ReadgateError\n"
        "from stream_app.features.tally cimport add\n"
        "from stream_app import Scorer\n"
        "import model_export.folds\n"
    )
    found = upward_imports("analysis", source)
    assert found == ["stream_app.features.tally", "stream_app", "model_export.folds"]


def test_layers_with_compiled_code_import_only_downward():
    package = ROOT / "stream_app"
    layers = {path.relative_to(package).parts[0] for path in package.rglob("*.pyx")}
    assert layers
    for layer in layers:
        for path in (package / layer).rglob("*"):
            if path.suffix in (".py", ".pyx", ".pxd"):
                assert not upward_imports(layer, path.read_text(encoding="utf-8")), path
