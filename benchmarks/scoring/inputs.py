"""The documents that are timed: what crawlers send, less all that any model may have learnt from.

The other languages are the exception: the data folder has no unseen text for three of them.
"""

from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.scoring import corpus, training
from model_export.data.json_lines import read_json_lines
from stream_app import Scorer

_PACKS = ("de", "es", "fr", "it", "nl", "pl", "pt", "ru")
_SAMPLE_DOCUMENTS, _SAMPLE_CHARACTERS = 500, 2000


@dataclass(frozen=True)
class Inputs:
    extracted: list[str]
    long_extracted: list[str] = field(default_factory=list)
    whole_pages: list[str] = field(default_factory=list)
    html: list[str] = field(default_factory=list)
    gold: list[str] = field(default_factory=list)  # the main text of each page of `html`
    languages: dict[str, list[str]] = field(default_factory=dict)


def load(data: Path) -> Inputs:
    web, raw, pages = (
        list(read_json_lines(data / "crawl" / f"{name}.jsonl.zst", with_reserved=True))
        for name in ("web", "raw", "pages")
    )
    unseen = set(training.unseen([row["text"] for row in (*web, *raw, *pages)], data))
    web, raw, pages = (
        # The block model learns from WCXB.
        [row for row in rows if row["text"] in unseen and not row["source"].startswith("wcxb")]
        for rows in (web, raw, pages)
    )
    # A text in another language is set aside unscored, which would flatter the rate.
    verdicts = Scorer.load().score_batch([row["text"] for row in raw])
    extracted = [row["text"] for row in web if row["source"].startswith("c4-")]
    prose = {
        code: [row["text"] for row in read_json_lines(data / "languages" / f"{code}.jsonl.zst")]
        for code in _PACKS
    }
    return Inputs(
        extracted=extracted,
        long_extracted=[row["text"] for row in web if not row["source"].startswith("c4-")],
        whole_pages=[row["text"] for row, own in zip(raw, verdicts, strict=True) if own.score],
        html=[row["html"] for row in pages],
        gold=[row["text"] for row in pages],
        languages={code: _sample(texts) for code, texts in ({"en": extracted} | prose).items()},
    )


def _sample(texts: list[str]) -> list[str]:
    """Documents of one size, from all through the texts."""
    pieces = corpus.cut("\n".join(texts), _SAMPLE_CHARACTERS)
    return pieces[:: max(len(pieces) // _SAMPLE_DOCUMENTS, 1)][:_SAMPLE_DOCUMENTS]
