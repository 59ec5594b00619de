"""Analyses the texts, sets aside those that get no score, and names their language."""

import sys

import numpy as np

from stream_app.analysis.identification import identify
from stream_app.analysis.language import OTHER_LANGUAGE
from stream_app.analysis.layout import Analysis
from stream_app.errors import TextTooLarge
from stream_app.features.screening import plainly_own, reasons
from stream_app.scoring.pipeline import Pipeline

from .step import Batch, Step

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
        batch.analysis = self._tokenise(batch)
        self._pipeline.ngrams.annotate(batch.analysis)
        found = self._pipeline.screen(batch.analysis)
        for place in np.flatnonzero(found).tolist():
            # An earlier step that left nothing to score has said why.
            if not batch.verdicts[place].reasons:
                batch.verdicts[place].reject(self._reasons[found[place]])
        batch.screened = found
        batch.go_on_with(found == 0)

    def _tokenise(self, batch: Batch) -> Analysis:
        """A text over a limit becomes a dead letter, and is analysed as an empty one."""
        while True:
            try:
                return self._pipeline.tokeniser.analyse(list(batch.texts), *_limits(batch))
            except TextTooLarge as error:
                batch.refuse_as_too_large(error.place, str(error))


class NameLanguage(Step):
    """The identifier only names: what is scored is for the lexicon to say."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._language, self._foreign = pipeline.language, len(reasons(pipeline.language)) - 1

    def run(self, batch: Batch) -> None:
        code, screened = self._language.code, batch.screened
        plain = plainly_own(batch.analysis, self._language) & (screened == 0)
        for verdict, is_plain in zip(
            batch.verdicts, (plain & ~batch.unfinished).tolist(), strict=True
        ):
            if is_plain and verdict.language is None:
                verdict.language = code
        for place in np.flatnonzero(~plain & ~batch.unfinished).tolist():
            verdict = batch.verdicts[place]
            if verdict.language is None:
                guess = identify(batch.texts[place])
                agrees = guess.code == code and not screened[place]
                verdict.language = code if agrees else guess.language
            if screened[place] == self._foreign and verdict.language == code:
                verdict.language = None


def _limits(batch: Batch) -> tuple[int, int]:
    size = sys.getsizeof(max(batch.texts, key=len, default=""))
    excess = min(max(size - _USUAL_BYTES, 0), 3 * _USUAL_BYTES)
    # A page's prose is held beside its source, which tells only at four bytes a character.
    copy = min(max(size - 2 * _USUAL_BYTES, 0), 2 * _USUAL_BYTES) if batch.pages else 0
    return (
        MOST_TOKENS - (excess + copy) // _BYTES_A_TOKEN,
        MOST_SENTENCES - excess // _BYTES_A_SENTENCE,
    )
