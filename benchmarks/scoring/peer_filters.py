"""The other filters. This script runs in the peers' environment, and imports nothing of readgate.

Each line of standard input is a JSON array: a method of `Peers` and its arguments. Each gets a
line of JSON in answer.
"""

import functools
import math
import random
import re
import sys
import tempfile
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

import orjson

Filter = Callable[[str], float]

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


def _one_line(text: str) -> str:
    return text.replace("\n", " <nl> ")


def fasttext_model(rows: list[dict], folder: Path) -> Any:
    """A bigram classifier over whole ratings."""
    import fasttext

    examples = folder / "fasttext.txt"
    lines = [
        line
        for row in rows
        for line in [f"__label__{int(row['label'] + 0.5)} {_one_line(row['text'])}\n"]
        * max(round(row["weight"] * _COPIES), 1)
    ]
    random.Random(0).shuffle(lines)
    with examples.open("w", encoding="utf-8") as file:
        file.writelines(lines)
    # Short vectors and a token for line breaks make it both faster and more accurate here. With
    # fewer buckets than the default, training on one thread can stop on NaN.
    return fasttext.train_supervised(
        str(examples), wordNgrams=2, epoch=2, lr=0.5, dim=16, thread=1, verbose=0
    )


def expected_rating(model: Any) -> Filter:
    ratings = {label: int(label.removeprefix("__label__")) for label in model.labels}

    def score(text: str) -> float:
        labels, chances = model.predict(_one_line(text), k=-1)
        return sum(
            ratings[label] * chance for label, chance in zip(labels, chances.tolist(), strict=True)
        )

    return score


def fasttext_classifier(rows: list[dict], folder: Path) -> Filter:
    return expected_rating(fasttext_model(rows, folder))


def saved_fasttext(path: str) -> Filter:
    import fasttext

    return expected_rating(fasttext.load_model(path))


def trafilatura_extractor() -> Callable[[str], str]:
    import trafilatura

    return lambda html: trafilatura.extract(html, include_comments=False) or ""


def resiliparse_extractor() -> Callable[[str], str]:
    from resiliparse.extract.html2text import extract_plain_text

    return functools.partial(extract_plain_text, main_content=True)


def cross_validated(rows: list[dict], folder: Path) -> list[float]:
    """For the measured rows. A row without a fold is always trained on."""
    measured, predictions = [row for row in rows if row["measured"]], {}
    for fold in sorted({row["fold"] for row in measured}):
        score = fasttext_classifier([row for row in rows if row["fold"] != fold], folder)
        tested = ((n, row) for n, row in enumerate(measured) if row["fold"] == fold)
        predictions |= {n: score(row["text"]) for n, row in tested}
    return [predictions[n] for n in range(len(measured))]


class Peers:
    def __init__(self, kenlm_model: str, fasttext_file: str) -> None:
        self._fasttext_file = fasttext_file
        makers = {
            "datatrove": datatrove_chain,
            "One KenLM perplexity": lambda: kenlm_perplexity(kenlm_model),
            "fastText": lambda: saved_fasttext(fasttext_file),
            "trafilatura": trafilatura_extractor,
            "Resiliparse": resiliparse_extractor,
        }
        self._peer = functools.cache(lambda name: makers[name]())

    def seconds(self, name: str, path: str) -> float:
        """Of CPU, to parse each line of a file and apply the peer. Loading is left out."""
        peer, lines = self._peer(name), Path(path).read_bytes().splitlines()
        start = time.process_time()
        for line in lines:
            record = orjson.loads(line)
            peer(record.get("html") or record["text"])
        return time.process_time() - start

    def apply(self, name: str, texts: list[str]) -> list:
        return list(map(self._peer(name), texts))

    def train_fasttext(self, rows: list[dict]) -> list[float]:
        """Save the model of all rows, and give the cross-validated ratings of the measured ones."""
        with tempfile.TemporaryDirectory() as folder:
            fasttext_model(rows, Path(folder)).save_model(self._fasttext_file)
            return cross_validated(rows, Path(folder))


if __name__ == "__main__":
    peers, answers, sys.stdout = Peers(*sys.argv[1:]), sys.stdout.buffer, sys.stderr
    for request in sys.stdin.buffer:
        method, *arguments = orjson.loads(request)
        answers.write(orjson.dumps(getattr(peers, method)(*arguments)) + b"\n")
        answers.flush()
