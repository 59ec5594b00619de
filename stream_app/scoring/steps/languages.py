"""Names each document's language, and hands it to the steps of that language."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.identification import Guess, identify, sample
from stream_app.analysis.language import ENGLISH, OTHER_LANGUAGE
from stream_app.analysis.layout import Listed, Shape
from stream_app.features.screening import plainly_own, reasons
from stream_app.scoring.options import ANY
from stream_app.scoring.packs import IDENTIFIED_AS
from stream_app.scoring.pipeline import Pipeline

from .step import Batch, Step

_TOO_SHORT = "too_short"
_SLICES, _MORE_SLICES, _SLICE = 4, 8, 130
# Names say little of a text's language, and a letter of another script says much.
_NAME_WEIGHT, _OTHER_SCRIPT_WEIGHT = 0.05, 2
_UNKNOWN_LETTERS = 3  # are added to each text, so that a word or two prove nothing
# Under this confidence, the identifier does not overrule the screen: OCR and tables mislead it.
_CLEAR = 0.6
# English words overrule the identifier from this share, plus so much of its confidence.
_ENGLISH_SHARE, _OF_CONFIDENCE = 0.35, 0.3
# The identifier takes a language that it does not know for one that it does, but is unsure. So a
# pack gets a text only if that confidence and the share of the pack's words add up to this.
# English needs less, since its wrecks would pass the generic judge as an unknown language.
_OF_A_PACK, _OF_ENGLISH = 1.1, 0.4
_SURE = 0.9  # From this confidence, it needs no second opinion.


class Judge(NamedTuple):
    pipeline: Pipeline
    steps: Sequence[Step]  # from screening on


class NameLanguage(Step):
    """Names each text's language if nothing has yet, and rejects what is not in its judge's.

    It follows scoring, since `--clean` may leave a good passage of a page in another language.
    """

    def __init__(self, pipeline: Pipeline, reason: str) -> None:
        self._pipeline, self._code, self._reason = pipeline, pipeline.language.code, reason
        self._denied = len(reasons(pipeline.language)) - 1
        self._keeps_scores = pipeline.bundle.manifest.scores_foreign_text

    def run(self, batch: Batch) -> None:
        is_plain = plainly_own(batch.analysis, self._pipeline.language) & (batch.screened == 0)
        unscored = []
        for at, (verdict, plain) in enumerate(zip(batch.verdicts, is_plain.tolist(), strict=True)):
            if plain and verdict.language is None:
                verdict.language = self._code
            elif self._is_foreign(batch, at):
                # What a model says of a language that it cannot read is no reason.
                verdict.route, verdict.reasons = "unreadable", [self._reason]
                if not self._keeps_scores:
                    verdict.score = verdict.rating = None
                    unscored.append(at)
        if unscored and batch.scored:
            batch.withdraw(np.isin(batch.windows.documents, unscored))

    def _is_foreign(self, batch: Batch, at: int) -> bool:
        """Names a text's language, and says whether that is the reason to reject it."""
        verdict, text, screened = batch.verdicts[at], batch.texts[at], batch.screened[at]
        is_kept = verdict.route == "readable" and not batch.unfinished[at]
        # Trimming can leave too little of a foreign page for the screen to say more.
        is_judged = verdict.score or (verdict.language and verdict.reasons == [_TOO_SHORT])
        if verdict.language is not None and (verdict.language == self._code or not is_kept):
            guess = Guess(verdict.language, 1)
        else:
            guess = identify(text)
            if not screened and (
                guess.code == self._code
                or (is_kept and guess.chance < _CLEAR)
                or _are_english(self._pipeline, [(text, guess)])[0]
            ):
                guess = Guess(self._code, 1)
            elif not screened and guess.chance < _CLEAR:
                guess = Guess(None, 0)
        is_same = guess.code == self._code
        verdict.language = None if is_same and screened == self._denied else guess.language
        return bool(is_judged) and guess.is_likely and not is_same


