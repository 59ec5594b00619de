"""Accuracy against throughput."""

import statistics
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.scoring.comparison import Result

# Our variants share one accuracy, so their names take turns above and below the points.
_LABEL_OFFSETS = (11, -17)


def plot(results: list[Result], path: Path) -> None:
    figure = Figure(figsize=(8, 4.2), dpi=150, layout="constrained")
    axes = figure.subplots()
    points = sorted((statistics.median(r.rates), r) for r in results if r.accuracy is not None)
    for turn, (rate, result) in enumerate(points):
        colour = "#1c6fb8" if result.is_ours else "#5d6777"
        reach = [[rate - min(result.rates)], [max(result.rates) - rate]]
        axes.errorbar(rate, result.accuracy, xerr=reach, fmt="o", color=colour, markersize=7)
        rank = sum(other.is_ours for _, other in points[turn + 1 :])
        offset = _LABEL_OFFSETS[rank % 2 if result.is_ours else 0]
        axes.annotate(
            result.name,
            (rate, result.accuracy),
            (0, offset),
            textcoords="offset points",
            ha="center",
            color=colour,
            fontsize=9,
        )
    lowest = min(result.accuracy for _, result in points)
    axes.set(xscale="log", ylim=(min(lowest - 0.1, 0.2), 1), xlabel="MB a CPU second")
    axes.set_ylabel("Pearson r with the labels")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(x=0.22)
    axes.grid(color="#e1e4ea")
    axes.spines[["top", "right"]].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)
