"""Runs the shallow parser's stages in order."""

from stream_app.analysis.layout import Analysis
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.syntax.arrays import Arrays
from stream_app.analysis.syntax.chunker import Chunker
from stream_app.analysis.syntax.clauses import ClauseFinder
from stream_app.analysis.syntax.tagger import Tagger


class Syntax:
    """Keeps no state between calls, so threads share it."""

    def __init__(self, arrays: Arrays, lexicon: Lexicon) -> None:
        self._stages = (Tagger(arrays, len(lexicon.words)), Chunker(arrays), ClauseFinder(arrays))

    def annotate(self, analysis: Analysis) -> None:
        """Fill each token's tag, chunk, clause and role."""
        for stage in self._stages:
            stage.annotate(analysis)
