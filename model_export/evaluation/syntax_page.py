"""The tables of docs/syntax.md."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from model_export.data.corpora import read_texts
from model_export.data.json_lines import read_json_lines
from model_export.evaluation.error_scores import Annotate, detection, minimal_pairs
from model_export.evaluation.pages import Subject
from model_export.evaluation.parser_scores import parser_scores
from model_export.evaluation.table import Cell, Table
from model_export.syntax.treebank import read_conllu
from stream_app.analysis.layout import Analysis, Shape
from stream_app.analysis.syntax.annotator import Syntax
from stream_app.analysis.syntax.codes import ERROR_KINDS
from stream_app.analysis.syntax.error_finder import ErrorFinder
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.scoring.bundle import SYNTAX, Bundle

_TESTS = {"EWT": "ewt-test", "GUM": "gum-open-test", "GUM, other genres": "gum-nc-test.evalonly"}
_PHENOMENA = ("subject_verb_agreement", "determiner_noun_agreement", "irregular_forms")


def tables(subject: Subject) -> Iterator[Table]:
    bundle, data = Bundle.open(subject.model), subject.data
    lexicon, arrays = bundle.lexicon, bundle.arrays(SYNTAX)
    tokeniser, syntax = Tokeniser(lexicon), Syntax(arrays, lexicon)
    finder = ErrorFinder(arrays, lexicon)

    def annotate(texts: list[str]) -> Analysis:
        analysis = tokeniser.analyse(texts)
        syntax.annotate(analysis)
        finder.annotate(analysis)
        return analysis

    scores = [
        parser_scores(read_conllu(data / f"treebanks/{name}.conllu.zst"), tokeniser, syntax)
        for name in _TESTS.values()
    ]
    rows: list[list[Cell]] = [[name, *(each[name] for each in scores)] for name in scores[0]]
    yield Table("parser", "", ["Test split", *_TESTS], rows)
    yield _detection(data, annotate)
    yield _minimal_pairs(data, annotate)
    yield _flag_rates(data, annotate)


def _detection(data: Path, annotate: Annotate) -> Table:
    paths = (data / f"errors/{name}.evalonly.jsonl.zst" for name in ("jfleg", "cweb"))
    found = [detection(list(read_json_lines(path)), annotate) for path in paths]
    rows: list[list[Cell]] = [
        ["precision", *(each.right.total() / max(each.flags.total(), 1) for each in found)],
        ["precision of random flags", *(each.chance_precision for each in found)],
        ["recall", *(each.recall for each in found)],
    ]
    for kind in ERROR_KINDS[1:]:
        counts = (f"{each.right[kind]} of {each.flags[kind]}" for each in found)
        rows.append([f"{kind}: right of flagged", *counts])
    return Table("errors", "", ["Measure", "JFLEG", "CWEB"], rows)


def _minimal_pairs(data: Path, annotate: Annotate) -> Table:
    pairs = list(read_json_lines(data / "errors/blimp.jsonl.zst"))
    groups = {name: [row for row in pairs if row["phenomenon"] == name] for name in _PHENOMENA}
    rows: list[list[Cell]] = [
        [name, *minimal_pairs(own, annotate)] for name, own in (groups | {"all": pairs}).items()
    ]
    return Table("blimp", "", ["BLiMP", "precision", "recall", "bad sentence doubted more"], rows)


def _flag_rates(data: Path, annotate: Annotate) -> Table:
    rows: list[list[Cell]] = []
    for name in ("corpora/newswire.evalonly", "rated/clear.evalonly", "rated/essayjudge"):
        tokens = annotate(list(islice(read_texts(data / f"{name}.jsonl.zst"), 1000))).tokens
        words = np.count_nonzero(tokens["shape"] & Shape.WORD)
        rows.append([name, float(100 * np.count_nonzero(tokens["error"]) / words)])
    return Table("flags", "", ["First 1,000 texts of", "flags per 100 words"], rows)
