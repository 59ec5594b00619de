"""The shallow parser and the error finder. They keep no state, so threads share them."""

from stream_app.analysis.arrays import Arrays
from stream_app.analysis.layout import Analysis
from stream_app.analysis.lexicon import Lexicon

from .chunker import Chunker
from .clauses import ClauseFinder
from .mechanics import Mechanics
from .tagger import Tagger
from .usage import UsageModel


class Syntax:
    def __init__(self, arrays: Arrays, lexicon: Lexicon) -> None:
        self._stages = (Tagger(arrays, len(lexicon.words)), Chunker(arrays), ClauseFinder(arrays))

    def annotate(self, analysis: Analysis) -> None:
        """Fills each token's tag, chunk, clause and role."""
        for stage in self._stages:
            stage.annotate(analysis)


class ErrorFinder:
    def __init__(self, arrays: Arrays, lexicon: Lexicon) -> None:
        # The rules come last because they are the surer of the two.
        self._stages = (UsageModel(arrays, len(lexicon.words)), Mechanics(arrays, lexicon))

    def annotate(self, analysis: Analysis) -> None:
        """Marks errors of grammar, usage and spelling. `Syntax.annotate` must have run."""
        for stage in self._stages:
            stage.annotate(analysis)
