"""The scoring benchmark: `python -m benchmarks.scoring --help`."""

import contextlib
import os
import platform
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.scoring import accuracy, corpus, footprint, inputs, peers, scaling, turns
from benchmarks.scoring.command import Bench, CommandError
from benchmarks.scoring.comparison import compare
from benchmarks.scoring.stages import stages
from model_export.evaluation.pages import fill
from stream_app.analysis.ngrams.kenlm_engine import arpa_file
from stream_app.cache import cache_folder
from stream_app.errors import ReadgateError
from stream_app.scoring.bundle import NGRAMS, Bundle

# Each of these gives the table of its name.
TABLES = {
    "languages": scaling.languages,
    "threads": scaling.threads,
    "memory": footprint.memory,
    "start-up": footprint.start_up,
    "largest": footprint.largest,
    "stages": stages,
    "sizes": scaling.sizes,
}
PARTS = ("peers", *TABLES)
_ON_ONE_CORE = ("peers", "languages", "stages", "sizes")


@click.command(context_settings={"show_default": True})
@click.argument("files", nargs=-1)
@click.option("--where", metavar="FIELD=PATTERN", help="Keep some rows, as in 'source=c4-*'.")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The data folder, in place of FILES. It adds HTML, other languages and accuracy.",
)
@click.option(
    "--page",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Write the tables into this page, and the plots into the folder `images` beside it.",
)
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, default=PARTS)
@click.option("--rounds", "--repeats", "rounds", type=click.IntRange(min=1), default=5)
@click.option(
    "--prepare", is_flag=True, help="Time nothing, but train and measure the peers again."
)
@click.option("--peers-env", type=click.Path(path_type=Path), default=".venv-peers")
def main(
    files: tuple[str, ...],
    where: str | None,
    data: Path | None,
    page: Path | None,
    parts: tuple[str, ...],
    rounds: int,
    prepare: bool,
    peers_env: Path,
) -> None:
    """Measure scoring on FILES, or on Python's language reference, and print Markdown tables."""
    if data and files:
        raise click.UsageError("Give either --data or FILES.")
    documents = inputs.load(data) if data else inputs.Inputs(corpus.load(files, where))
    if not corpus.megabytes(documents.extracted):
        raise click.UsageError("No document has text and matches --where.")
    if prepare:
        shutil.rmtree(_peers_cache(data), ignore_errors=True)
        with _peers(documents, data, peers_env):
            return
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(documents, rounds, Path(folder))
        for part in parts:
            with turns.one_core() if part in _ON_ONE_CORE else contextlib.nullcontext():
                if part == "peers":
                    images = page.parent / "images" if page else Path("build")
                    with _peers(documents, data, peers_env) as (ask, known):
                        tables = compare(bench, ask, known, images)
                    _show({"machine": _machine(rounds)} | tables, page)
                elif part != "languages" or data:
                    _show({part: TABLES[part](bench)}, page)


def _peers_cache(data: Path | None) -> Path:
    return cache_folder() / ("peers" if data else "peers-without-labels")


@contextlib.contextmanager
def _peers(
    documents: inputs.Inputs, data: Path | None, environment: Path
) -> Iterator[tuple[peers.Ask, dict[str, float]]]:
    bundle, cache = Bundle.open(), _peers_cache(data)
    base = arpa_file(bundle.path(NGRAMS), bundle.checksum(NGRAMS), bundle.lexicon.words, "base")
    with peers.started(environment, base, cache / "fasttext.bin") as ask:
        yield ask, accuracy.of_peers(ask, documents, data, cache / "accuracy.json")


def _show(tables: dict[str, str], page: Path | None) -> None:
    for table in tables.values():
        click.echo(f"{table}\n")
    if page:
        page.write_text(fill(page.read_text(encoding="utf-8"), tables), encoding="utf-8")


def _machine(rounds: int) -> str:
    info = Path("/proc/cpuinfo")
    name = info.exists() and re.search(r"model name\s*: (.+)", info.read_text())
    return (
        f"Measured in {rounds} rounds on {os.cpu_count()} cores of "
        f"{name[1] if name else platform.machine()}, with Python {platform.python_version()} "
        f"and model {Bundle.open().manifest.version}."
    )


if __name__ == "__main__":
    try:
        main()
    except (CommandError, ReadgateError) as error:
        raise SystemExit(f"Error: {error}") from error
