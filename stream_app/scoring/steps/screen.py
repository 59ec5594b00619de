"""Analyses the texts, names their language, and sets aside those that get no score."""

import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.identification import identify
from stream_app.analysis.language import OTHER_LANGUAGE
from stream_app.analysis.layout import Analysis
from stream_app.errors import TextTooLarge
from stream_app.features.screening import plainly_own, reasons
from stream_app.scoring.pipeline import Pipeline
from stream_app.scoring.verdict import Verdict

from .step import Batch, Step, refuse_as_too_large

# Time and memory go by tokens and sentences, of which 32 MiB can hold 33 and 16 million. These
# leave room for that much prose.
MOST_TOKENS = 8_500_000
MOST_SENTENCES = 1_000_000
# Python keeps up to four bytes a character. A string that takes more than this leaves room for a
# token and a sentence fewer for every so many bytes.
_USUAL_BYTES, _BYTES_A_TOKEN, _BYTES_A_SENTENCE = 34_000_000, 60, 200


class Screen(Step):
    def __init__(self, pipeline: Pipeline, alone: bool = True) -> None:
        """`not_english` is the reason only if English is `alone` in being wanted."""
        self._pipeline = pipeline
        *self._reasons, other = reasons(pipeline.language)
        self._reasons.append(other if alone else OTHER_LANGUAGE)

    def run(self, batch: Batch) -> None:
        batch.analysis = self._tokenise(batch.verdicts)
        self._pipeline.ngrams.annotate(batch.analysis)
        found = self._pipeline.screen(batch.analysis)
        for place in np.flatnonzero(found).tolist():
            # An earlier step that left nothing to score has said why.
            if not batch.verdicts[place].reasons:
                batch.verdicts[place].reject(self._reasons[found[place]])
        self._name_languages(batch, found)
        batch.go_on_with(found == 0)

    def _name_languages(self, batch: Batch, found: NDArray[np.uint8]) -> None:
        """The identifier only names: what is scored is for the lexicon to say."""
        own = self._pipeline.language
        plain = plainly_own(batch.analysis, own) & (found == 0)
        for verdict, is_plain in zip(batch.verdicts, plain.tolist(), strict=True):
            if is_plain and verdict.language is None:
                verdict.language = own.code
        for place in np.flatnonzero(~plain).tolist():
            verdict, reason = batch.verdicts[place], self._reasons[found[place]]
            if verdict.language is None:
                guess = identify(verdict.text or "")
                agrees = guess.code == own.code and not reason
                verdict.language = own.code if agrees else guess.language
            if reason == self._reasons[-1] and verdict.language == own.code:
                verdict.language = None

    def _tokenise(self, verdicts: Sequence[Verdict]) -> Analysis:
        """A text over a limit becomes a dead letter, and is analysed as an empty one."""
        while True:
            texts = [verdict.text or "" for verdict in verdicts]
            try:
                return self._pipeline.tokeniser.analyse(texts, *_limits(texts))
            except TextTooLarge as error:
                refuse_as_too_large(verdicts[error.place], str(error))


def _limits(texts: Sequence[str]) -> tuple[int, int]:
    longest = max(texts, key=len, default="")
    excess = min(max(sys.getsizeof(longest) - _USUAL_BYTES, 0), 3 * _USUAL_BYTES)
    return MOST_TOKENS - excess // _BYTES_A_TOKEN, MOST_SENTENCES - excess // _BYTES_A_SENTENCE
