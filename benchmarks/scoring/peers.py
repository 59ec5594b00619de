"""Runs the other filters in an environment of their own, since their pins differ from ours."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import orjson

from benchmarks.scoring import corpus
from benchmarks.scoring.command import Bench
from benchmarks.scoring.training import Rows

NAMES = {
    "datatrove": "datatrove: Gopher, C4, FineWeb",
    "kenlm": "One KenLM perplexity",
    "fasttext": "fastText bigrams",
}
_HERE = Path(__file__).parent


def run_peers(bench: Bench, labelled: Rows, kenlm_model: Path, environment: Path) -> dict[str, Any]:
    """By peer: `seconds` for each repeat, and `predictions` for the measured rows."""
    job = {
        "folder": str(bench.folder),
        "corpus": str(corpus.write(bench.folder / "peers.jsonl", bench.texts)),
        "repeats": bench.repeats,
        "kenlm_model": str(kenlm_model),
        "labelled": labelled,
    }
    job_path = bench.folder / "job.json"
    job_path.write_bytes(orjson.dumps(job))
    command = [_python(environment), _HERE / "peer_filters.py", job_path]
    return orjson.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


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
