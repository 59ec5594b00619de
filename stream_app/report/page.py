"""Puts the counts, the examples, the style and the script into one file."""

import base64
import hashlib
from importlib import resources
from string import Template
from typing import TYPE_CHECKING, Any

import orjson

from stream_app.report.excerpts import excerpt
from stream_app.report.tally import ALWAYS_REJECTED, COHERENCE_STEP, STEP, Tally

if TYPE_CHECKING:
    from stream_app import Scorer

_MAX_NAME_CHARACTERS = 200


def render(tally: Tally, explainer: "Scorer", origin: str) -> str:
    """`explainer` gives spans. Crawled text travels as JSON, and the script sets it only as text;
    the page's policy allows no other script and no request.
    """
    data = {
        "origin": origin,
        "model": explainer.version,
        "threshold": tally.threshold,
        "step": STEP,
        "coherenceStep": COHERENCE_STEP,
        "alwaysRejected": ALWAYS_REJECTED,
        "examples": _examples(tally, explainer),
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


def _examples(tally: Tally, explainer: "Scorer") -> list[dict[str, Any]]:
    examples = [(step, example) for step, kept in tally.examples.items() for example in kept]
    explained = explainer.score_batch([example.text for _, example in examples])
    return [
        {
            "step": step,
            "id": str(verdict.id)[:_MAX_NAME_CHARACTERS],
            "url": url and url[:_MAX_NAME_CHARACTERS],
            "score": verdict.score,
            "coherence": verdict.coherence,
            "reasons": verdict.reasons,
            "pieces": excerpt(text, explanation.spans or []),
        }
        for (step, (verdict, text, url)), explanation in zip(examples, explained, strict=True)
    ]


def _asset(name: str) -> str:
    return (resources.files("stream_app.report") / "assets" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
