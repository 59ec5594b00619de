"""Measures tags, chunks, clause starts and roles against a treebank."""

from collections.abc import Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from model_export.syntax.gold import analysed, gold_annotations
from model_export.syntax.linear import Integers
from model_export.syntax.treebank import TreebankDocument, forms
from stream_app.analysis.syntax.annotator import Syntax
from stream_app.analysis.syntax.codes import PENN_TAGS, Chunk, Role
from stream_app.analysis.tokeniser import Tokeniser

_COARSE_FAMILIES = (
    *("NN NNS", "NNP NNPS", "PRP PRP$ WP WP$ EX", "VB VBG VBN VBD VBP VBZ MD", "JJ JJR JJS"),
    *("RB RBR RBS WRB", "DT PDT WDT", "CD", "IN RP", "POS TO", "CC", "UH", "FW LS ADD"),
    *("SYM $", "NFP HYPH , . : `` '' -LRB- -RRB-", "NO_TAG"),
)
_FAMILY = {tag: at for at, family in enumerate(_COARSE_FAMILIES) for tag in family.split()}
_COARSE = np.array([_FAMILY[tag] for tag in PENN_TAGS])


class Retrieval(NamedTuple):
    precision: float
    recall: float
    f1: float


def retrieval(found: Set[Any], wanted: Set[Any]) -> Retrieval:
    hits = len(found & wanted)
    return Retrieval(
        hits / max(len(found), 1),
        hits / max(len(wanted), 1),
        2 * hits / max(len(found) + len(wanted), 1),
    )


def chunk_spans(chunks: Integers) -> set[tuple[int, int, int]]:
    """(type, first, end) of every chunk."""
    starts = np.flatnonzero((chunks == Chunk.OUTSIDE) | (chunks % 2 == 1)).tolist()
    spans = zip(starts, [*starts[1:], len(chunks)], strict=True)
    return {(int(chunks[first]), first, end) for first, end in spans if chunks[first]}


def parser_scores(
    documents: Sequence[TreebankDocument], tokeniser: Tokeniser, syntax: Syntax
) -> dict[str, float]:
    analysis, unspaced = (
        analysed(documents, tokeniser),
        tokeniser.analyse_tokenised(forms(documents)),
    )
    syntax.annotate(analysis)
    syntax.annotate(unspaced)
    found, gold = analysis.tokens, gold_annotations(documents)
    tagged, nominal = gold["tag"] > 0, gold["role"] > Role.NO_ROLE
    scores = {
        "tag accuracy": np.mean(tagged & (found["tag"] == gold["tag"])),
        "tag accuracy, spacing withheld": np.mean(tagged & (unspaced.tokens["tag"] == gold["tag"])),
        "coarse tag accuracy": np.mean(tagged & (_COARSE[found["tag"]] == _COARSE[gold["tag"]])),
    }
    spans = chunk_spans(found["chunk"]), chunk_spans(gold["chunk"])
    scores["chunk F1"] = retrieval(*spans).f1
    for chunk in (Chunk.B_NP, Chunk.B_VP, Chunk.B_PP):
        typed = ({span for span in each if span[0] == chunk} for each in spans)
        scores[f"{chunk.name[2:]} F1"] = retrieval(*typed).f1
    firsts = set(analysis.sentences["first"].tolist())
    inner = (set(np.flatnonzero(each["clause"]).tolist()) - firsts for each in (found, gold))
    scores["inner clause start F1"] = retrieval(*inner).f1
    scores["role accuracy"] = np.mean(found["role"][nominal] == gold["role"][nominal])
    for role in (Role.SUBJECT, Role.OBJECT):
        holders = (set(np.flatnonzero(each["role"] == role).tolist()) for each in (found, gold))
        scores[f"{role.name.lower()} F1"] = retrieval(*holders).f1
    return {name: float(score) for name, score in scores.items()}
