"""The headers use SSE2 and AVX2 on x86-64. What other processors run gives the same results."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def results(source, program, *flags):
    command = [*shlex.split(os.environ.get("CC", "cc")), *flags, "-I", HERE.parents[1]]
    subprocess.run([*command, HERE / source, "-o", program], check=True)
    return subprocess.check_output([program], text=True).splitlines()


@pytest.mark.parametrize(
    ("source", "flags", "as_portable"),
    [("vectors.c", [], "-U__SSE2__"), ("kernels.c", ["-O3", "-ffp-contract=off"], "-DPORTABLE")],
    ids=["sse2", "avx2"],
)
def test_the_portable_path_agrees_with_the_processors_own(tmp_path, source, flags, as_portable):
    native = results(source, tmp_path / "native", *flags)
    assert len(set(native)) > 1000
    assert results(source, tmp_path / "portable", *flags, as_portable) == native
