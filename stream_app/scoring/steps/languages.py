"""Hands each document to the steps of its language."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from stream_app.analysis.identification import identify, sample
from stream_app.analysis.language import OTHER_LANGUAGE
from stream_app.features.screening import plainly_own
from stream_app.scoring.packs import IDENTIFIED_AS
from stream_app.scoring.pipeline import Pipeline
from stream_app.scoring.verdict import Verdict

from .step import Batch, Step

_SLICES, _SLICE = 4, 130


class Judge(NamedTuple):
    pipeline: Pipeline
    steps: Sequence[Step]  # from screening on


class Languages(Step):
    """Text in none of the languages goes to the first judge, which completes its verdict."""

    def __init__(self, judges: Mapping[str, Judge], first_screens: bool) -> None:
        """`first_screens` says that the first judge's lexicon tells other languages by itself."""
        self._judges, self._first, self._first_screens = judges, next(iter(judges)), first_screens
        self._aliases = {
            str(alias): code
            for code, judge in judges.items()
            if (alias := judge.pipeline.bundle.manifest.metrics.get(IDENTIFIED_AS))
            and alias not in judges
        }
        steps = [step for judge in judges.values() for step in judge.steps]
        self.fields = [name for step in steps for name in step.fields]
        self.feature_names = [*dict.fromkeys(name for step in steps for name in step.feature_names)]

    def run(self, batch: Batch) -> None:
        self._name_languages(batch.verdicts)
        places = defaultdict(list)
        for place, verdict in enumerate(batch.verdicts):
            code = verdict.language or self._first
            if code not in self._judges:
                code = self._first
                if not (self._first_screens or verdict.reasons):
                    verdict.reject(OTHER_LANGUAGE)
            places[code].append(place)
        for code, own in places.items():
            part, (pipeline, steps) = batch.part(own), self._judges[code]
            part.emptied = {at for at, place in enumerate(own) if place in batch.emptied}
            part.run(steps)
            for verdict in part.verdicts:
                if verdict.score is not None:
                    verdict.model = pipeline.bundle.manifest.version

    def _name_languages(self, verdicts: Sequence[Verdict]) -> None:
        """Trying a sample on every lexicon takes a fraction of the identifier's time."""
        samples = [sample(verdict.text or "", _SLICES, _SLICE) for verdict in verdicts]
        for code, (pipeline, _) in self._judges.items():
            plain = plainly_own(pipeline.tokeniser.analyse(samples), pipeline.language)
            for verdict in compress(verdicts, plain.tolist()):
                verdict.language = code
            rest = (~plain).tolist()
            verdicts, samples = list(compress(verdicts, rest)), list(compress(samples, rest))
            if not verdicts:
                break
        for verdict in verdicts:
            found = identify(verdict.text or "").language
            verdict.language = self._aliases.get(found or "", found)
