"""tests/conftest.py, tried on a suite of its own."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.project.checkout import ROOT

_TESTS = """
import os
import pytest

def test_skipped():
    pytest.skip("no Java")

@pytest.mark.skipif(True, reason="no browser")
def test_marked():
    pass

def test_settings():
    assert "READGATE_THRESHOLD" not in os.environ
"""

_WITH_A_BROKER = """
import pytest

@pytest.fixture
def kafka():
    raise AssertionError("a broker was started")

@pytest.fixture
def site(kafka):
    pass

def test_through_another_fixture(site):
    pass

def test_plain():
    pass
"""


def run_suite(folder, files, *arguments, ci=""):
    shutil.copy(ROOT / "tests" / "conftest.py", folder)
    for name, source in files.items():
        (folder / name).write_text(source)
    return subprocess.run(
        [sys.executable, "-m", "pytest", "--continue-on-collection-errors", *arguments],
        cwd=folder,
        env=os.environ
        | {"PYTHONPATH": str(ROOT)}
        | {"CI": ci, "READGATE_THRESHOLD": "5", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    ).stdout


@pytest.mark.parametrize(
    ("ci", "arguments", "summary"),
    [
        ("", [], "1 passed, 3 skipped"),
        ("true", [], "1 failed, 1 passed, 2 errors"),
        ("", ["--no-skips"], "1 failed, 1 passed, 2 errors"),
    ],
)
def test_variables_are_cleared_and_a_skip_fails_in_ci(tmp_path, ci, arguments, summary):
    files = {"test_some.py": _TESTS, "test_whole.py": "import pytest\npytest.importorskip('gone')"}
    assert summary in run_suite(tmp_path, files, *arguments, ci=ci)


def test_a_test_that_uses_a_broker_is_slow(tmp_path):
    output = run_suite(tmp_path, {"test_some.py": _WITH_A_BROKER}, "-m", "not slow")
    assert "1 passed, 1 deselected" in output
