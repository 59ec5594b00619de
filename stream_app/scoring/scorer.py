"""Texts to verdicts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

import numpy as np

from stream_app.analysis.layout import Analysis
from stream_app.errors import BundleError
from stream_app.features.group import Matrix
from stream_app.features.screening import REASONS, screen

from .bundle import Bundle
from .cascade import Cascade, WindowScores
from .explain import error_spans, worst_spans
from .pipeline import Pipeline, batches
from .readability import ReadabilityModel
from .salvage import readable_spans
from .sentence_scores import SentenceScores
from .settings import PathLike, Settings
from .user_model import UserModel
from .verdict import Verdict
from .windows import Windows

_DECIMALS = 3


class Scorer:
    """Scores texts with one bundle. Threads can share it, and process pools can be sent it."""

    def __init__(self, settings: Settings) -> None:
        bundle = Bundle.open(settings.model)
        self._settings = (
            settings if settings.model is None else replace(settings, model=bundle.folder)
        )
        self.manifest = bundle.manifest
        self.version = bundle.manifest.version
        self.threshold = settings.threshold or bundle.manifest.threshold
        self._pipeline = Pipeline(bundle, settings.engine, settings.profile)
        self._model = ReadabilityModel(bundle, settings.profile, self._pipeline.names)
        self._cascade = Cascade(self._pipeline, self._model, settings.profile)
        self._needs_parses = any(
            (settings.features, settings.explain, settings.salvage, settings.coherence)
        )
        self._for_sentences = self._pipeline, self._model
        if settings.profile == "full" and (settings.explain or settings.salvage):
            # The deep parser's work is capped by window, and spans look at every sentence.
            fast = Pipeline(bundle)
            self._for_sentences = fast, ReadabilityModel(bundle, "fast", fast.names)
        self._coherence = None
        if settings.coherence:
            # Imported here, so that it costs nothing without the flag.
            from .coherence import CoherenceModel

            self._coherence = CoherenceModel(bundle, self._pipeline.names)
        self._user_model = None
        if settings.kenlm_model is not None:
            bounds = settings.min_perplexity, settings.max_perplexity
            self._user_model = UserModel(settings.kenlm_model, *bounds)

    @classmethod
    def load(
        cls,
        model: PathLike | None = None,
        *,
        threshold: float | None = None,
        engine: str = "fused",
        profile: str = "fast",
        coherence: bool = False,
        min_coherence: float | None = None,
        explain: bool = False,
        salvage: bool = False,
        features: bool = False,
        kenlm_model: PathLike | None = None,
        min_perplexity: float | None = None,
        max_perplexity: float | None = None,
    ) -> Self:
        """The bundle in the folder `model`, or the shipped one. Options are the command's flags."""
        settings = Settings(
            model=model,
            threshold=threshold,
            engine=engine,
            profile=profile,
            coherence=coherence or min_coherence is not None,
            min_coherence=min_coherence,
            explain=explain,
            salvage=salvage,
            features=features,
            kenlm_model=kenlm_model,
            min_perplexity=min_perplexity,
            max_perplexity=max_perplexity,
        )
        return cls(settings)

    def __reduce__(self) -> tuple[Any, ...]:
        return _reload, (self._settings, self.version)

    def score(self, text: str, id: Any = 0) -> Verdict:
        return self.score_batch([text], [id])[0]

    def score_batch(self, texts: Iterable[str], ids: Iterable[Any] | None = None) -> list[Verdict]:
        """A verdict for each text, in order. Without `ids`, a verdict's id is its text's index."""
        if isinstance(texts, str):
            raise TypeError("score_batch takes a list of texts; use score for one")
        texts = list(texts)
        ids = range(len(texts)) if ids is None else list(ids)
        if len(ids) != len(texts):
            raise ValueError(f"got {len(texts)} texts but {len(ids)} ids")
        verdicts = []
        for batch in batches(texts):
            verdicts += self._score(texts[batch], ids[batch])
        return verdicts

    def _score(self, texts: Sequence[str], ids: Sequence[Any]) -> list[Verdict]:
        analysis = self._pipeline.skim(texts)
        screened = screen(analysis)
        cut = Windows(analysis, screened == 0)
        verdicts: list[Any] = [None] * len(texts)
        for place in np.flatnonzero(screened).tolist():
            reasons = [REASONS[screened[place]]]
            verdicts[place] = Verdict(ids[place], "unreadable", None, None, reasons, self.version)
            if self._settings.explain:
                verdicts[place].spans = []
            if self._settings.salvage:
                verdicts[place].readable_spans = []
        if len(cut.documents):
            places = cut.documents.tolist()
            scored = self._score_windows(analysis, cut, [ids[place] for place in places])
            for place, verdict in zip(places, scored, strict=True):
                if self._user_model:
                    self._user_model.judge(verdict, analysis.texts[place])
                verdicts[place] = verdict
        return verdicts

    def _score_windows(self, analysis: Analysis, cut: Windows, ids: list[Any]) -> list[Verdict]:
        if not self._needs_parses:
            return self._judge(cut, self._cascade.score(analysis, cut.ranges), ids)
        self._pipeline.parse(analysis)
        features = self._pipeline.features(analysis, cut.ranges)
        verdicts = self._judge(cut, self._cascade.score_described(features), ids)
        self._add_extras(verdicts, analysis, cut, features)
        return verdicts

    def _judge(self, cut: Windows, windows: WindowScores, ids: list[Any]) -> list[Verdict]:
        scores = cut.mean(windows.scores)[:, 0].astype(np.float64).round(_DECIMALS)
        verdicts = [
            Verdict(id, "readable", score, int(score + 0.5), [], self.version)
            for id, score in zip(ids, scores.tolist(), strict=True)
        ]
        rejected = scores < self.threshold
        if rejected.any():
            rows = rejected[cut.owners] & windows.doubtful
            chances = np.zeros((len(rows), len(self.manifest.defects)), dtype=np.float32)
            if rows.any():
                chances[rows] = self._model.defect_chances(windows.features[rows[windows.doubtful]])
            # The worse a window, the more say it has in the reasons.
            chances = cut.mean(chances, cut.tokens * (5.1 - windows.scores[:, 0]))
            for at in np.flatnonzero(rejected).tolist():
                verdicts[at].route = "unreadable"
                verdicts[at].reasons = self._model.reasons(chances[at].tolist())
        return verdicts

    def _add_extras(
        self, verdicts: list[Verdict], analysis: Analysis, cut: Windows, features: Matrix
    ) -> None:
        settings = self._settings
        if settings.features:
            for verdict, row in zip(verdicts, cut.mean(features).tolist(), strict=True):
                verdict.features = dict(zip(self._pipeline.names, row, strict=True))
        if settings.explain or settings.salvage:
            self._add_spans(dict(zip(cut.documents.tolist(), verdicts, strict=True)), analysis)
        if settings.coherence:
            self._add_coherence(verdicts, analysis, cut, features)

    def _add_spans(self, verdicts: dict[int, Verdict], analysis: Analysis) -> None:
        sentences = SentenceScores(analysis, *self._for_sentences)
        if self._settings.explain:
            rejected = {at: verdict.route == "unreadable" for at, verdict in verdicts.items()}
            found = worst_spans(sentences, rejected, self.threshold)
            for verdict, spans in zip(verdicts.values(), found, strict=True):
                verdict.spans = spans
        if self._settings.salvage:
            for document, verdict in verdicts.items():
                verdict.readable_spans = readable_spans(sentences, document, self.threshold)

    def _add_coherence(
        self, verdicts: list[Verdict], analysis: Analysis, cut: Windows, features: Matrix
    ) -> None:
        assert self._coherence is not None
        assessment = self._coherence.assess(analysis, cut, features)
        lowest = self._settings.min_coherence
        named = self._coherence.features(assessment) if self._settings.features else []
        for at, verdict in enumerate(verdicts):
            verdict.coherence, verdict.coherent = assessment.scores[at], assessment.coherent[at]
            if lowest is not None and verdict.coherence < lowest:
                verdict.reject("disjointed")
            if verdict.features is not None:
                verdict.features |= named[at]
            if verdict.spans is not None:
                found = assessment.breaks(at) + error_spans(analysis, cut.documents[at])
                verdict.spans = sorted({*verdict.spans, *found})


@lru_cache(maxsize=2)
def _reload(settings: Settings, version: str) -> Scorer:
    """A pool sends its scorer with every task; each process loads it once."""
    scorer = Scorer(settings)
    if scorer.version != version:
        raise BundleError(f"the bundle changed from {version} to {scorer.version} while in use")
    return scorer