class Languages(Step):
    """Text in none of the languages goes to the generic judge, or else to the first, to reject."""

    def __init__(self, judges: Mapping[str, Judge]) -> None:
        self._judges, self._fallback = judges, ANY if ANY in judges else next(iter(judges))
        self._packs = {code: judge.pipeline for code, judge in judges.items() if code != ANY}
        self._aliases = {
            alias: code
            for code, pipeline in self._packs.items()
            if (alias := pipeline.bundle.manifest.metrics.get(IDENTIFIED_AS))
            and alias not in judges
        }
        # Text for the generic judge would be tried on every lexicon in vain, and its name decides
        # nothing, so the identifier comes sooner and reads less.
        self._tried, self._identify = self._packs, identify
        if ANY in judges:
            self._tried = dict(islice(self._packs.items(), 1))
            self._identify = partial(identify, weighty={*self._packs, *self._aliases})
        steps = [step for judge in judges.values() for step in judge.steps]
        self.fields = [name for step in steps for name in step.fields]
        self.feature_names = [*dict.fromkeys(name for step in steps for name in step.feature_names)]

    def run(self, batch: Batch) -> None:
        groups = defaultdict(list)
        for at, code in enumerate(self._languages(batch.texts)):
            verdict = batch.verdicts[at]
            verdict.language = code
            # Only English's lexicon tells other languages by itself.
            is_unwanted = code and code not in self._judges
            if is_unwanted and self._fallback not in (ENGLISH.code, ANY) and not verdict.reasons:
                verdict.reject(OTHER_LANGUAGE)
            groups[code if code in self._judges else self._fallback].append(at)
        for code, (pipeline, steps) in self._judges.items():
            if not groups[code]:
                continue
            batch.part(groups[code]).run(steps)
            for at in groups[code]:
                verdict = batch.verdicts[at]
                if ANY in self._judges and verdict.reasons == [OTHER_LANGUAGE]:
                    # The generic judge comes last, and takes what a pack has turned down.
                    verdict.route, verdict.score, verdict.reasons = "readable", None, []
                    groups[ANY].append(at)
                elif verdict.score is not None:
                    verdict.model = pipeline.bundle.manifest.version

    def _languages(self, texts: Sequence[str]) -> list[str | None]:
        samples = [sample(text, _SLICES, _SLICE) for text in texts]
        # Only the Latin script is mostly of ASCII.
        is_latin = [2 * len(text.encode("ascii", "ignore")) > len(text) for text in samples]
        codes = self._plain_languages(samples, is_latin)
        guesses = {at: self._identify(texts[at]) for at, code in enumerate(codes) if not code}
        doubted = [
            at
            for at, guess in guesses.items()
            if is_latin[at] and guess.chance < _SURE and guess.language not in self._packs
        ]
        if doubted and (english := self._packs.get(ENGLISH.code)):
            chosen = _are_english(english, [(texts[at], guesses[at]) for at in doubted])
            guesses |= dict.fromkeys(compress(doubted, chosen), Guess(ENGLISH.code, 1))
        for at, guess in guesses.items():
            codes[at] = self._language(texts[at], guess)
        return codes

    def _plain_languages(self, samples: list[str], is_latin: list[bool]) -> list[str | None]:
        """A lexicon takes a fraction of the identifier's time, but two may claim the same text."""
        claims: list[list[str]] = [[] for _ in samples]
        for code, pipeline in self._tried.items():
            script = pipeline.language.script == "LATIN"
            tried = [at for at, latin in enumerate(is_latin) if latin == script]
            if tried := [at for at in tried if ENGLISH.code not in claims[at]]:
                analysis = pipeline.tokeniser.analyse([samples[at] for at in tried])
                for at in compress(tried, plainly_own(analysis, pipeline.language).tolist()):
                    claims[at].append(code)
        return [codes[0] if len(codes) == 1 else None for codes in claims]

    def _language(self, text: str, guess: Guess) -> str | None:
        code = self._aliases.get(guess.code, guess.code)
        if ANY not in self._judges or (
            guess.chance >= _SURE if code in self._packs else guess.is_likely
        ):
            return code if guess.is_likely else None
        for each, bar in (code, _OF_A_PACK), (ENGLISH.code, _OF_ENGLISH):
            lacking = bar - guess.chance * (each == code)
            if each in self._packs and (
                lacking <= 0 or _common_shares(self._packs[each], [text])[0] >= lacking
            ):
                return each
        return None


def _are_english(pipeline: Pipeline, guessed: Sequence[tuple[str, Guess]]) -> list[bool]:
    """Names and quotations mislead the identifier. A pack shares too many words to overrule it."""
    if pipeline.language.code != ENGLISH.code:
        return [False] * len(guessed)
    bars = [_ENGLISH_SHARE + _OF_CONFIDENCE * guess.chance for _, guess in guessed]
    return [*(_common_shares(pipeline, [text for text, _ in guessed]) >= bars)]


def _common_shares(pipeline: Pipeline, texts: Sequence[str]) -> NDArray[np.float64]:
    """How much of each text, by letters, consists of the language's common words."""
    analysis = pipeline.tokeniser.analyse([sample(text, _MORE_SLICES, _SLICE) for text in texts])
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
