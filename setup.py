"""Compiles every Cython file of the package; all other metadata is in pyproject.toml."""

import os
import warnings
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from tqdm import tqdm

PACKAGE = Path("stream_app")
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    # A scorer is pickled as its bundle's path, so this code would only slow the build.
    "auto_pickle": False,
}
# The last two make Arm compute what x86-64 does.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fsigned-char"]
# Cython's support code is compiled once, into this module. A copy in every module would take
# three times as long to build.
SHARED = "stream_app._cython_support"


def in_parallel(label: str, pool: Executor, work: Callable, modules: list[Extension]) -> list:
    """Shows a line of progress, unless there is so little to do that it is over at once."""
    line = "{desc} {n} of {total} modules [{elapsed}]"
    with pool:
        return list(tqdm(pool.map(work, modules), label, len(modules), delay=3, bar_format=line))


def extensions() -> list[Extension]:
    # A header reaches other folders through .pxd files, so every module depends on all of them.
    headers = [str(header) for header in sorted(PACKAGE.rglob("*.h"))]
    modules = [Extension(SHARED, [], extra_compile_args=[*FLAGS, "-O2"])] + [
        Extension(
            ".".join(source.with_suffix("").parts),
            [str(source)],
            include_dirs=["."],
            depends=headers,
            extra_compile_args=FLAGS,
        )
        for source in sorted(PACKAGE.rglob("*.pyx"))
    ]
    translate = partial(
        cythonize,
        build_dir="build/cython",
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED,
        quiet=True,
    )
    translated = in_parallel("Translated", ProcessPoolExecutor(), translate, modules)
    return [module for (module,) in translated]


class ParallelBuild(build_ext):
    def build_extensions(self) -> None:
        pool = ThreadPoolExecutor(os.cpu_count())
        in_parallel("Compiled", pool, self.build_extension, self.extensions)


# The pool's processes import this file.
if __name__ == "__main__":
    # setuptools' advice on folder names, in a banner that reads like an error.
    warnings.filterwarnings("ignore", "Editable installation")
    # pip compiles an editable install from scratch each time. The Makefile turns that off and
    # runs `build_ext --inplace`, which compiles only what changed.
    setup(
        ext_modules=[] if os.environ.get("READGATE_SKIP_EXTENSIONS") else extensions(),
        cmdclass={"build_ext": ParallelBuild},
    )
