"""Accuracy against throughput."""

import statistics
from pathlib import Path
from typing import NamedTuple

# Our variants lie close to the default, so their names go below their points.
_ABOVE, _BELOW = 11, -17


class Point(NamedTuple):
    name: str
    is_ours: bool
    rates: list[float]
    accuracy: float


def plot(points: list[Point], axis_names: tuple[str, str], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4.2), dpi=150, layout="constrained")
    axes = figure.subplots()
    for point in points:
        rate = statistics.median(point.rates)
        colour = "#1c6fb8" if point.is_ours else "#5d6777"
        reach = [[rate - min(point.rates)], [max(point.rates) - rate]]
        axes.errorbar(rate, point.accuracy, xerr=reach, fmt="o", color=colour, markersize=7)
        axes.annotate(
            point.name,
            (rate, point.accuracy),
            (0, _BELOW if "--" in point.name else _ABOVE),
            textcoords="offset points",
            ha="center",
            color=colour,
            fontsize=9,
        )
    lowest = min(point.accuracy for point in points)
    axes.set(xscale="log", ylim=(lowest - 0.1, 1), xlabel=axis_names[0], ylabel=axis_names[1])
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    axes.margins(x=0.22)
    axes.grid(color="#e1e4ea")
    axes.spines[["top", "right"]].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)
