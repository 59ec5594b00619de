"""Scores coherence, and adds its features and breaks where those were asked for."""

import numpy as np

from stream_app.analysis.layout import Analysis
from stream_app.analysis.syntax.codes import ERROR_KINDS
from stream_app.scoring.coherence import DISJOINTED, CoherenceModel, ShippedCoherence
from stream_app.scoring.options import Options
from stream_app.scoring.pipeline import Pipeline
from stream_app.scoring.verdict import Span

from .step import Batch, Step

MAX_ERRORS = 50


class Coherence(Step):
    fields = ("coherence", "coherent")

    def __init__(self, pipeline: Pipeline, options: Options) -> None:
        self._tree_decides = options.profile == "paper"
        self._with_tree = self._tree_decides or options.features
        self._model = CoherenceModel(pipeline.bundle, pipeline.names, self._with_tree)
        self._borrowed = ShippedCoherence() if pipeline.bundle.borrows_coherence else None
        self._lowest = options.min_coherence
        self.feature_names = self._model.names if options.features else ()

    def run(self, batch: Batch) -> None:
        if not batch.scored:
            return
        if self._with_tree or not self._borrowed:
            described = self._model.describe(batch.analysis, batch.windows, batch.features)
        if self._borrowed:
            assessment = self._borrowed.assess(batch.scored_texts)
        else:
            assessment = self._model.assess(batch.analysis, batch.windows, described)
        named, coherent = [], assessment.coherent
        if self._with_tree:
            means = batch.windows.mean(described.features)
            named = self._model.features(means) if self.feature_names else []
            coherent = self._model.tree_classes(means) if self._tree_decides else coherent
        for at, verdict in enumerate(batch.scored):
            verdict.coherence, verdict.coherent = assessment.scores[at], coherent[at]
            if self._lowest is not None and verdict.coherence < self._lowest:
                verdict.reject(DISJOINTED)
            if verdict.features is not None:
                verdict.features |= named[at]
            if verdict.spans is not None:
                errors = _error_spans(batch.analysis, batch.windows.documents[at])
                verdict.spans = sorted({*verdict.spans, *assessment.breaks(at), *errors})


def _error_spans(analysis: Analysis, document: int) -> list[Span]:
    """The first words that the error finder marked, with the kind of each."""
    first, end = analysis.documents[document]
    tokens = analysis.tokens[
        analysis.sentences["first"][first] : analysis.sentences["end"][end - 1]
    ]
    marked = tokens[np.flatnonzero(tokens["error"])[:MAX_ERRORS]]
    return [
        Span(start, stop, ERROR_KINDS[kind])
        for start, stop, kind in marked[["start", "end", "error"]].tolist()
    ]
