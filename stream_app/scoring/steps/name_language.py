"""Names the language of each text that one judge has screened, and rejects another language."""

import numpy as np

from stream_app.analysis.identification import Guess, identify, sample
from stream_app.features.screening import plainly_native, reasons
from stream_app.scoring.common_words import SLICE, are_english, overruled_confidence
from stream_app.scoring.pipeline import Pipeline

from .step import Batch, Step

_TOO_SHORT = "too_short"
_SLICES = 8
# Under this confidence, the identifier does not overrule the screen: OCR and tables mislead it.
_CLEAR = 0.6


class NameLanguage(Step):
    """It follows scoring, since `--clean` may leave a good passage of a foreign page."""

    def __init__(self, pipeline: Pipeline, reason: str) -> None:
        self._pipeline, self._code, self._reason = pipeline, pipeline.language.code, reason
        self._denied = len(reasons(pipeline.language)) - 1
        self._keeps_scores = pipeline.bundle.manifest.scores_foreign_text

    def run(self, batch: Batch) -> None:
        is_plain = plainly_native(batch.analysis, self._pipeline.language) & (batch.screened == 0)
        tried = np.flatnonzero(~is_plain & (batch.screened == 0)).tolist()
        overruled = np.full(len(is_plain), -1.0)
        if tried := [at for at in tried if batch.verdicts[at].language is None]:
            samples = [sample(batch.texts[at], _SLICES, SLICE) for at in tried]
            overruled[tried] = overruled_confidence(self._pipeline, samples)
            # Enough English words overrule even a sure identifier, which then need not be asked.
            is_plain |= overruled >= 1
        unscored = []
        for at, (verdict, plain) in enumerate(zip(batch.verdicts, is_plain.tolist(), strict=True)):
            if plain and verdict.language is None:
                verdict.language = self._code
            elif self._is_foreign(batch, at, has_english_words=overruled[at] >= 0):
                # What a model says of a language that it cannot read is no reason.
                verdict.route, verdict.reasons = "unreadable", [self._reason]
                if not self._keeps_scores:
                    verdict.score = verdict.rating = None
                    unscored.append(at)
        if unscored and batch.scored:
            batch.withdraw(np.isin(batch.windows.documents, unscored))

    def _is_foreign(self, batch: Batch, at: int, has_english_words: bool) -> bool:
        """Names a text's language, and says whether that is the reason to reject it."""
        verdict, text, screened = batch.verdicts[at], batch.texts[at], batch.screened[at]
        is_kept = verdict.route == "readable" and not batch.unfinished[at]
        # Trimming can leave too little of a foreign page for the screen to say more.
        is_judged = verdict.score or (verdict.language and verdict.reasons == [_TOO_SHORT])
        if verdict.language is not None and (verdict.language == self._code or not is_kept):
            guess = Guess(verdict.language, 1)
        else:
            # A rejected text stays so in any language, so two witnesses are enough to name it.
            is_expected = has_english_words and verdict.route == "unreadable"
            guess = identify(text, self._code if is_expected else None)
            agrees = guess.code == self._code or (is_kept and guess.chance < _CLEAR)
            is_open = screened != self._denied and guess.chance and guess.language != self._code
            guessed = [(sample(text, _SLICES, SLICE), guess)]
            if (agrees and not screened) or (is_open and are_english(self._pipeline, guessed)[0]):
                guess = Guess(self._code, 1)
            elif not screened and guess.chance < _CLEAR:
                guess = Guess(None, 0)
        is_same = guess.code == self._code
        verdict.language = None if is_same and screened == self._denied else guess.language
        return bool(is_judged) and guess.is_likely and not is_same
