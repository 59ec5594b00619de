"""The shipped coherence models, through the Scorer."""

from random import Random

import orjson
import pytest

from model_export.bundle.writing import write_bundle
from model_export.data.labelled import Passage
from model_export.evaluation.coherence_tables import coherence_tables
from model_export.evaluation.study import Study, StudyPlan
from stream_app import Scorer
from stream_app.errors import BundleError, ReadgateError
from stream_app.features.coherence.rhetoric import RhetoricFeatures
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.coherence import MAX_BREAKS, REGRESSOR_FILE, SETTINGS_FILE, TREE_FILE
from tests.coherence.texts import BREAD, COMPILER, FERRY, ILLNESS, PASSAGES, spliced


@pytest.fixture(scope="module")
def scorer():
    return Scorer.load(coherence=True, explain=True, features=True)


def breaks(verdict, text):
    return [text[span.start : span.end] for span in verdict.spans if span.reason == "disjointed"]


def missed(*values, reason):
    """A real miss of the shipped model. Strict, so that a better model has the mark removed."""
    return pytest.param(*values, marks=pytest.mark.xfail(reason=reason, strict=True))


@pytest.mark.parametrize("number", range(5))
def test_connected_text_is_coherent_and_only_spliced_text_has_breaks(scorer, number):
    texts = [" ".join(PASSAGES[number]), " ".join(spliced(number))]
    whole, broken = scorer.score_batch(texts)
    assert whole.coherent
    assert not breaks(whole, texts[0])
    assert len(set(breaks(broken, texts[1])) & set(spliced(number)[1:])) >= 2


@pytest.mark.parametrize("number", [0, 1, 2, missed(3, reason="it scores 2.2"), 4])
def test_spliced_text_is_not_coherent(scorer, number):
    assert scorer.score(" ".join(spliced(number))).coherent is False


@pytest.mark.parametrize("number", range(5))
def test_connected_text_outscores_spliced_text_by_half_a_point(scorer, number):
    whole, broken = scorer.score_batch([" ".join(PASSAGES[number]), " ".join(spliced(number))])
    assert 1 <= broken.coherence < whole.coherence - 0.5 < 2.5


def test_passages_outscore_their_shuffled_sentences(scorer):
    rng, wins = Random(0), 0
    for passage in PASSAGES:
        orders = [passage, *(rng.sample(passage, len(passage)) for _ in range(10))]
        ordered, *shuffled = scorer.score_batch([" ".join(order) for order in orders])
        wins += sum(ordered.coherence > other.coherence for other in shuffled)
    assert wins >= 40


@pytest.mark.parametrize(
    ("first", "second"),
    [
        missed(BREAD, COMPILER, reason="the joint has -1.3, where a break needs -1.5"),
        (FERRY, ILLNESS),
    ],
)
def test_the_seam_between_two_texts_is_marked(scorer, first, second):
    text = " ".join(first[:4] + second[:4])
    assert breaks(scorer.score(text), text) == [second[0]]


def test_length_does_not_make_spliced_text_coherent(scorer):
    rng = Random(0)
    parts = [one for _ in range(20) for one in spliced(rng.randrange(5))]
    text = " ".join(parts)
    verdict = scorer.score(text)
    assert not verdict.coherent
    assert MAX_BREAKS <= len(breaks(verdict, text)) < len(parts) // 2


def test_a_score_does_not_depend_on_the_batch(scorer):
    texts = [" ".join(FERRY), "", " ".join(BREAD * 30), FERRY[0], FERRY[0] + "\n*" * 5000]
    together = [verdict.coherence for verdict in scorer.score_batch(texts)]
    assert together == pytest.approx([scorer.score(text).coherence for text in texts], abs=0.002)
    assert together[1] is None


def test_one_sound_sentence_has_no_break(scorer):
    verdict = scorer.score(FERRY[0])
    assert verdict.coherent
    assert not breaks(verdict, FERRY[0])


def test_features_hold_every_group_of_the_paper(scorer):
    features = scorer.score(" ".join(BREAD + FERRY)).features
    for name in "grid_subject_none", "type_token_none_subject", "rst_elaboration", "paper_tree_low":
        assert 0 < features[name] <= 1
    assert features["max_lsa"] != 0
    assert sum(value for name, value in features.items() if name.startswith("rst_root_")) == 1


