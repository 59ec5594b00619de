"""The options of every command that scores. The command receives them as `load_scorer`."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stream_app.cli.options import Number, option, option_group

if TYPE_CHECKING:
    from stream_app import Scorer


def _load(**settings: Any) -> "Scorer":
    from stream_app import Scorer

    return Scorer.load(**settings)


def _loader(**settings: Any) -> Callable[..., "Scorer"]:
    """Keywords given to the result replace the user's, as in `load_scorer(explain=True)`."""
    return functools.partial(_load, **settings)


scoring_options = option_group(
    "load_scorer",
    _loader,
    model=option(
        "--model",
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="A model bundle, in place of the shipped one.",
    ),
    threshold=option(
        "--threshold",
        type=Number(1, 5),
        help="The lowest readable score. By default the bundle's, 3.0.",
    ),
    profile=option(
        "--profile",
        type=click.Choice(["fast", "full"]),
        default="fast",
        help="'full' adds a deep parser, and is much slower.",
    ),
    engine=option(
        "--engine",
        type=click.Choice(["fused", "kenlm"]),
        default="fused",
        help="'kenlm' computes the same features through KenLM itself, as a reference.",
    ),
    coherence=option("--coherence", is_flag=True, help="Also score coherence, from 1 to 3."),
    min_coherence=option(
        "--min-coherence", type=Number(1, 3), help="Text less coherent than this is unreadable."
    ),
    explain=option("--explain", is_flag=True, help="List the worst sentences as spans."),
    salvage=option("--salvage", is_flag=True, help="List the readable spans of each document."),
    features=option("--features", is_flag=True, help="List every feature by name."),
    kenlm_model=option(
        "--kenlm-model",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Your own KenLM model, whose perplexity joins the verdict.",
    ),
    min_perplexity=option(
        "--min-perplexity", type=Number(min=0), help="Lowest readable --kenlm-model perplexity."
    ),
    max_perplexity=option(
        "--max-perplexity", type=Number(min=0), help="Highest readable --kenlm-model perplexity."
    ),
)

threads_option = option(
    "--threads", type=click.IntRange(min=1), default=1, help="Threads that score."
)
