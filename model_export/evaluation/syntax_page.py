"""Prints every figure of docs/syntax.md: python -m model_export.syntax DATA."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from model_export.data.json_lines import read_json_lines
from model_export.evaluation.error_scores import Annotate, detection, minimal_pairs
from model_export.evaluation.parser_scores import parser_scores
from model_export.syntax.treebank import read_conllu
from stream_app.analysis.layout import Analysis, Shape
from stream_app.analysis.syntax.annotator import Syntax
from stream_app.analysis.syntax.codes import ERROR_KINDS
from stream_app.analysis.syntax.error_finder import ErrorFinder
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.scoring.bundle import SYNTAX, Bundle

_TESTS = ("ewt-test", "gum-open-test", "gum-nc-test.evalonly")
_PHENOMENA = ("subject_verb_agreement", "determiner_noun_agreement", "irregular_forms")


def _rows(path: Path) -> list[dict[str, Any]]:
    return list(read_json_lines(path))


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        click.echo(f"| {' | '.join(cells)} |")
    click.echo()


def _print_errors(data: Path, annotate: Annotate) -> None:
    sets = {name: _rows(data / f"errors/{name}.evalonly.jsonl.zst") for name in ("jfleg", "cweb")}
    found = [detection(rows, annotate) for rows in sets.values()]
    _table(
        ("", *map(str.upper, sets)),
        [
            ("precision", *(each.right.total() / max(each.flags.total(), 1) for each in found)),
            ("precision of random flags", *(each.chance_precision for each in found)),
            ("recall", *(each.recall for each in found)),
            *(
                (
                    f"`{kind}`: right of flagged",
                    *(f"{e.right[kind]} of {e.flags[kind]}" for e in found),
                )
                for kind in ERROR_KINDS[1:]
            ),
        ],
    )
    pairs = _rows(data / "errors/blimp.jsonl.zst")
    groups = {name: [row for row in pairs if row["phenomenon"] == name] for name in _PHENOMENA}
    _table(
        ("BLiMP", "precision", "recall", "bad sentence doubted more"),
        [
            (name, *minimal_pairs(rows, annotate))
            for name, rows in (groups | {"all": pairs}).items()
        ],
    )
    rates = []
    for name in ("corpora/newswire.evalonly", "rated/clear.evalonly", "rated/essayjudge"):
        tokens = annotate([row["text"] for row in _rows(data / f"{name}.jsonl.zst")[:1000]]).tokens
        words = np.count_nonzero(tokens["shape"] & Shape.WORD)
        rates.append((f"`{name}`", float(100 * np.count_nonzero(tokens["error"]) / words)))
    _table(("First 1,000 texts of", "flags per 100 words"), rates)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path, model: Path | None) -> None:
    """Measure a bundle's parser and error finder (the shipped one by default) on DATA."""
    bundle = Bundle.open(model)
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
        for name in _TESTS
    ]
    _table(("", *_TESTS), [(name, *(each[name] for each in scores)) for name in scores[0]])
    _print_errors(data, annotate)


if __name__ == "__main__":
    main()
