"""A digest of a module and of all the project's code that it imports.

Import graph libraries do not read Cython, where most of the feature code is.
"""

import ast
import glob
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[2]

_CODE = (".py", ".pyx", ".pxd", ".h")
_IMPORT = re.compile(
    r"^ *(?:from +(?P<package>[\w.]+) +c?import +(?P<names>\([^)]*\)|.*)"
    r"|c?import +(?P<whole>[\w.]+))",
    re.MULTILINE,
)
# A table, word list or header counts if a module names it, from its own folder or from the root.
_NAMED_FILE = re.compile(r"""["']((?:\w+/)*[\w-]+\.\w+)["']""")


def code_key(module: str, root: Path = ROOT) -> str:
    digest = hashlib.sha256()
    for path in sorted(code_files(module, root)):
        content = path.read_bytes()
        # A Python module's comments and layout cannot change what it trains.
        digest.update(ast.dump(ast.parse(content)).encode() if path.suffix == ".py" else content)
    return digest.hexdigest()


def code_files(module: str, root: Path = ROOT) -> set[Path]:
    needed: set[Path] = set()
    waiting = _files(root.joinpath(*module.split(".")))
    while waiting:
        if (path := waiting.pop()) not in needed:
            needed.add(path)
            if path.suffix in _CODE:
                waiting += _needed_by(path, root)
    return needed


def _needed_by(path: Path, root: Path) -> Iterator[Path]:
    source = path.read_text(encoding="utf-8")
    for name in _NAMED_FILE.findall(source):
        yield from filter(Path.is_file, (path.parent / name, root / name))
    for line in _IMPORT.finditer(source):
        dotted = line["package"] or line["whole"]
        dots = len(dotted) - len(dotted.lstrip("."))
        stem = (path.parents[dots - 1] if dots else root).joinpath(*dotted[dots:].split("."))
        for name in (line["names"] or "").split(","):
            # `from package import name` takes a module, or else a name in the package.
            word = re.search(r"[\w*]+", name)
            if word or line["whole"]:
                yield from (word and _files(stem / word[0])) or _files(stem)


def _files(stem: Path) -> list[Path]:
    sources = [stem / "__init__.py", *(stem.with_name(stem.name + suffix) for suffix in _CODE)]
    # An installed wheel has a compiled module without its source.
    return [*filter(Path.is_file, sources)] or sorted(
        stem.parent.glob(f"{glob.escape(stem.name)}.*.so")
    )
