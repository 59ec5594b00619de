"""Runs outside.py in an environment of its own, and remembers its answers."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import click
import orjson

from stream_app.cache import cache_folder

# spaCy's models are not on PyPI, and conda-forge has them.
_FROM_CONDA = ("python=3.12", "pip", "click", "spacy=3.8", "spacy-model-en_core_web_sm=3.8")
_FROM_PYPI = ("trafilatura==2.4.*", "lxml_html_clean", "datatrove==0.10.1", "regex", "orjson")
_SCRIPT = Path(__file__).with_name("outside.py")


class Outside:
    def __init__(self, environment: Path) -> None:
        self._python = environment / "bin" / "python"
        if not self._python.exists():
            _install(environment)
        code = _SCRIPT.read_bytes() + orjson.dumps([_FROM_CONDA, _FROM_PYPI])
        self._file = cache_folder() / f"extraction-{hashlib.sha256(code).hexdigest()[:12]}.json"
        self._known = orjson.loads(self._file.read_bytes()) if self._file.exists() else {}

    def run(self, task: str, texts: list[str]) -> list[Any]:
        keys = [hashlib.sha256(orjson.dumps([task, text])).hexdigest() for text in texts]
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in self._known}
        if new:
            print(f"Running {task} on {len(new):,} texts.", file=sys.stderr)
            job = orjson.dumps({"task": task, "texts": list(new.values())})
            answers = orjson.loads(subprocess.check_output([self._python, _SCRIPT], input=job))
            self._known |= zip(new, answers, strict=True)
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.write_bytes(orjson.dumps(self._known))
        return [self._known[key] for key in keys]


def _install(environment: Path) -> None:
    if not shutil.which("micromamba"):
        raise click.ClickException(
            "install micromamba, or give --environment one that has "
            + ", ".join([*_FROM_CONDA[3:], *_FROM_PYPI])
        )
    print(f"Installing the extractor into {environment}, once.", file=sys.stderr)
    create = ["micromamba", "create", "-qy", "-c", "conda-forge", "-p", str(environment.resolve())]
    subprocess.run([*create, *_FROM_CONDA], stdout=sys.stderr, check=True)
    install = [str(environment / "bin" / "python"), "-m", "pip", "install", "--quiet", *_FROM_PYPI]
    subprocess.run(install, stdout=sys.stderr, check=True)
