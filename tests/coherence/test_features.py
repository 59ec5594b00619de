"""The coherence features on worked examples, and across blocks and batches."""

import numpy as np
import pytest

from stream_app.analysis.discourse.rhetoric import NODE, RELATIONS, Forest
from stream_app.analysis.layout import SENTENCE, TOKEN, Analysis
from stream_app.analysis.syntax.codes import Role, Tag
from stream_app.errors import BundleError
from stream_app.features.coherence import describe
from stream_app.features.coherence.describe import CoherenceFeatures
from stream_app.features.coherence.rhetoric import RhetoricFeatures
from tests.coherence.synthetic import random_analysis, random_model, whole_documents

MODEL = random_model()
FEATURES = CoherenceFeatures(MODEL)


def subjects(words, model=MODEL):
    """The features of a document whose every sentence is one noun, its subject."""
    tokens = np.zeros(len(words), TOKEN)
    tokens["word"], tokens["tag"], tokens["role"] = words, Tag.NN, Role.SUBJECT
    sentences = np.array([(place, place + 1, 0, 1) for place in range(len(words))], SENTENCE)
    analysis = Analysis([""], tokens, sentences, np.array([[0, len(words)]], np.int32))
    (row,) = CoherenceFeatures(model).describe(analysis, analysis.documents).features
    return dict(zip(FEATURES.names, row, strict=True))


def test_type_token_ratios_of_the_paper():
    # Ten subject-subject transitions, by one word and by five.
    one, five = subjects([10] * 11), subjects(np.repeat([10, 12, 14, 16, 18], 3))
    assert one["grid_subject_subject"] == 1
    assert one["type_token_subject_subject"] == pytest.approx(0.1)
    assert five["type_token_subject_subject"] == pytest.approx(0.5)
    assert five["grid_subject_none"] == pytest.approx(4 / (5 * 14))


@pytest.mark.parametrize(("between", "expected"), [(5, 0), (6, 1), (31, 1), (32, 0)])
def test_max_lsa_needs_more_than_five_sentences_between(between, expected):
    rows = np.full_like(MODEL["rows"], -1)
    rows[10] = 0
    model = MODEL | {"rows": rows, "weights": np.ones_like(MODEL["weights"])}
    found = subjects([12, 10, *[12] * between, 10], model)
    assert found["max_lsa"] == pytest.approx(expected, abs=0.01)


def test_relation_ngrams_run_from_parent_to_child():
    joint, causal, purpose = map(RELATIONS.index, ("joint", "causal", "purpose"))
    every = {"bigrams": np.arange(225, dtype=np.int32), "trigrams": np.arange(3375, dtype=np.int32)}
    group = RhetoricFeatures(MODEL | every)
    nodes = [(2, 3, 4, purpose, 0, 1), (1, 2, 4, causal, 0, 2), (0, 1, 4, joint, 2, -1)]
    single, row = group.of_forest(Forest(np.array(nodes, NODE), np.array([0, 0, 3])))
    assert not single.any()
    assert {name: value for name, value in zip(group.names, row, strict=True) if value} == {
        **dict.fromkeys(["rst_joint", "rst_causal", "rst_purpose"], 1 / 3),
        **dict.fromkeys(["rst_joint_causal", "rst_causal_purpose", "rst_leaf_purpose"], 1 / 2),
        **dict.fromkeys(["rst_leaf_joint", "rst_leaf_causal"], 1 / 4),
        **dict.fromkeys(["rst_joint_causal_purpose", "rst_root_joint"], 1),
    }


@pytest.mark.parametrize("seed", range(4))
def test_blocks_do_not_change_the_features(seed, monkeypatch):
    analysis = random_analysis(seed, most_sentences=200)
    ranges = np.array(
        [
            (start, min(start + 9, end))
            for first, end in analysis.documents
            for start in range(first, end, 9)
        ],
        np.int32,
    )
    whole = FEATURES.describe(analysis, ranges)
    monkeypatch.setattr(describe, "BLOCK_SENTENCES", 16)
    blocks = FEATURES.describe(analysis, ranges)
    assert np.isfinite(whole.features).all()
    np.testing.assert_allclose(blocks.features, whole.features, atol=1e-5)
    np.testing.assert_allclose(blocks.joints, whole.joints, atol=1e-5)
    assert np.flatnonzero(np.isinf(whole.joints)).tolist() == [*whole_documents(analysis)[:, 0]]


def test_no_ranges_give_no_rows():
    features, _ = FEATURES.describe(random_analysis(1), np.empty((0, 2), np.int32))
    assert features.shape == (0, len(FEATURES.names))
    assert len(set(FEATURES.names)) == len(FEATURES.names)


@pytest.mark.parametrize("bounds", [(-1, 2), (2, 2), (0, 999)])
def test_a_range_outside_the_sentences_is_refused(bounds):
    with pytest.raises(ValueError, match="range"):
        FEATURES.describe(random_analysis(1), np.array([bounds], np.int32))


@pytest.mark.parametrize("name", MODEL)
def test_a_missing_or_misshapen_table_is_refused(name):
    with pytest.raises(BundleError, match=name):
        CoherenceFeatures({key: array for key, array in MODEL.items() if key != name})
    with pytest.raises(BundleError, match=name):
        CoherenceFeatures(MODEL | {name: MODEL[name][None]})


@pytest.mark.parametrize(
    ("name", "value"),
    [("rows", 9), ("label_relations", 15), ("bigrams", 225), ("pair_weights", np.nan)],
)
def test_a_value_out_of_range_is_refused(name, value):
    with pytest.raises(BundleError, match=name):
        CoherenceFeatures(MODEL | {name: np.full_like(MODEL[name], value)})
