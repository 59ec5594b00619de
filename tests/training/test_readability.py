"""The parts of the shipped readability model, on made-up features."""

from dataclasses import replace

import numpy as np
import pytest

from model_export.learning.describing import varying
from model_export.learning.export import ExportError, run_onnx, to_onnx
from model_export.learning.figures import agreement
from model_export.learning.joining import join, predicted
from model_export.learning.learners import make_learner
from model_export.learning.tracing import OPERATORS
from model_export.readability.adjustment import KEEP, THRESHOLD, Adjustment, shifted
from model_export.readability.examples import WRAPPED, Example, damaged, hard_wrapped, reformatted
from model_export.readability.quick import cascaded, quick_to_onnx
from model_export.readability.reasons import DEFECTS, fit_reasons
from model_export.readability.regressor import Regressor
from model_export.readability.teacher import taught_scores
from model_export.readability.training_set import TrainingSet
from tests.scoring.prose import MORE, PARAGRAPHS


@pytest.fixture(scope="module")
def training():
    """Feature 0 is the quality of real text, and feature 1 marks the copies that were wrecked.

    Feature 2 tells a little of the quality too, but wrapping scrambles it.
    """
    rng = np.random.default_rng(0)
    rows = rng.random((3000, 4), dtype=np.float32)
    wrecked = rows[:, 1] > 0.8
    scores = np.where(wrecked, 1.5, 3 + 1.8 * rows[:, 0] + 0.2 * rows[:, 2]).astype(float)
    wrapped = rows[~wrecked]
    wrapped[:, 2] = rng.permutation(wrapped[:, 2])
    kinds = np.append(np.where(wrecked, "shuffled_words", "mixed"), [WRAPPED] * len(wrapped))
    rows, scores = np.vstack([rows, wrapped]), np.append(scores, scores[~wrecked])
    examples = [
        Example("", score, ("salad",) * int(score < 2), "", kind)
        for score, kind in zip(scores, kinds, strict=True)
    ]
    weights = np.where(kinds == WRAPPED, 0.0, 1.0)
    return TrainingSet(examples, rows, np.ones(len(rows), bool), scores, weights, kinds, kinds)


@pytest.fixture(scope="module")
def regressor(training):
    return Regressor.fit(training, taught_scores(training))


@pytest.mark.slow
def test_the_regressor_follows_real_text_until_it_sees_damage(training, regressor):
    probes = np.array([[0.1, 0.3, 0.5, 0.5], [0.9, 0.3, 0.5, 0.5], [0.9, 0.95, 0.5, 0.5]], "f4")
    scores = run_onnx(join(regressor.predict, training.rows), probes)[:, 0]
    assert scores == pytest.approx([3.2, 4.8, 1.5], abs=0.4)
    is_wrecked = training.kinds == "shuffled_words"
    assert taught_scores(training)[is_wrecked & (training.rows[:, 0] > 0.8)].min() > 4


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["spam", "spun_random", "spun_synonyms"])
def test_a_detector_rejects_junk_that_the_teacher_passes(training, kind):
    is_junk = (training.rows[:, 3] > 0.9) & (training.kinds == "mixed")
    kinds, scores = np.where(is_junk, kind, training.kinds), np.where(is_junk, 2, training.scores)
    junky = replace(training, kinds=kinds, scores=scores)
    regressor = Regressor.fit(junky, np.full(len(junky.rows), 4.0))
    junk, sound = regressor.predict(np.array([[0.5, 0.3, 0.5, 0.98], [0.5, 0.3, 0.5, 0.3]], "f4"))
    assert junk < THRESHOLD < sound


@pytest.mark.slow
def test_the_regressor_ignores_what_wrapping_changes(training, regressor):
    plain, wrapped = regressor.predict(training.rows)[training.wrapping_pairs.T]
    # By the labels alone, the two would differ by 0.07.
    assert np.median(abs(plain - wrapped)) < 0.01


