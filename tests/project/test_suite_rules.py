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


@pytest.mark.parametrize(
    ("ci", "summary"), [("", "1 passed, 3 skipped"), ("true", "1 failed, 1 passed, 2 errors")]
)
def test_variables_are_cleared_and_a_skip_fails_in_ci(tmp_path, ci, summary):
    shutil.copy(ROOT / "tests" / "conftest.py", tmp_path)
    (tmp_path / "test_some.py").write_text(_TESTS)
    (tmp_path / "test_whole.py").write_text("import pytest\npytest.importorskip('not_there')")
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "--continue-on-collection-errors"],
        cwd=tmp_path,
        env=os.environ | {"CI": ci, "READGATE_THRESHOLD": "5"},
        capture_output=True,
        text=True,
    )
    assert summary in result.stdout
