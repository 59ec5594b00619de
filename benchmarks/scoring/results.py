"""A race's rates as tables."""

import math
from statistics import median

from benchmarks.inputs import HTML
from benchmarks.scoring.comparisons import SIZED
from benchmarks.scoring.turns import Entry, Rates, times_as_fast
from benchmarks.tables import BILLION_A_DAY, figure, spread
from stream_app.streaming.tools.bench.suite import PLANNED_LOAD, table


def ratios_table(pairs: list[tuple[Entry, Entry]], rates: Rates) -> str:
    rows = []
    for entry, other in pairs:
        against = ", ".join(part for part in other if part not in entry)
        rows.append([*entry, against, spread(times_as_fast(rates[entry], rates[other]))])
    return table(["Input", "Filter", "Against", "Times as fast"], rows)


def rates_table(rates: Rates, accuracy: dict[Entry, float]) -> str:
    rows = []
    for entry, turns in rates.items():
        documents, _, megabytes = zip(*turns, strict=True)
        measure = "F" if entry.input == HTML else "r"
        shown = f"{measure} = {accuracy[entry]:.3f}" if entry in accuracy else ""
        rows.append([*entry, spread(megabytes), figure(median(documents)), shown])
    return table(["Input", "Filter", "MB a CPU second", "Documents a CPU second", "Accuracy"], rows)


def sizing_table(rates: Rates) -> str:
    rows = []
    for entry in (each for each in SIZED if each in rates):
        rate, turn = median(turn.documents for turn in rates[entry]), rates[entry][0]
        cores = math.ceil(BILLION_A_DAY / rate / PLANNED_LOAD)
        rows.append([*entry, figure(1000 * turn.megabytes / turn.documents), figure(rate), cores])
    return table(["Input", "Filter", "Mean KB", "Documents a CPU second", "Cores"], rows)
