"""How a shipped pack does on web text that it was not trained on."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from model_export.data.damage import HELD_OUT
from model_export.data.json_lines import read_json_lines
from model_export.data.labelled import BAD, GOOD
from model_export.readability.examples import Example
from stream_app import Scorer, Verdict
from stream_app.scoring.packs import EXPERIMENTAL

from .examples import KINDS, missed, shuffled_throughout

LEAST_KEPT = 0.9
HPLT, TURKU, UNSEEN = "HPLT", "Turku", "unseen"
_MOST_DOCUMENTS, _DAMAGED, _DAMAGED_CHARACTERS = 600, 25, 1000
_FEWEST_UNNATURAL = 5


def judged_by_people(data: Path, code: str, seen: set[str]) -> tuple[str, list[tuple[str, bool]]]:
    """A set's name, and its texts with whether each is natural. `seen` are texts trained on."""
    rows = read_json_lines(data / "languages" / "hplt.evalonly.jsonl.zst")
    if found := [(row["text"], not row["unnatural"]) for row in rows if row["lang"] == code]:
        return HPLT, found
    openings = [" ".join(text.split()[:12]) for text in seen]
    rows = read_json_lines(data / "languages" / "turku.jsonl.zst")
    found = [(row["text"], row["label"] == "human") for row in rows if row["lang"] == code]
    found = Random(0).sample(found, min(len(found), _MOST_DOCUMENTS))
    return TURKU, [each for each in found if not any(opening in each[0] for opening in openings)]


def measure(
    scorer: Scorer, code: str, rated: Sequence[Example], people: tuple[str, list[tuple[str, bool]]]
) -> dict[str, Any]:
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
    name, judged = people
    if judged:
        figures["people"] = {"set": name} | _against_people(scorer, code, judged)
        good += [text[:_DAMAGED_CHARACTERS] for text, natural in judged if natural]
    figures["caught"] = _caught(scorer, good)
    return figures | {EXPERIMENTAL: figures.get("people", figures["rated"])["kept"] < LEAST_KEPT}


def _against_people(
    scorer: Scorer, code: str, judged: Sequence[tuple[str, bool]]
) -> dict[str, Any]:
    rng, natural = Random(0), np.array([each for _, each in judged])
    verdicts = scorer.score_batch([text for text, _ in judged])
    shuffled = scorer.score_batch([shuffled_throughout(t, rng, ()) for t, ok in judged if ok])
    figures = {
        "texts": len(judged),
        "unnatural": int(np.sum(~natural)),
        "named": np.mean([verdict.language == code for verdict in verdicts]),
        "kept": _kept(verdicts)[natural].mean(),
        "shuffled": 1 - _kept(shuffled).mean(),
    }
    if figures["unnatural"] >= _FEWEST_UNNATURAL:
        figures["auc"] = roc_auc_score(natural, _scores(verdicts))
        figures["perplexity_auc"] = roc_auc_score(natural, _fluency(verdicts))
    return figures


def _caught(scorer: Scorer, texts: Sequence[str]) -> dict[str, float]:
    """Of the copies that were damaged past reading, by their defect."""
    rng, copies = Random(0), defaultdict(list)
    for kind in (*KINDS, *HELD_OUT):
        for text in rng.choices(texts, k=_DAMAGED * (kind.score < BAD)):
            if not missed(kind, text, copy := kind.apply(text, rng, texts)):
                copies[UNSEEN if kind in HELD_OUT else kind.defect].append(copy)
    return {name: 1 - _kept(scorer.score_batch(own)).mean() for name, own in copies.items()}


def _kept(verdicts: Sequence[Verdict]) -> Any:
    return np.array([verdict.route == "readable" for verdict in verdicts])


def _scores(verdicts: Sequence[Verdict]) -> list[float]:
    return [verdict.score or 1 for verdict in verdicts]


def _fluency(verdicts: Sequence[Verdict]) -> Any:
    """The baseline: minus the log perplexity in the pack's own KenLM model."""
    found = np.array([(each.features or {}).get("perplexity_base", np.nan) for each in verdicts])
    return -np.nan_to_num(found, nan=np.nanmax(found))
