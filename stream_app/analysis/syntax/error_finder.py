"""Finds grammar, usage and spelling errors in a parsed analysis."""

from stream_app.analysis.layout import Analysis
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.syntax.arrays import Arrays
from stream_app.analysis.syntax.mechanics import Mechanics
from stream_app.analysis.syntax.usage import UsageModel


class ErrorFinder:
    """Keeps no state between calls, so threads share it."""

    def __init__(self, arrays: Arrays, lexicon: Lexicon) -> None:
        # The rules come last because they are the surer of the two.
        self._stages = (UsageModel(arrays, len(lexicon.words)), Mechanics(arrays, lexicon))

    def annotate(self, analysis: Analysis) -> None:
        """Fill each token's error and doubt. `Syntax.annotate` must have run."""
        for stage in self._stages:
            stage.annotate(analysis)
