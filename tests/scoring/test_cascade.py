"""Skipping the parser on plainly good windows changes the cost, and nothing else."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_app import Scorer
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.cascade import Cascade
from stream_app.scoring.pipeline import Pipeline
from stream_app.scoring.readability import ReadabilityModel
from stream_app.scoring.windows import Windows
from tests.analysis.texts import batches
from tests.coherence.texts import BREAD, COMPILER
from tests.scoring.prose import GOOD, MENU

SOUND = " ".join(COMPILER)
TEXTS = [SOUND, MENU, "", GOOD, " ".join(BREAD), "\n".join([SOUND, *[MENU] * 12, *BREAD])]


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(Bundle.open())


def test_only_doubtful_windows_are_parsed(pipeline):
    cascade = Cascade(pipeline, ReadabilityModel(pipeline.bundle, "fast", pipeline.names), "fast")
    analysis = pipeline.skim([SOUND, MENU])
    found = cascade.score(analysis, Windows(analysis).ranges)
    assert found.doubtful.tolist() == [False, True]
    menu_starts = analysis.sentences["first"][analysis.documents[1, 0]]
    assert not analysis.tokens["tag"][:menu_starts].any()
    assert (found.features == pipeline.describe([MENU])).all()


@settings(max_examples=40, deadline=None)
@given(batches, st.integers(0, 2**32 - 1))
def test_parsing_some_windows_gives_them_the_features_of_a_whole_parse(pipeline, texts, seed):
    texts = [*texts, *TEXTS]
    analysis = pipeline.skim(texts)
    ranges = Windows(analysis).ranges
    ranges = ranges[np.random.default_rng(seed).random(len(ranges)) < 0.5]
    pipeline.parse(analysis, ranges)
    found = pipeline.features(analysis, ranges, pipeline.quick_features(analysis, ranges))
    assert (found == pipeline.features(pipeline.analyse(texts), ranges)).all()


def test_options_that_need_every_parse_change_no_verdict(scorer, thorough):
    for plain, full in zip(scorer.score_batch(TEXTS), thorough.score_batch(TEXTS), strict=True):
        assert (plain.score, plain.route, plain.reasons) == (full.score, full.route, full.reasons)


def test_a_threshold_above_a_settled_score_rejects_it_with_a_reason(scorer):
    score = scorer.score(" ".join(BREAD)).score
    verdict = Scorer.load(threshold=5).score(" ".join(BREAD))
    assert (verdict.score, verdict.route, verdict.reasons) == (score, "unreadable", ["low_score"])