def test_a_wrapped_copy_has_the_same_words_and_paragraphs():
    source = Example("\n\n".join(PARAGRAPHS), 4.5, (), "page", "mixed")
    (copy,) = hard_wrapped([source])
    assert max(map(len, copy.text.splitlines())) <= 100
    assert [" ".join(part.split()) for part in copy.text.split("\n\n")] == [*PARAGRAPHS]


def test_a_constant_feature_is_left_out():
    names, columns = varying(["a", "b", "c"], np.array([[0, 1, 2], [1, 1, 0]], "f4"))
    assert (names, columns.tolist()) == (["a", "c"], [True, False, True])


def test_reasons_name_the_defect_that_a_feature_marks(training):
    model = fit_reasons(training, training.scorable)
    chances = run_onnx(to_onnx(model, training.rows), [[0.9, 0.98, 0.5, 0.5], [0.9, 0.2, 0.5, 0.5]])
    assert DEFECTS[chances[0].argmax()] == "salad"
    assert chances[0].max() > 0.5 > chances[1].max()


@pytest.mark.parametrize("further", [0, 2])
def test_an_adjustment_keeps_the_stated_share_of_good_texts(training, further):
    own = 4 - further
    rows, labels = training.rows, 3.5 + training.rows[:, 0] + 0.5 * training.rows[:, 3]
    model = make_learner("linear").fit(rows[:, :own], 5 * rows[:, 0])
    adjustment = Adjustment.fit(model.predict(rows[:, :own]), rows[:, own:], labels)
    scores = run_onnx(adjustment.to_onnx(to_onnx(model, rows[:, :own]), rows), rows)[:, 0]
    assert (scores >= THRESHOLD).mean() == pytest.approx(KEEP, abs=0.002)
    assert len(adjustment.weights) == further
    assert all(adjustment.weights[1:] > 0.2)


def test_a_joined_graph_that_computes_something_else_is_refused(training, monkeypatch):
    rows = training.rows
    model = make_learner("linear").fit(rows, training.scores)
    monkeypatch.setitem(OPERATORS, "tanh", "Neg")
    with pytest.raises(ExportError, match=r"differ by up to .* for the joined model"):
        join(lambda rows: np.tanh(predicted(model, rows)), rows)


def test_copies_stay_in_their_sources_group_and_never_outscore_it():
    sources = [Example(text, 4.5, (), f"page{n}", "mixed") for n, text in enumerate(PARAGRAPHS)]
    copies = [*damaged(sources, [MORE], 3, seed=0), *reformatted(sources, [MORE], 3, seed=0)]
    assert {copy.group for copy in copies} == {"page0", "page1", "page2"}
    assert max(copy.score for copy in copies) == 4.5
    assert {copy.score for copy in copies if copy.kind == "shuffled_words"} == {1.5}


def test_a_text_without_a_score_counts_as_rejected():
    scores, labels = np.array([4.0, np.nan, 2.0, np.nan, 3.0]), np.array([5, 4, 2, 1, 2.0])
    figures = agreement(scores, labels, np.arange(5))
    assert (figures["kept"], figures["caught"]) == pytest.approx((1 / 2, 2 / 3))
    assert figures["pearson"] == pytest.approx(np.corrcoef([4, 2, 3], [5, 2, 2])[0, 1])


@pytest.mark.slow
def test_the_quick_regressor_speaks_only_where_it_is_sure(training, regressor):
    probes = np.array([[0.9, 0.3, 0.5, 0], [0.1, 0.3, 0.5, 0], [0.9, 0.95, 0.5, 0]], "f4")
    scores = run_onnx(quick_to_onnx(regressor, training.rows, offset=0.5), probes)[:, 0]
    assert scores.tolist() == [pytest.approx(4.84, abs=0.2), 0, pytest.approx(2.3, abs=0.3)]
    both = cascaded(regressor.predict(probes), np.full(3, 2.5))
    assert shifted(both, 0.5) == pytest.approx([scores[0], 3, scores[2]], abs=1e-3)


def test_an_offset_moves_the_threshold_in_full_and_the_top_of_the_scale_not_at_all():
    assert shifted(np.array([1, 2.5, 3.75, 5]), 0.5).tolist() == [1.5, 3, 4, 5]
