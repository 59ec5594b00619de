"""Hands each document to the judge of its language, when several are wanted."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from functools import partial
from itertools import compress
from threading import Lock
from typing import NamedTuple

import numpy as np

from stream_app.analysis.identification import Guess, identify, identify_quickly, sample
from stream_app.analysis.language import ENGLISH, OTHER_LANGUAGE
from stream_app.features.screening import plainly_native
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.common_words import SLICE, Shortlist, are_english, common_shares
from stream_app.scoring.options import ANY
from stream_app.scoring.packs import IDENTIFIED_AS
from stream_app.scoring.pipeline import Pipeline
from stream_app.scoring.readability import LOW_SCORE

from .step import Batch, Step

_SLICES = 4
# The identifier takes a language that it does not know for one that it does, but is unsure. So a
# pack gets a text only if that confidence and the share of the pack's words add up to this.
# English needs less, since its wrecks would pass the generic judge as an unknown language.
_OF_A_PACK, _OF_ENGLISH = 1.1, 0.4
_SURE = 0.9  # From this confidence, it needs no second opinion.


class Judge(NamedTuple):
    pipeline: Pipeline
    steps: Sequence[Step]  # from screening on


class Languages(Step):
    """Text in none of the languages goes to the generic judge, or else to the first, to reject."""

    def __init__(
        self, bundles: Mapping[str, Bundle], load: Callable[[Bundle], Judge], later: Container[str]
    ) -> None:
        """The judges of the `later` languages are loaded when their first text comes."""
        self._bundles, self._load, self._loading = bundles, load, Lock()
        self._judges = {code: load(each) for code, each in bundles.items() if code not in later}
        self._packs = [code for code in bundles if code != ANY]
        self._fallback = ANY if ANY in bundles else self._packs[0]
        self._aliases = {
            alias: code
            for code, bundle in bundles.items()
            if (alias := bundle.manifest.metrics.get(IDENTIFIED_AS)) and alias not in bundles
        }
        # Text for the generic judge would be tried on every lexicon in vain, and its name decides
        # nothing, so the identifier comes sooner and reads less.
        self._tried, self._identify = self._packs, identify
        if ANY in bundles:
            self._tried = self._packs[:1]
            self._identify = partial(identify_quickly, weighty={*self._packs, *self._aliases})
        lexicons = [bundles[code].lexicon for code in self._tried]
        self._has_latin_script = [each.language.script == "LATIN" for each in lexicons]
        self._shortlist = Shortlist(lexicons)
        # Stop words have one form in the Latin script, so the first analysis in it serves the rest.
        latin = [*compress(self._tried, self._has_latin_script)]
        self._shortlisting = latin[0] if len(latin) > 1 else None
        steps = [step for judge in self._judges.values() for step in judge.steps]
        self.fields = [name for step in steps for name in step.fields]
        self.feature_names = [*dict.fromkeys(name for step in steps for name in step.feature_names)]

    def _judge(self, code: str) -> Judge:
        with self._loading:
            if code not in self._judges:
                self._judges[code] = self._load(self._bundles[code])
            return self._judges[code]

    def run(self, batch: Batch) -> None:
        groups = defaultdict(list)
        for at, code in enumerate(self._languages(batch.texts)):
            verdict = batch.verdicts[at]
            verdict.language = code
            # Only English's lexicon tells other languages by itself.
            is_unwanted = code and code not in self._bundles
            if is_unwanted and self._fallback not in (ENGLISH.code, ANY) and not verdict.reasons:
                verdict.reject(OTHER_LANGUAGE)
            groups[code if code in self._bundles else self._fallback].append(at)
        for code, bundle in self._bundles.items():
            if not groups[code]:
                continue
            batch.part(groups[code]).run(self._judge(code).steps)
            defects = {*bundle.manifest.defects, LOW_SCORE}
            for at in groups[code]:
                verdict = batch.verdicts[at]
                if self._fallback == ANY and verdict.reasons == [OTHER_LANGUAGE]:
                    # The generic judge comes last, and takes what a pack has turned down.
                    verdict.route, verdict.score, verdict.reasons = "readable", None, []
                    groups[ANY].append(at)
                # A page of which `--clean` leaves nothing has no score, but has the judge's reason.
                elif verdict.score is not None or defects.intersection(verdict.reasons):
                    verdict.model = bundle.manifest.version

    def _languages(self, texts: Sequence[str]) -> list[str | None]:
        samples = [sample(text, _SLICES, SLICE) for text in texts]
        # Only the Latin script is mostly of ASCII.
        is_latin = [2 * len(text.encode("ascii", "ignore")) > len(text) for text in samples]
        codes = self._plain_languages(samples, is_latin)
        guesses = {at: self._identify(texts[at]) for at, code in enumerate(codes) if not code}
        maybe_english = [
            at
            for at, guess in guesses.items()
            if is_latin[at] and guess.chance < _SURE and guess.language not in self._packs
        ]
        if maybe_english and ENGLISH.code in self._packs:
            english = self._judge(ENGLISH.code).pipeline
            chosen = are_english(english, [(samples[at], guesses[at]) for at in maybe_english])
            guesses |= dict.fromkeys(compress(maybe_english, chosen), Guess(ENGLISH.code, 1))
        unsure = {}
        for at, guess in guesses.items():
            code = self._aliases.get(guess.code, guess.code)
            is_sure = guess.chance >= _SURE if code in self._packs else guess.is_likely
            if self._fallback == ANY and not is_sure:
                unsure[at] = Guess(code, guess.chance)
            elif guess.is_likely:
                codes[at] = code
        confirmed = self._confirmed(samples, unsure)
        return [confirmed.get(at, code) for at, code in enumerate(codes)]

    def _plain_languages(self, samples: list[str], is_latin: list[bool]) -> list[str | None]:
        """A lexicon takes a fraction of the identifier's time, but two may claim the same text."""
        claims: list[list[str]] = [[] for _ in samples]
        is_open = np.equal.outer(is_latin, self._has_latin_script)
        for column, code in enumerate(self._tried):
            pipeline = self._judge(code).pipeline
            tried = np.flatnonzero(is_open[:, column]).tolist()
            if tried := [at for at in tried if ENGLISH.code not in claims[at]]:
                analysis = pipeline.tokeniser.analyse([samples[at] for at in tried])
                for at in compress(tried, plainly_native(analysis, pipeline.language).tolist()):
                    claims[at].append(code)
                if code == self._shortlisting:
                    is_open[tried] &= self._shortlist(analysis)
        return [codes[0] if len(codes) == 1 else None for codes in claims]

    def _confirmed(self, samples: list[str], unsure: Mapping[int, Guess]) -> dict[int, str]:
        """The texts that have enough words of the pack that was guessed, or else of English."""
        codes: dict[int, str] = {}
        for code in self._packs:
            is_english = code == ENGLISH.code
            if tried := [at for at, guess in unsure.items() if is_english or guess.code == code]:
                shares = common_shares(self._judge(code).pipeline, [samples[at] for at in tried])
                shares += [unsure[at].chance * (unsure[at].code == code) for at in tried]
                is_enough = shares >= (_OF_ENGLISH if is_english else _OF_A_PACK)
                chosen = dict.fromkeys(compress(tried, is_enough), code)
                codes = chosen | codes if is_english else codes | chosen
        return codes
