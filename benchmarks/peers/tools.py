"""The other tools. This script runs in their environment, and imports nothing of readgate.

Each line of standard input is a JSON array of a task and its arguments, and gets a line of JSON
in answer. A tool is named by a list: the function that loads it, and that function's arguments.
"""

import functools
import json
import math
import operator
import random
import re
import sys
import tempfile
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

Tool = Callable[[Any], Any]

# fastText takes no weights, so an example of weight 1 is written this many times.
_COPIES = 15
# Tokens as the base model knows them: clitics split off, and one class for numbers.
_TOKEN = re.compile(r"<number>|n't|\w+|'(?:s|re|m|ve|ll|d)\b|[^\w\s]")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_ACCENTS_AND_CONTROLS = re.compile("[\u0300-\u036f\x00-\x09\x0b-\x1f\x7f-\x9f]")
_PUNCTUATION = {"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "—": "-", "…": "..."}
_TITLE_AUTHOR_DATE = operator.attrgetter("title", "author", "date")


def datatrove() -> Tool:
    """FineWeb's filters, in its order and with its settings, give what they leave of a text."""
    from datatrove.data import Document
    from datatrove.pipeline import filters

    chain = [filters.GopherRepetitionFilter(), filters.GopherQualityFilter()]
    chain += [
        filters.C4QualityFilter(filter_no_terminal_punct=False),
        filters.FineWebQualityFilter(),
    ]

    def keep(text: str) -> str:
        document = Document(text, "0")
        is_kept = text and all(step.filter(document) is True for step in chain)
        return document.text if is_kept else ""

    return keep


def kenlm(path: str) -> Tool:
    """As in cc_net, each line is normalised and scored. The result is minus the log perplexity."""
    from kenlm import Model

    model = Model(path)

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


def fasttext(path: str) -> Tool:
    """The result is the expected rating."""
    from fasttext import load_model

    model = load_model(path)
    ratings = {label: int(label.removeprefix("__label__")) for label in model.labels}

    def score(text: str) -> float:
        labels, chances = model.predict(_one_line(text), k=-1)
        return sum(ratings[label] * p for label, p in zip(labels, chances.tolist(), strict=True))

    return score


def trafilatura(comments: bool = False) -> Tool:
    from trafilatura import extract

    return lambda html: extract(html, include_comments=comments) or ""


def with_comments() -> Tool:
    return trafilatura(comments=True)


def metadata() -> Tool:
    """A page is its HTML and its URL. trafilatura's search that guesses dates is off."""
    from trafilatura import extract_metadata

    return lambda page: _TITLE_AUTHOR_DATE(extract_metadata(*page, extensive=False))


def resiliparse() -> Tool:
    from resiliparse.extract.html2text import extract_plain_text

    return functools.partial(extract_plain_text, main_content=True)


def turbohtml() -> Tool:
    from turbohtml import parse

    return lambda html: parse(html).main_text()


def names() -> Tool:
    import spacy

    extractor = spacy.load("en_core_web_sm", enable=["ner"])

    def extract(text: str) -> dict:
        document = extractor(text)
        spans = [(name.start_char, name.end_char, name.label_) for name in document.ents]
        return {"tokens": sum(not token.is_space for token in document), "names": spans}

    return extract


@functools.cache
def _loaded(name: str, *arguments: str) -> Tool:
    return globals()[name](*arguments)


def apply(tool: list[str], texts: list) -> list:
    return list(map(_loaded(*tool), texts))


def seconds(tool: list[str], path: str) -> float:
    """This is the CPU time to parse each line of a file and apply the tool, without loading it."""
    from orjson import loads

    run, lines = _loaded(*tool), Path(path).read_bytes().splitlines()
    start = time.process_time()
    for line in lines:
        record = loads(line)
        run(record.get("html") or record["text"])
    return time.process_time() - start


def train_fasttext(rows: list[dict], path: str) -> None:
    """The model is a bigram classifier over whole ratings."""
    from fasttext import train_supervised

    lines = []
    for row in rows:
        line = f"__label__{int(row['label'] + 0.5)} {_one_line(row['text'])}\n"
        lines += [line] * max(round(row["weight"] * _COPIES), 1)
    random.Random(0).shuffle(lines)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.writelines(lines)
        file.flush()
        # Short vectors and a token for line breaks make it both faster and more accurate here.
        # With fewer buckets than the default, training on one thread can stop on NaN.
        settings = {"wordNgrams": 2, "epoch": 2, "lr": 0.5, "dim": 16, "thread": 1, "verbose": 0}
        train_supervised(file.name, **settings).save_model(path)
    _loaded.cache_clear()


def _one_line(text: str) -> str:
    return text.replace("\n", " <nl> ")


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    for request in sys.stdin.buffer:
        task, *arguments = json.loads(request)
        print(json.dumps(globals()[task](*arguments)), file=answers, flush=True)
