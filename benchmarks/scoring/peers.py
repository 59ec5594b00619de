"""Runs the other filters in an environment of their own, since their pins differ from ours."""

import contextlib
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import orjson

from benchmarks.scoring.command import CommandError

DATATROVE, KENLM, FASTTEXT = "datatrove", "One KenLM perplexity", "fastText"
TRAFILATURA, RESILIPARSE = "trafilatura", "Resiliparse"
_HERE = Path(__file__).parent

Ask = Callable[..., Any]  # calls a method of peer_filters.Peers, by name


@contextlib.contextmanager
def started(environment: Path, kenlm_model: Path, fasttext_model: Path) -> Iterator[Ask]:
    command = [_python(environment), _HERE / "peer_filters.py", kenlm_model, fasttext_model]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def ask(*request: Any) -> Any:
            process.stdin.write(orjson.dumps(request, default=str) + b"\n")
            process.stdin.flush()
            if not (answer := process.stdout.readline()):
                raise CommandError(f"the peers stopped at {request[0]!r}; their error is above")
            return orjson.loads(answer)

        yield ask


def _python(environment: Path) -> Path:
    python, requirements = environment / "bin" / "python", _HERE / "peer-requirements.txt"
    installed = environment / requirements.name
    if not installed.exists() or installed.read_bytes() != requirements.read_bytes():
        print(f"Installing the peers into {environment}, once.", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        install = [python, "-m", "pip", "install", "--quiet", "-r", requirements]
        subprocess.run(install, stdout=sys.stderr, check=True)
        installed.write_bytes(requirements.read_bytes())
    return python
