"""The options of every command that scores. The command receives them as `load_scorer`."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import stream_app
from stream_app.cli.options import Decorator, Number, option, option_group
from stream_app.scoring.options import DECLARED, Declared

# Keywords given to it replace the user's, as in `load_scorer(explain=True)`.
LoadScorer = Callable[..., "stream_app.Scorer"]


def _loader(**settings: Any) -> LoadScorer:
    return lambda **changes: stream_app.Scorer.load(**settings | changes)


def _flag(name: str, declared: Declared, default: Any) -> Decorator:
    highest = None if math.isinf(declared.highest) else declared.highest
    takes: dict[str, dict[str, Any]] = {
        "switch": {"is_flag": True},
        "number": {"type": Number(declared.lowest, highest)},
        "choice": {"type": click.Choice(declared.choices), "default": default},
        "list": {"multiple": True, "metavar": "LIST"},
        "file": {"type": click.Path(exists=True, dir_okay=False, path_type=Path)},
        "folder": {"type": click.Path(path_type=Path), "metavar": "DIR"},
    }
    return option("--" + name.replace("_", "-"), help=declared.help, **takes[declared.kind])


scoring_options = option_group(
    "load_scorer", _loader, *(_flag(name, *declared) for name, declared in DECLARED.items())
)

threads_option = option(
    "--threads", type=click.IntRange(min=1), default=1, help="Threads that score."
)
