"""The headers use SSE2 on x86-64. What other processors run in its place gives the same results."""

import os
import shlex
import subprocess
from pathlib import Path

SOURCE = Path(__file__).with_name("vectors.c")


def results(program, *flags):
    compiler = shlex.split(os.environ.get("CC", "cc"))
    subprocess.run([*compiler, *flags, "-I", SOURCE.parents[2], SOURCE, "-o", program], check=True)
    return subprocess.check_output([program], text=True).splitlines()


def test_the_portable_path_agrees_with_the_processors_own(tmp_path):
    own = results(tmp_path / "own")
    assert len(set(own)) > 1000
    assert results(tmp_path / "portable", "-U__SSE2__") == own
