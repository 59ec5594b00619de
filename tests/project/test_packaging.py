"""What an installed readgate needs, which a checkout with every extra would hide."""

import re
import subprocess
import sys
from importlib import metadata
from itertools import chain

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.project.checkout import PYPROJECT, ROOT

_PROJECT = PYPROJECT["project"]
_CODE = (".py", ".pyc", ".pyx", ".pxd", ".h", ".so")

_WITHOUT_MODULES = """
import sys

sys.modules.update(dict.fromkeys(sys.argv[1].split(), None))

from stream_app.cli.main import COMMANDS, main

for name in COMMANDS:
    main([name, "--help"], standalone_mode=False)
main(["demo", "--explain", "--salvage", "--coherence"])
"""


def plain_install():
    """The distributions that come without any extra."""
    found, waiting = set(), [(line, "") for line in _PROJECT["dependencies"]]
    while waiting:
        line, extra = waiting.pop()
        wanted = Requirement(line)
        if not wanted.marker or wanted.marker.evaluate({"extra": extra}):
            for chosen in ("", *wanted.extras):
                if (key := (canonicalize_name(wanted.name), chosen)) not in found:
                    found.add(key)
                    waiting += [(line, chosen) for line in metadata.requires(wanted.name) or ()]
    return {"readgate", *(name for name, _ in found)}


@pytest.mark.slow
def test_the_commands_load_and_the_demo_runs_without_extras():
    installed = plain_install()
    absent = {
        module
        for module, distributions in metadata.packages_distributions().items()
        if installed.isdisjoint(map(canonicalize_name, distributions))
    }
    assert {"pyarrow", "scipy", "sklearn"} <= absent
    command = [sys.executable, "-c", _WITHOUT_MODULES, " ".join(absent - sys.stdlib_module_names)]
    result = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=600)
    assert result.returncode == 0, result.stderr


def test_every_data_file_is_packaged():
    folders = {"readgate": "stream_app/alias/readgate"}
    data, packaged = set(), set()
    for package, patterns in PYPROJECT["tool"]["setuptools"]["package-data"].items():
        folder = ROOT / folders.get(package, package)
        packaged |= {path for pattern in patterns for path in folder.glob(pattern)}
        data |= {path for path in folder.rglob("[!.]*") if path.is_file()}
    assert {path for path in data if path.suffix not in _CODE} == packaged


def test_every_compiled_module_has_a_stub():
    modules = [*(ROOT / "stream_app").rglob("*.pyx")]
    assert modules
    assert [path for path in modules if not path.with_suffix(".pyi").is_file()] == []


def test_every_requirement_has_a_pin_within_its_range():
    constraints = (ROOT / "constraints.txt").read_text(encoding="utf-8")
    pins = re.findall(r"^([\w.-]+)==(\S+)", constraints, re.MULTILINE)
    assert len(pins) == len(constraints.splitlines())
    for line in chain(
        _PROJECT["dependencies"],
        PYPROJECT["build-system"]["requires"],
        *_PROJECT["optional-dependencies"].values(),
        *PYPROJECT["dependency-groups"].values(),
    ):
        wanted = Requirement(line)
        if wanted.name != "readgate":
            versions = [version for name, version in pins if name == canonicalize_name(wanted.name)]
            assert versions, f"{line} has no pin: run `make pins`"
            assert all(version in wanted.specifier for version in versions), line
