"""Which steps the options ask for, in their order."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from stream_app.analysis.language import OTHER_LANGUAGE
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.cascade import Cascade
from stream_app.scoring.options import ANY, Options
from stream_app.scoring.packs import open_wanted
from stream_app.scoring.pipeline import Pipeline

from .clean import Clean
from .content import Content
from .doubt import Doubt
from .explain import Explain
from .features import Features
from .languages import Judge, Languages, NameLanguage
from .nothing_left import NothingLeft
from .notices import notice_steps
from .perplexity import Perplexity
from .reasons import Reasons
from .salvage import Salvage
from .score import Rate, Score
from .screen import Screen
from .status import Status
from .step import Step
from .trim import Trimmer
from .write import Write


def plan(bundle: Bundle, options: Options) -> list[Step]:
    reading: list[Step] = [Content(bundle, options)]
    if not options.keep_notices:
        reading.append(Status())
    wanted = open_wanted(bundle, options.languages)
    is_alone = list(wanted.values()) == [bundle]
    judge = partial(
        _judge,
        notices=notice_steps(bundle, options),
        foreign=bundle.lexicon.language.screening.other_language if is_alone else OTHER_LANGUAGE,
    )
    if is_alone:
        return [*reading, *judge(bundle, options).steps]
    # A pack has no parser.
    unparsed = replace(options, profile="fast", coherence=False, min_coherence=None)
    judges = {
        code: judge(each, options if each is bundle else unparsed) for code, each in wanted.items()
    }
    return [*reading, Languages(judges)]


def _judge(bundle: Bundle, options: Options, notices: Sequence[Step], foreign: str) -> Judge:
    cascade = Cascade.load(bundle, options.engine, options.profile)
    by_sentence = cascade
    if options.profile == "full" and (options.explain or options.salvage or options.clean):
        # The deep parser's work is capped by window, and spans look at every sentence.
        by_sentence = Cascade.load(bundle, "fused", "fast")
    naming = (
        [] if bundle.lexicon.language.code == ANY else [NameLanguage(cascade.pipeline, foreign)]
    )
    scoring = [Screen(cascade.pipeline, foreign), *notices, Score(cascade)]
    closing = [
        Rate(),
        Reasons(cascade.model),
        *naming,
        NothingLeft(),
        *_extras(options, cascade.pipeline, by_sentence),
        Write(options),
    ]
    steps = [Clean(scoring, Trimmer(by_sentence), closing)] if options.clean else scoring + closing
    return Judge(cascade.pipeline, steps)


def _extras(options: Options, pipeline: Pipeline, by_sentence: Cascade) -> list[Step]:
    steps: list[Step] = []
    # Only a lexicon can tell a misread word.
    if options.clean and pipeline.language.code != ANY:
        steps.append(Doubt(pipeline.bundle))
    if options.features:
        steps.append(Features(pipeline.names))
    if options.explain:
        steps.append(Explain(by_sentence))
    if options.salvage:
        steps.append(Salvage(by_sentence))
    if options.coherence or options.min_coherence is not None:
        # Imported here, so that it costs nothing without the flag.
        from .coherence import Coherence

        steps.append(Coherence(pipeline, options))
    if options.kenlm_model is not None:
        steps.append(
            Perplexity(options.kenlm_model, options.min_perplexity, options.max_perplexity)
        )
    return steps
