"""Runs other tools in an environment of their own, since their pins differ from ours."""

import atexit
import hashlib
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import orjson

from stream_app.cache import cache_folder

_SCRIPT = Path(__file__).with_name("tools.py")
_REQUIREMENTS = _SCRIPT.with_name("requirements.txt")
# spaCy's models are not on PyPI, and conda-forge has them.
_EXTRACTOR = ("python=3.12", "click", "spacy=3.8", "spacy-model-en_core_web_sm=3.8")


class Peers:
    def __init__(self, python: Path) -> None:
        self._process = subprocess.Popen(
            [python, _SCRIPT], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        atexit.register(self._process.communicate)

    def ask(self, *request: Any) -> Any:
        """A request is the name of a task in tools.py, and its arguments."""
        self._process.stdin.write(orjson.dumps(request, default=str) + b"\n")
        self._process.stdin.flush()
        if not (answer := self._process.stdout.readline()):
            raise click.ClickException(f"the peers stopped at {request[0]}; their error is above")
        return orjson.loads(answer)

    def apply(self, tool: str, texts: Sequence[Any]) -> list[Any]:
        """The answers take minutes, so they stay in the cache."""
        version = _digest([_SCRIPT.read_text("utf-8"), _REQUIREMENTS.read_text(), _EXTRACTOR])
        file = cache_folder() / "peers" / f"{tool}-{version}.json"
        known = orjson.loads(file.read_bytes()) if file.exists() else {}
        keys = list(map(_digest, texts))
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            click.echo(f"Running {tool} on {len(new):,} texts.", err=True)
            known |= zip(new, self.ask("apply", [tool], list(new.values())), strict=True)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(orjson.dumps(known))
        return [known[key] for key in keys]


def filters(environment: Path = Path(".venv-peers")) -> Peers:
    python, installed = environment / "bin" / "python", environment / _REQUIREMENTS.name
    if not installed.exists() or installed.read_bytes() != _REQUIREMENTS.read_bytes():
        _install(sys.executable, "-m", "venv", environment)
        _install(python, "-m", "pip", "install", "--quiet", "-r", _REQUIREMENTS)
        shutil.copy(_REQUIREMENTS, installed)
    return Peers(python)


def extractor(environment: Path = Path(".venv-extractor")) -> Peers:
    if not environment.exists():
        if not shutil.which("micromamba"):
            raise click.ClickException("spaCy's model comes from conda-forge: install micromamba")
        prefix = environment.resolve()
        _install("micromamba", "create", "-qy", "-c", "conda-forge", "-p", prefix, *_EXTRACTOR)
    return Peers(environment / "bin" / "python")


def _install(*command: str | Path) -> None:
    print("Installing, once:", *command, file=sys.stderr)
    subprocess.run(command, stdout=sys.stderr, check=True)


def _digest(value: Any) -> str:
    return hashlib.sha256(orjson.dumps(value)).hexdigest()[:24]
