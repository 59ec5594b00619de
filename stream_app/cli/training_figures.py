"""What `readgate train` prints about the bundle that it wrote."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stream_app.cli.printable import printable

if TYPE_CHECKING:
    from stream_app.scoring.bundle import Bundle

_MEASURES = {
    "pearson": ("r", ".3f"),
    "kept": ("good texts kept", ".1%"),
    "caught": ("bad texts caught", ".1%"),
}


def show_figures(bundle: "Bundle", output: Path, metrics: Mapping[str, Any]) -> None:
    click.echo(printable(f"Wrote bundle {bundle.manifest.version} to {output}"))
    for name in "base", "fast", "full", "paper":
        if not (figures := metrics.get(name)):
            continue
        method = "before training," if name == "base" else "cross-validated"
        click.echo(f"{name}: r = {figures['pearson']:.3f}, {method} on {figures['texts']:,} texts")
        for key, (label, form) in _MEASURES.items():
            if interval := figures["intervals"][key]:
                value, low, high = (format(each, form) for each in (figures[key], *interval))
                click.echo(f"  {label:17}{value:>6}  (95% interval: {low} to {high})")


def show_losses(lost: list[str], passed_before: int) -> None:
    click.echo(f"Plainly good texts lost: {len(lost)} of {passed_before}")
    if lost:
        click.echo(f"Warning: it now rejects texts such as {lost[0]!r}", err=True)
