"""How a shipped pack does on web text that it was not trained on."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import compress
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from model_export.data.json_lines import read_json_lines
from model_export.data.labelled import BAD, GOOD
from model_export.readability.examples import Example
from stream_app import Scorer, Verdict
from stream_app.scoring.packs import EXPERIMENTAL

from .examples import KINDS, UNSEEN_KINDS, missed, shuffled_throughout

LEAST_KEPT = 0.9
HPLT, TURKU, UNSEEN = "HPLT", "Turku", "unseen"
_DAMAGED, _DAMAGED_CHARACTERS = 25, 1000
_FEWEST_UNNATURAL = 5
BANDS = ((1, 1.5), (2, 2.5), (3, 3), (3.5, 4), (4.5, 5))  # of ratings

Rows = list[dict[str, Any]]


def judged_by_people(data: Path, trained: Collection[str]) -> Rows:
    """Pages with their `set`, `lang`, `text` and `unnatural`. `trained` holds ids of documents."""
    rows = [
        row | {"set": HPLT}
        for name in ("hplt", "cjk-rated")
        for row in read_json_lines(data / "languages" / f"{name}.evalonly.jsonl.zst")
    ]
    covered = {row["lang"] for row in rows}
    # Turku's pages with an even checksum are the ones to rate and to choose settings on.
    return rows + [
        row | {"set": TURKU, "unnatural": row["label"] != "human"}
        for row in read_json_lines(data / "languages" / "turku.jsonl.zst")
        if row["lang"] not in covered
        and zlib.crc32(row["id"].encode()) % 2
        and row["id"] not in trained
    ]


def measure(scorer: Scorer, rated: Sequence[Example], judged: Rows) -> dict[str, Any]:
    """`scorer` lists features. A text without a score counts as the worst."""
    verdicts = scorer.score_batch([example.text for example in rated])
    labels = np.array([example.score for example in rated])
    good = [example.text for example in rated if example.score >= GOOD]
    figures: dict[str, Any] = {
        "rated": {
            "texts": len(rated),
            "kept": _kept(verdicts)[labels >= GOOD].mean(),
            "caught": 1 - _kept(verdicts)[labels <= BAD].mean(),
            "pearson": np.corrcoef(_scores(verdicts), labels)[0, 1],
            "perplexity_pearson": np.corrcoef(_fluency(verdicts), labels)[0, 1],
        }
    }
    if judged:
        figures["people"] = against_people(scorer, judged)
        good += [row["text"][:_DAMAGED_CHARACTERS] for row in judged if not row["unnatural"]]
    figures["caught"] = _caught(scorer, good)
    return figures | {EXPERIMENTAL: figures.get("people", figures["rated"])["kept"] < LEAST_KEPT}


def by_rating(scorer: Scorer, rated: Sequence[Example]) -> list[tuple[int, float, float]]:
    """For each of BANDS: how many passages it has, their mean score, and the share kept."""
    bands = (
        scorer.score_batch(each.text for each in rated if low <= each.score <= high)
        for low, high in BANDS
    )
    return [(len(band), float(np.mean(_scores(band))), float(_kept(band).mean())) for band in bands]


def against_people(scorer: Scorer, judged: Rows) -> dict[str, Any]:
    rng, natural = Random(0), np.array([not row["unnatural"] for row in judged])
    texts = [row["text"] for row in judged]
    verdicts = scorer.score_batch(texts)
    shuffled = scorer.score_batch(shuffled_throughout(t, rng, ()) for t in compress(texts, natural))
    figures = {
        "set": judged[0]["set"],
        "texts": len(judged),
        "unnatural": int(np.sum(~natural)),
        "named": np.mean([v.language == r["lang"] for v, r in zip(verdicts, judged, strict=True)]),
        "kept": _kept(verdicts)[natural].mean(),
        "shuffled": 1 - _kept(shuffled).mean(),
    }
    if figures["unnatural"] >= _FEWEST_UNNATURAL:
        figures["caught"] = 1 - _kept(verdicts)[~natural].mean()
        figures["auc"] = roc_auc_score(natural, _scores(verdicts))
        figures["perplexity_auc"] = roc_auc_score(natural, _fluency(verdicts))
    return figures


def _caught(scorer: Scorer, texts: Sequence[str]) -> dict[str, float]:
    """Of the copies that were damaged past reading, by their defect."""
    rng, copies = Random(0), defaultdict(list)
    for kind in (*KINDS, *UNSEEN_KINDS):
        for text in rng.choices(texts, k=_DAMAGED * (kind.score < BAD)):
            if not missed(kind, text, copy := kind.apply(text, rng, texts)):
                copies[UNSEEN if kind in UNSEEN_KINDS else kind.defect].append(copy)
    return {name: 1 - _kept(scorer.score_batch(each)).mean() for name, each in copies.items()}


def _kept(verdicts: Sequence[Verdict]) -> Any:
    return np.array([verdict.route == "readable" for verdict in verdicts])


def _scores(verdicts: Sequence[Verdict]) -> list[float]:
    return [verdict.score or 1 for verdict in verdicts]


def _fluency(verdicts: Sequence[Verdict]) -> Any:
    """The baseline: minus the log perplexity in the pack's KenLM model."""
    costs = np.array([(each.features or {}).get("perplexity_base", np.nan) for each in verdicts])
    return -np.nan_to_num(costs, nan=np.nanmax(costs))
