"""Marks the words that were probably misread, for an extractor to distrust."""

import numpy as np
import orjson
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis
from stream_app.errors import BundleError
from stream_app.features.group import Matrix
from stream_app.features.misreading import Misreading
from stream_app.features.word_doubt import (
    IN_ANY_LIST,
    Spelling,
    bounds,
    candidates,
    describe,
    owners_of,
    spelt,
)
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.onnx_model import OnnxModel

from .step import Batch, Step

MODEL_FILE, INPUTS_FILE = "doubt.onnx", "doubt.json"
# The network saw as much clean text as misread, so in misread text it doubts too little.
_LIKELY = 0.4
_PLAINLY_GOOD = 3.75


class Doubt(Step):
    fields = ("doubtful_spans",)

    def __init__(self, bundle: Bundle) -> None:
        # Where a character is the token, a rare one is no sign of a misreading.
        self._has_words = not bundle.lexicon.language.unspaced
        self._spelling = Spelling(bundle.lexicon.words)
        self._misreading = Misreading(bundle.lexicon, self._spelling.is_word)
        self._model = OnnxModel(bundle.read(MODEL_FILE))
        with bundle.parsing(INPUTS_FILE):
            self._inputs = [str(name) for name in orjson.loads(bundle.read(INPUTS_FILE))]

    def run(self, batch: Batch) -> None:
        for verdict in batch.verdicts:
            verdict.doubtful_spans = verdict.doubtful_spans or []
        if not (batch.scored and self._has_words):
            return
        analysis, sentences = batch.analysis, batch.analysis.sentences
        misread = self._misreading.sentences(analysis, batch.windows.documents)
        if not misread.any():
            return
        # In a window that is plainly good, only a word that no list holds can be doubted.
        searched = np.zeros(len(analysis.tokens), bool)
        suspect = batch.window_scores.scores[:, 0] < _PLAINLY_GOOD
        for first, end in batch.windows.ranges[suspect].tolist():
            searched[sentences["first"][first] : sentences["end"][end - 1]] = True
        # The whole document is described, since a word that comes back in its clean part is a name.
        firsts, ends = bounds(analysis, np.unique(sentences["document"][misread]))
        indices = np.concatenate(
            [candidates(analysis, searched[a:b], a) for a, b in zip(firsts, ends, strict=True)]
        )
        if not len(indices):
            return
        parts = [
            (self._is_likely(columns), columns["log_repeats"] == 0)
            for columns in describe(analysis, indices, self._spelling)
        ]
        is_misread = misread[np.searchsorted(sentences["end"], indices, side="right")]
        marked, is_lone = np.hstack(parts) & is_misread
        # The network cannot tell a rare name from "Kingstovvn". One that comes back is a name.
        tried = is_lone & ~marked & (analysis.tokens["listed"][indices] & IN_ANY_LIST == 0)
        marked[tried] = self._are_mendable(analysis, indices[tried])
        indices = indices[marked]
        spans = analysis.tokens[indices][["start", "end"]]
        doubted, starts = np.unique(owners_of(analysis, indices), return_index=True)
        batch.doubts = dict(zip(doubted.tolist(), np.split(spans, starts)[1:], strict=True))

    def _are_mendable(self, analysis: Analysis, indices: NDArray[np.intp]) -> list[bool]:
        words = spelt(analysis, analysis.tokens[indices], owners_of(analysis, indices))
        return [*map(self._misreading.mendable(words).__contains__, words)]

    def _is_likely(self, columns: dict[str, Matrix]) -> NDArray[np.bool_]:
        if missing := [name for name in self._inputs if name not in columns]:
            raise BundleError(f"{MODEL_FILE} needs {missing[0]!r}, which is not computed")
        rows = np.array([columns[name] for name in self._inputs], np.float32).T
        return self._model(rows)[:, 1] >= _LIKELY
