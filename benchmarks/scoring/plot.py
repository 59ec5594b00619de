"""Accuracy against throughput."""

from pathlib import Path
from statistics import median

from matplotlib.figure import Figure

from benchmarks.inputs import EXTRACTED, HTML
from benchmarks.scoring.comparisons import OPTIONS
from benchmarks.scoring.turns import Entry, Rates

_PLOTS = {
    EXTRACTED: ("accuracy-throughput.png", "Pearson r with the labels"),
    HTML: ("extraction-throughput.png", "F against the gold main text"),
}
# Only the default's name is above its point. Its variants lie close, so each option is a line down.
_ABOVE, _BELOW, _LINE = 11, -5, 12


def plot(rates: Rates, accuracy: dict[Entry, float], folder: Path) -> None:
    for kind, (file, measure) in _PLOTS.items():
        figure = Figure(figsize=(8, 4.2), dpi=150, layout="constrained")
        axes = figure.subplots()
        points = {entry: value for entry, value in accuracy.items() if entry.input == kind}
        for entry, value in points.items():
            speeds, name = [turn.megabytes for turn in rates[entry]], entry.filter
            speed, colour = median(speeds), "#1c6fb8" if name in OPTIONS else "#5d6777"
            reach = [[speed - min(speeds)], [max(speeds) - speed]]
            axes.errorbar(speed, value, xerr=reach, fmt="o", color=colour, markersize=7)
            offset = (0, _ABOVE if name == "readgate" else _BELOW - _LINE * (name.count("--") or 1))
            style = {"textcoords": "offset points", "ha": "center", "color": colour, "fontsize": 9}
            axes.annotate(name, (speed, value), offset, **style)
        axes.set(xscale="log", xlabel=f"{kind}, MB a CPU second", ylabel=measure)
        axes.set_ylim(min(points.values()) - 0.1, 1)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("")
        axes.margins(x=0.22)
        axes.grid(color="#e1e4ea")
        axes.spines[["top", "right"]].set_visible(False)
        folder.mkdir(exist_ok=True)
        figure.savefig(folder / file)
