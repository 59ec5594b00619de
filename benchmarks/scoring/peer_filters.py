"""The other filters. This script runs in the peers' environment, and imports nothing of readgate.

It reads a job as JSON from its argument and prints, for each peer, the CPU seconds of each repeat
and its prediction for each measured text. Loading, training and a warm-up are not timed.
"""

import math
import random
import re
import sys
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path

import orjson

Filter = Callable[[str], float]

_WARM_UP_DOCUMENTS = 20
# fastText takes no weights, so an example of weight 1 is written this many times.
_COPIES = 15
# Tokens as the base model knows them: clitics split off, and one class for numbers.
_TOKEN = re.compile(r"<number>|n't|\w+|'(?:s|re|m|ve|ll|d)\b|[^\w\s]")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_ACCENTS_AND_CONTROLS = re.compile("[\u0300-\u036f\x00-\x09\x0b-\x1f\x7f-\x9f]")
_PUNCTUATION = {"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "—": "-", "…": "..."}


def datatrove_filters() -> list:
    """FineWeb's order and settings."""
    from datatrove.pipeline import filters

    return [
        filters.GopherRepetitionFilter(),
        filters.GopherQualityFilter(),
        filters.C4QualityFilter(filter_no_terminal_punct=False),
        filters.FineWebQualityFilter(),
    ]


def datatrove_chain() -> Filter:
    """The chain stops at its first rejection."""
    from datatrove.data import Document

    chain = datatrove_filters()

    def keeps(text: str) -> float:
        document = Document(text, "0")
        return float(all(step.filter(document) is True for step in chain))

    return keeps


def kenlm_perplexity(model_path: str) -> Filter:
    """As cc_net: normalise, tokenise, score each line. Gives minus the log perplexity."""
    import kenlm

    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    model = kenlm.Model(model_path, config)

    def score(text: str) -> float:
        text = unicodedata.normalize("NFD", text.lower())
        for typographic, plain in _PUNCTUATION.items():
            text = text.replace(typographic, plain)
        text = _NUMBER.sub(" <number> ", _ACCENTS_AND_CONTROLS.sub("", text))
        total, length = 0.0, 0
        for line in text.replace("n't", " n't").split("\n"):
            if tokens := _TOKEN.findall(line):
                total += model.score(" ".join(tokens))
                length += len(tokens) + 1
        return total / max(length, 1) * math.log(10)

    return score


def fasttext_classifier(rows: list[dict], folder: Path) -> Filter:
    """A bigram classifier over whole ratings. Gives the expected rating."""
    import fasttext

    def prepared(text: str) -> str:
        return text.replace("\n", " <nl> ")

    examples = folder / "fasttext.txt"
    lines = [
        line
        for row in rows
        for line in [f"__label__{int(row['label'] + 0.5)} {prepared(row['text'])}\n"]
        * max(round(row["weight"] * _COPIES), 1)
    ]
    random.Random(0).shuffle(lines)
    examples.write_text("".join(lines), encoding="utf-8")
    # Short vectors and a token for line breaks make it both faster and more accurate here. With
    # fewer buckets than the default, training on one thread can stop on NaN.
    model = fasttext.train_supervised(
        str(examples), wordNgrams=2, epoch=2, lr=0.5, dim=16, thread=1, verbose=0
    )
    ratings = {label: int(label.removeprefix("__label__")) for label in model.labels}

    def score(text: str) -> float:
        labels, chances = model.predict(prepared(text), k=-1)
        return sum(
            ratings[label] * chance for label, chance in zip(labels, chances.tolist(), strict=True)
        )

    return score


def cross_validated(rows: list[dict], folder: Path) -> list[float]:
    """For the measured rows. A row without a fold is always trained on."""
    measured, predictions = [row for row in rows if row["measured"]], {}
    for fold in sorted({row["fold"] for row in measured}):
        score = fasttext_classifier([row for row in rows if row["fold"] != fold], folder)
        tested = ((n, row) for n, row in enumerate(measured) if row["fold"] == fold)
        predictions |= {n: score(row["text"]) for n, row in tested}
    return [predictions[n] for n in range(len(measured))]


def timed(score: Filter, lines: list[bytes], repeats: int) -> list[float]:
    def cpu_seconds(lines: list[bytes]) -> float:
        start = time.process_time()
        for line in lines:
            score(orjson.loads(line)["text"])
        return time.process_time() - start

    cpu_seconds(lines[:_WARM_UP_DOCUMENTS])
    return [cpu_seconds(lines) for _ in range(repeats)]


def main(job: dict) -> dict:
    folder, rows = Path(job["folder"]), job["labelled"]
    lines = Path(job["corpus"]).read_bytes().splitlines()
    # fastText's speed does not depend on what its labels mean.
    training = rows or [
        orjson.loads(line) | {"label": n % 5 + 1, "weight": 1}
        for n, line in enumerate(lines[:2000])
    ]
    peers = {
        "datatrove": datatrove_chain(),
        "kenlm": kenlm_perplexity(job["kenlm_model"]),
        "fasttext": fasttext_classifier(training, folder),
    }
    results = {}
    for name, score in peers.items():
        print(f"Measuring {name}", file=sys.stderr)
        seconds = timed(score, lines, job["repeats"])
        is_fitted = name == "fasttext"
        predictions = (
            cross_validated(rows, folder)
            if is_fitted
            else [score(row["text"]) for row in rows if row["measured"]]
        )
        results[name] = {"seconds": seconds, "predictions": predictions}
    return results


if __name__ == "__main__":
    sys.stdout.buffer.write(orjson.dumps(main(orjson.loads(Path(sys.argv[1]).read_bytes()))))
