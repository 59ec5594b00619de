"""The scoring benchmark: `python -m benchmarks.scoring --help`."""

import contextlib
import os
import platform
import re
import shutil
import tempfile
from pathlib import Path

import click

from benchmarks import inputs
from benchmarks.inputs import EXTRACTED, HTML
from benchmarks.scoring import results
from benchmarks.scoring.comparisons import PARTS, resized
from benchmarks.scoring.filters import Filters
from benchmarks.scoring.footprint import footprint
from benchmarks.scoring.plot import plot
from benchmarks.scoring.turns import one_core, race
from benchmarks.tables import FOLDER, page_option, show
from stream_app.cache import cache_folder
from stream_app.scoring.bundle import Bundle

_PARTS = (*PARTS, "footprint")


@click.command(context_settings={"show_default": True})
@click.argument("files", nargs=-1)
@click.option("--data", type=FOLDER, help="In place of FILES. It adds HTML, packs and accuracy.")
@page_option
@click.option("--part", "parts", type=click.Choice(_PARTS), multiple=True, default=_PARTS)
@click.option("--rounds", type=click.IntRange(min=1), default=5)
@click.option("--prepare", is_flag=True, help="First train and measure the peers again.")
def main(
    files: tuple, data: Path | None, pages: list[Path], parts: tuple, rounds: int, prepare: bool
) -> None:
    """Measure scoring on FILES, or on Python's language reference, and print Markdown tables."""

    def compare(part: str) -> dict[str, str]:
        pairs = [pair for pair in PARTS[part] if all(documents.get(each.input) for each in pair)]
        filters = Filters({entry.filter for pair in pairs for entry in pair}, documents, data)
        pairs = [pair for pair in pairs if all(entry.filter in filters for entry in pair)]
        rates = race([entry for pair in pairs for entry in pair], documents, filters, rounds, path)
        tables = {part: results.ratios_table(pairs, rates)} if pairs else {}
        if part == "peers":
            judged = [entry for entry in rates if data and entry.input in (EXTRACTED, HTML)]
            accuracy = {entry: filters.accuracy(entry, gold) for entry in judged}
            tables["rates"] = results.rates_table(rates, accuracy)
            tables |= {"sizing": results.sizing_table(rates), "machine": _machine(rounds)}
            if accuracy:
                plot(rates, accuracy, pages[0].with_name("images") if pages else Path("build"))
        return tables

    documents, gold = inputs.load(data, files)
    documents |= resized(documents)
    if prepare:
        shutil.rmtree(cache_folder() / "peers", ignore_errors=True)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "documents.jsonl")
        for part in parts:
            with contextlib.nullcontext() if part in ("threads", "footprint") else one_core():
                is_race = part in PARTS
                tables = compare(part) if is_race else {part: footprint(documents, rounds, path)}
            show(tables, pages)


def _machine(rounds: int) -> str:
    info = Path("/proc/cpuinfo")
    name = info.exists() and re.search(r"model name\s*: (.+)", info.read_text())
    return (
        f"Measured in {rounds} rounds on {os.cpu_count()} cores of "
        f"{name[1] if name else platform.machine()}, with Python {platform.python_version()} "
        f"and model {Bundle.open().manifest.version}."
    )


if __name__ == "__main__":
    main()
