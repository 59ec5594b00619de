"""Finds KenLM's estimator. Run as a module, it builds one from KenLM's source distribution."""

import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from stream_app.cache import cache_folder
from stream_app.errors import ReadgateError

_VERSION = "0.3.0"
_SHA256 = "c4628bb9fb63c8a6f9240035b8b037385cfc404cb72e933cf48878291edac1e8"


def find_lmplz() -> Path:
    program = shutil.which("lmplz") or shutil.which("lmplz", path=cache_folder())
    if program is None:
        raise ReadgateError(
            "estimating a language model needs KenLM's lmplz; put it on PATH, or build it with "
            "`python -m model_export.language.lmplz` (needs CMake and Boost)"
        )
    return Path(program)


def build_lmplz() -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        download = ["download", "--no-deps", "--no-binary", "kenlm", f"kenlm=={_VERSION}"]
        subprocess.run([sys.executable, "-m", "pip", *download, "-d", scratch], check=True)
        archive = Path(scratch, f"kenlm-{_VERSION}.tar.gz")
        if hashlib.sha256(archive.read_bytes()).hexdigest() != _SHA256:
            raise ReadgateError(f"{archive.name} does not have the expected checksum")
        with tarfile.open(archive) as sources:
            sources.extractall(scratch, filter="data")
        source, build = Path(scratch, f"kenlm-{_VERSION}"), Path(scratch, "build")
        subprocess.run(["cmake", "-S", source, "-B", build], check=True)
        jobs = f"-j{os.cpu_count() or 1}"
        subprocess.run(["cmake", "--build", build, "--target", "lmplz", jobs], check=True)
        cache_folder().mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(build / "bin" / "lmplz", cache_folder()))


if __name__ == "__main__":
    print(build_lmplz())