def test_the_rst_parser_runs_only_for_the_papers_tree(scorer, monkeypatch):
    texts = [" ".join(FERRY), " ".join(spliced(0))]
    expected = [verdict.coherence for verdict in scorer.score_batch(texts)]
    monkeypatch.delattr(RhetoricFeatures, "fill")
    plain = Scorer.load(coherence=True).score_batch(texts)
    assert [verdict.coherence for verdict in plain] == expected
    with pytest.raises(AttributeError, match="fill"):
        scorer.score_batch(texts)


def test_under_the_paper_profile_the_tree_decides(scorer):
    texts = [" ".join(parts) for parts in (*PASSAGES, *map(spliced, range(5)))]
    words = [word.title() for word in " ".join(texts[:5]).split() if len(word) > 5]
    texts.append("\n".join([*filter(str.isalpha, words)][::2]))
    ours = scorer.score_batch(texts)
    by_tree = [verdict.features["paper_tree_low"] <= 0.5 for verdict in ours]
    assert by_tree != [verdict.coherent for verdict in ours]
    assert set(by_tree) == {True, False}
    paper = Scorer.load(coherence=True, profile="paper").score_batch(texts)
    assert [verdict.coherent for verdict in paper] == by_tree
    assert [verdict.coherence for verdict in paper] == [verdict.coherence for verdict in ours]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"features": ["no_such_feature"]}, "needs 'no_such_feature'"),
        ({"tree_features": ["max_lsa"]}, f"{TREE_FILE} takes"),
        ({"features": 3}, "malformed"),
        ({"threshold": 7}, "threshold"),
        (None, "no coherence model"),
    ],
)
def test_a_bundle_that_does_not_fit_is_refused(tmp_path, change, message):
    shipped = Bundle.open()
    files = {name: shipped.read(name) for name in shipped.manifest.files}
    if change is None:
        del files[SETTINGS_FILE], files[REGRESSOR_FILE]
    else:
        files[SETTINGS_FILE] = orjson.dumps(orjson.loads(files[SETTINGS_FILE]) | change)
    write_bundle(tmp_path / "bundle", files, shipped.manifest)
    with pytest.raises(BundleError, match=message):
        Scorer.load(tmp_path / "bundle", coherence=True, features=True)


def rated_passages(high, low):
    rated = [(parts, high) for parts in PASSAGES] * 6 + [(spliced(n), low) for n in range(5)] * 4
    return [
        Passage(str(number), " ".join(parts), str(number), coherence=rating)
        for number, (parts, rating) in enumerate(rated)
    ]


@pytest.mark.parametrize(("high", "low"), [(2, 1), (4.5, 2)])
def test_the_papers_tables_on_either_scale(scorer, tmp_path, high, low):
    study = Study(tmp_path / "set.jsonl", rated_passages(high, low), scorer, StudyPlan(folds=5))
    systems, groups, _ = coherence_tables(study)
    rows = {row[0]: row[1:] for row in systems.rows}
    assert rows["Majority class"] == pytest.approx([0, 0, 0, 0.6, 1, 0.75])
    recall = sum(not scorer.score(" ".join(spliced(n))).coherent for n in range(5)) / 5
    precision = 30 / (30 + 20 * (1 - recall))  # of the high class, which takes the missed ones
    assert rows["This bundle"] == pytest.approx(
        [1, recall, 2 * recall / (1 + recall), precision, 1, 2 * precision / (1 + precision)]
    )
    assert rows["Paper's tree"][2] > 0.8
    assert sum(row[3] for row in groups.rows) == pytest.approx(1)


@pytest.mark.xfail(reason="one of the five spliced texts is called coherent", strict=True)
def test_the_bundle_parts_the_classes_without_a_mistake(scorer, tmp_path):
    study = Study(tmp_path / "set.jsonl", rated_passages(2, 1), scorer, StudyPlan(folds=2))
    assert coherence_tables(study)[0].rows[-1] == ["This bundle", *[1] * 6]


def test_tables_say_what_they_lack(scorer, tmp_path):
    unrated = Study(tmp_path / "set.jsonl", rated_passages(None, None), scorer, StudyPlan())
    (table,) = coherence_tables(unrated)
    assert "rating" in table.notes[0]
    plain = Study(tmp_path / "set.jsonl", rated_passages(3, 1), Scorer.load(), StudyPlan())
    with pytest.raises(ReadgateError, match="--coherence"):
        coherence_tables(plain)
