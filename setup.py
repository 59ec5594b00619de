"""Compiles every Cython file of the package; all other metadata is in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGE = Path("stream_app")
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
}


def extensions() -> list[Extension]:
    # A header reaches other folders through .pxd files, so every module depends on all of them.
    headers = [str(header) for header in sorted(PACKAGE.rglob("*.h"))]
    modules = [
        Extension(
            ".".join(source.with_suffix("").parts),
            [str(source)],
            include_dirs=["."],
            depends=headers,
            extra_compile_args=["-O3", "-g0"],
        )
        for source in sorted(PACKAGE.rglob("*.pyx"))
    ]
    return cythonize(modules, build_dir="build/cython", compiler_directives=DIRECTIVES)


# pip compiles an editable install from scratch each time. The Makefile turns that off and runs
# `build_ext --inplace`, which compiles only what changed.
setup(
    ext_modules=[] if os.environ.get("READGATE_SKIP_EXTENSIONS") else extensions(),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
