"""Puts the counts, the examples, the style and the scripts into one file."""

import base64
import hashlib
from importlib import resources
from string import Template

import orjson

from stream_app.report.legend import MEANINGS
from stream_app.report.tally import Tally

_SCRIPTS = ("parts.js", "chart.js", "tables.js", "cuts.js", "examples.js", "report.js")


def render(tally: Tally, origin: str, options: list[str], why_no_url: str) -> str:
    """Crawled text travels as JSON, and the script sets it only as text; the page's policy allows
    no other script and no request.
    """
    explainer = tally.survey.explainer()
    data = {
        "origin": origin,
        "options": options,
        "whyNoUrl": why_no_url,
        "model": explainer.version,
        "markedUnder": explainer.threshold,
        "meanings": list(MEANINGS.items()),
        "examples": tally.examples.shown(explainer),
        "cuts": tally.cuts.shown() if tally.survey.options.clean else None,
        **tally.counts(),
    }
    script, style = "\n".join(map(_asset, _SCRIPTS)), _asset("report.css")
    return Template(_asset("report.html")).substitute(
        data=orjson.dumps(data).decode().replace("<", "\\u003c"),
        script=script,
        style=style,
        script_hash=_hash(script),
        style_hash=_hash(style),
    )


def _asset(name: str) -> str:
    return (resources.files("stream_app.report") / "assets" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
