"""The tables of docs/research/syntax.md."""

from collections.abc import Iterator

from model_export.data.json_lines import read_json_lines
from model_export.syntax.treebank import read_conllu
from stream_app.analysis.syntax.annotator import Syntax
from stream_app.analysis.syntax.codes import ERROR_KINDS
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.scoring.bundle import SYNTAX, Bundle
from stream_app.scoring.pipeline import Pipeline

from .pages import Subject
from .syntax_scores import detection, parser_scores
from .table import Cell, Table

_TESTS = {"EWT": "ewt-test", "GUM": "gum-open-test", "GUM, other genres": "gum-nc-test.evalonly"}


def tables(subject: Subject) -> Iterator[Table]:
    bundle, data = Bundle.open(subject.model), subject.data
    tokeniser, syntax = Tokeniser(bundle.lexicon), Syntax(bundle.arrays(SYNTAX), bundle.lexicon)
    treebanks = (read_conllu(data / f"treebanks/{name}.conllu.zst") for name in _TESTS.values())
    scores = [parser_scores(documents, tokeniser, syntax) for documents in treebanks]
    rows: list[list[Cell]] = [[name, *(each[name] for each in scores)] for name in scores[0]]
    yield Table("parser", "", ["Test split", *_TESTS], rows)

    paths = (data / f"errors/{name}.evalonly.jsonl.zst" for name in ("jfleg", "cweb"))
    sets = [detection(read_json_lines(path), Pipeline(bundle).analyse) for path in paths]
    rows = [
        ["precision", *(each.right.total() / max(each.flags.total(), 1) for each in sets)],
        ["precision of random flags", *(each.chance_precision for each in sets)],
        ["recall", *(each.recall for each in sets)],
    ]
    for kind in ERROR_KINDS[1:]:
        counts = (f"{each.right[kind]} of {each.flags[kind]}" for each in sets)
        rows.append([f"{kind}: right of flagged", *counts])
    yield Table("errors", "", ["Measure", "JFLEG", "CWEB"], rows)
