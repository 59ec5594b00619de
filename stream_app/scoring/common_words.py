"""A second opinion on a text's language, from the common words of a lexicon."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.identification import Guess
from stream_app.analysis.language import ENGLISH
from stream_app.analysis.layout import Analysis, Listed, Shape
from stream_app.analysis.lexicon import Lexicon

from .pipeline import Pipeline

SLICE = 130  # characters in each slice of a sample
# Names say little of a text's language, and a letter of another script says much.
_NAME_WEIGHT, _OTHER_SCRIPT_WEIGHT = 0.05, 2
_UNKNOWN_LETTERS = 3  # are added to each text, so that a word or two prove nothing
# English words overrule the identifier from this share, plus so much of its confidence.
_ENGLISH_SHARE, _OF_CONFIDENCE = 0.35, 0.3
_SLOT_BITS = 16  # The high bits of a form's 32-bit hash are its row in the table of stop words.


def are_english(pipeline: Pipeline, guessed: Sequence[tuple[str, Guess]]) -> list[bool]:
    chances = [guess.chance for _, guess in guessed]
    return [*(overruled_confidence(pipeline, [text for text, _ in guessed]) >= chances)]


def overruled_confidence(pipeline: Pipeline, texts: Sequence[str]) -> NDArray[np.float64]:
    """Up to this confidence, each text's English words overrule the identifier.

    Names and quotations mislead it. A pack shares too many words with other languages to do so.
    """
    if pipeline.language.code != ENGLISH.code:
        return np.full(len(texts), -1.0)
    return (common_shares(pipeline, texts) - _ENGLISH_SHARE) / _OF_CONFIDENCE


def common_shares(pipeline: Pipeline, texts: Sequence[str]) -> NDArray[np.float64]:
    """Says how much of each text, by letters, consists of the language's common words."""
    analysis = pipeline.tokeniser.analyse(texts)
    tokens, sentences = analysis.tokens, analysis.sentences
    # Languages in Latin script share many short words by chance, so a word's first letter is free.
    weights = tokens["end"] - tokens["start"] - float(pipeline.language.script == "LATIN")
    weights *= tokens["shape"] & int(Shape.WORD) != 0
    is_other = tokens["shape"] & int(Shape.NON_LATIN) != 0
    weights[is_other] *= _OTHER_SCRIPT_WEIGHT
    weights[~is_other & (tokens["shape"] & int(Shape.CAPITALISED) != 0)] *= _NAME_WEIGHT
    documents = np.repeat(sentences["document"], sentences["end"] - sentences["first"])
    common = np.bincount(
        documents, weights * (tokens["listed"] & int(Listed.COMMON) != 0), len(texts)
    )
    return common / (np.bincount(documents, weights, len(texts)) + _UNKNOWN_LETTERS)


class Shortlist:
    """Tells from one analysis of some texts which languages are worth trying on each."""

    def __init__(self, lexicons: Sequence[Lexicon]) -> None:
        self._is_stop_word = np.zeros((1 << _SLOT_BITS, len(lexicons)), np.uint8)
        for column, lexicon in enumerate(lexicons):
            stop_words = lexicon.forms[lexicon.form_flags & int(Listed.STOP) != 0]
            self._is_stop_word[stop_words >> 32 - _SLOT_BITS, column] = 1

    def __call__(self, analysis: Analysis) -> NDArray[np.bool_]:
        """A language stays if it has at least half as many stop words in a text as any other."""
        hits = self._is_stop_word.take(analysis.tokens["form"] >> 32 - _SLOT_BITS, axis=0)
        texts, openings = np.unique(analysis.sentences["document"], return_index=True)
        firsts = analysis.sentences["first"][openings]
        counts = np.zeros((len(analysis.texts), hits.shape[1]), np.int32)
        counts[texts] = np.add.reduceat(hits, firsts, dtype=np.int32)
        return 2 * counts >= counts.max(axis=1, keepdims=True)
