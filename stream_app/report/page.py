"""Puts the counts, the examples, the style and the script into one file."""

import base64
import hashlib
from collections.abc import Callable
from importlib import resources
from string import Template
from typing import TYPE_CHECKING, Any

import orjson

from stream_app.report.cuts import kept_and_cut
from stream_app.report.excerpts import excerpts
from stream_app.report.legend import MEANINGS
from stream_app.report.survey import PLAIN
from stream_app.report.tally import COHERENCE_STEP, EXAMPLES_A_SIDE, Tally
from stream_app.scoring.verdict import Verdict

if TYPE_CHECKING:
    from stream_app import Scorer

_MAX_NAME_CHARACTERS = 200


def render(tally: Tally, load_scorer: Callable[..., "Scorer"], origin: str) -> str:
    """Crawled text travels as JSON, and the script sets it only as text; the page's policy allows
    no other script and no request.
    """
    # Marks follow the model's own threshold, so that they hold wherever the page's is moved.
    explainer = load_scorer(
        **PLAIN | {"explain": True},
        threshold=None,
        clean=False,
        coherence=False,
        min_coherence=None,
    )
    examples, cuts = tally.examples(), tally.cuts
    shown = excerpts([verdict.text or "" for verdict in examples], explainer)
    data = {
        "origin": origin,
        "model": explainer.version,
        "markedUnder": explainer.threshold,
        "coherenceStep": COHERENCE_STEP,
        "meanings": list(MEANINGS.items()),
        "examplesASide": EXAMPLES_A_SIDE,
        "examples": [_facts(each) | text for each, text in zip(examples, shown, strict=True)],
        "tokensBefore": cuts.tokens_before,
        "tokensLeft": cuts.tokens_left.total(),
        "cuts": [_facts(each) | {"pieces": kept_and_cut(each, page)} for each, page in cuts.pages],
        **tally.counts(),
    }
    script, style = _asset("report.js"), _asset("report.css")
    return Template(_asset("report.html")).substitute(
        data=orjson.dumps(data).decode().replace("<", "\\u003c"),
        script=script,
        style=style,
        script_hash=_hash(script),
        style_hash=_hash(style),
    )


def _facts(verdict: Verdict) -> dict[str, Any]:
    return {
        "id": str(verdict.id)[:_MAX_NAME_CHARACTERS],
        "url": verdict.url and verdict.url[:_MAX_NAME_CHARACTERS],
        "score": verdict.score,
        "language": verdict.language,
        "coherence": verdict.coherence,
        "reasons": verdict.reasons,
    }


def _asset(name: str) -> str:
    return (resources.files("stream_app.report") / "assets" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
