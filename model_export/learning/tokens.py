"""Views of an analysis that training needs and serving does not."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.syntax.annotator import Syntax
from stream_app.analysis.tokeniser import Tokeniser

from .arrays import Arrays, Integers

Analyse = Callable[[Sequence[str]], Analysis]


def shallow_parser(lexicon: Lexicon, arrays: Arrays) -> Analyse:
    """Unlike a pipeline, it needs no language models."""
    tokeniser, syntax = Tokeniser(lexicon), Syntax(arrays, lexicon)

    def analyse(texts: Sequence[str]) -> Analysis:
        analysis = tokeniser.analyse(texts)
        syntax.annotate(analysis)
        return analysis

    return analyse


def document_of_tokens(analysis: Analysis) -> Integers:
    sentences = analysis.sentences
    return np.repeat(sentences["document"], sentences["end"] - sentences["first"])


def tokens_by_document(analysis: Analysis) -> list[NDArray[np.void]]:
    starts = np.append(analysis.sentences["first"], len(analysis.tokens))
    return [analysis.tokens[first:end] for first, end in starts[analysis.documents]]
