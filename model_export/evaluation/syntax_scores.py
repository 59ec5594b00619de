"""Measures the shallow parser against a treebank, and the error finder against corrections."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import numpy as np

from model_export.learning.arrays import Integers
from model_export.learning.metrics import precision_recall_f, retrieval
from model_export.learning.tokens import Analyse, tokens_by_document
from model_export.syntax.gold import analysed, gold_annotations
from model_export.syntax.treebank import TreebankDocument
from stream_app.analysis.syntax.annotator import Syntax
from stream_app.analysis.syntax.codes import ERROR_KINDS, Chunk, Role
from stream_app.analysis.tokeniser import Tokeniser

_TOKENISED_SPACE = re.compile(r" (?=[,.;:!?)%]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=\() ")


def chunk_spans(chunks: Integers) -> set[tuple[int, int, int]]:
    """Gives the type, the first token and the end of every chunk."""
    starts = np.flatnonzero((chunks == Chunk.OUTSIDE) | (chunks % 2 == 1)).tolist()
    spans = zip(starts, [*starts[1:], len(chunks)], strict=True)
    return {(int(chunks[first]), first, end) for first, end in spans if chunks[first]}


def parser_scores(
    documents: Sequence[TreebankDocument], tokeniser: Tokeniser, syntax: Syntax
) -> dict[str, float]:
    analysis = analysed(documents, tokeniser)
    syntax.annotate(analysis)
    said, gold = analysis.tokens, gold_annotations(documents)
    inner = np.delete(np.arange(len(gold)), analysis.sentences["first"])

    def f1(field: str, value: int, tokens: Any = slice(None)) -> float:
        return precision_recall_f(said[field][tokens] == value, gold[field][tokens] == value).f

    return {
        "tag accuracy": float(np.mean((gold["tag"] > 0) & (said["tag"] == gold["tag"]))),
        "chunk F1": retrieval(chunk_spans(said["chunk"]), chunk_spans(gold["chunk"])).f,
        "inner clause start F1": f1("clause", 1, inner),
        "subject F1": f1("role", Role.SUBJECT),
        "object F1": f1("role", Role.OBJECT),
    }


class Detection(NamedTuple):
    flags: Counter[str]
    right: Counter[str]
    recall: float
    chance_precision: float


def detection(rows: Iterable[dict[str, Any]], annotate: Analyse) -> Detection:
    """A flag is right if any corrector edited that token or one beside it."""
    flags, right = Counter[str](), Counter[str]()
    recalled, edited = [], []
    for row in rows:
        texts = [_TOKENISED_SPACE.sub("", text) for text in (row["text"], *row["corrections"])]
        tokens = tokens_by_document(annotate(texts))
        written, *corrections = (
            [text[start:end] for start, end in each[["start", "end"]].tolist()]
            for text, each in zip(texts, tokens, strict=True)
        )
        errors, near = tokens[0]["error"], np.zeros(len(written), bool)
        for corrected in corrections:
            changes = SequenceMatcher(None, written, corrected, autojunk=False).get_opcodes()
            for change, first, end, _, _ in changes:
                if change != "equal":
                    near[max(first - 1, 0) : end + 1] = True
                    recalled.append(errors[max(first - 1, 0) : end + 1].any())
        flags.update(ERROR_KINDS[kind] for kind in errors if kind)
        right.update(ERROR_KINDS[kind] for kind in errors[near] if kind)
        edited += near.tolist()
    return Detection(flags, right, float(np.mean(recalled)), float(np.mean(edited)))
