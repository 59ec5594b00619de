"""Each training stage learns what a tiny data set holds, and serving reads what it wrote."""

from random import Random

import numpy as np
import pytest

from model_export.coherence.examples import Example, broken_copies
from model_export.coherence.regressor import RELATED, Evidence, Regressor
from model_export.coherence.train import best_threshold
from model_export.discourse import links, lsa
from model_export.discourse.rst import measure_rst, train_rst
from model_export.discourse.treebank import RstDocument, read_tree
from model_export.language.vocabulary import make_lexicon
from model_export.learning.export import run_onnx
from model_export.learning.joining import join
from model_export.learning.metrics import precision_recall_f
from stream_app.analysis.discourse.links import Link, LinkModel
from stream_app.analysis.discourse.lsa import LsaSpace, similarities
from stream_app.analysis.discourse.rhetoric import RELATIONS, Nucleus
from stream_app.analysis.tokeniser import Tokeniser
from tests.coherence.synthetic import random_model
from tests.coherence.texts import PASSAGES

TREE = """<rst><header><relations>
<rel name="joint-list" type="multinuc"/><rel name="causal-cause" type="rst"/>
<rel name="organization-heading" type="rst"/></relations></header><body>
<segment id="1" parent="6" relname="organization-heading">News .</segment>
<segment id="2" parent="6" relname="joint-list">We left</segment>
<segment id="3" parent="2" relname="causal-cause">because it rained .</segment>
<segment id="4" parent="6" relname="joint-list">They stayed .</segment>
<segment id="5" parent="6" relname="joint-list">Nobody minded .</segment>
<group id="6" type="multinuc"/></body></rst>"""


def test_a_tree_is_binarised_to_the_right():
    units, nodes = read_tree(TREE)
    assert units[2] == "because it rained ."
    assert [(*node[:3], RELATIONS[node[3]], node[4]) for node in nodes.tolist()] == [
        (1, 2, 3, "causal", Nucleus.LEFT),
        (3, 4, 5, "joint", Nucleus.BOTH),
        (1, 3, 5, "joint", Nucleus.BOTH),
        (0, 1, 5, "organization", Nucleus.RIGHT),
    ]


def test_the_parser_learns_a_tree_and_is_measured_against_another():
    text = "News. We left because it rained. They stayed. Nobody minded."
    # As a cause of the second unit, the fourth is joined to it while the parser could still shift.
    tree = TREE.replace(
        '"4" parent="6" relname="joint-list"', '"4" parent="2" relname="causal-cause"'
    )
    documents = [RstDocument(text, *read_tree(tree))] * 10
    analyse = Tokeniser(make_lexicon(text.lower().replace(".", "").split(), {})).analyse
    arrays = train_rst(documents, analyse)
    assert set(measure_rst(arrays, documents, analyse).values()) == {1}
    # The first tree shares three of its four nodes with the one that was learnt.
    other = measure_rst(arrays, [RstDocument(text, *read_tree(TREE))], analyse)
    assert (other["cuts"], other["span"], other["full"]) == (1, 0.75, 0.75)


@pytest.mark.parametrize(
    ("word", "stem"),
    [
        *[("cities", "city"), ("boxes", "box"), ("stopped", "stop"), ("meetings", "meet")],
        *[("them", "they"), ("news", "news"), ("thing", "thing"), ("children", "child")],
    ],
)
def test_stems(word, stem):
    words = "the new city box stop meet they child meeting".split()  # noqa: SIM905
    lexicon = make_lexicon(list(dict.fromkeys([*words, word])), {})
    assert lexicon.words[lsa.find_stems(lexicon.ids)[lexicon.ids[word]]] == stem


def test_lsa_relates_words_that_share_passages():
    rng, letters = Random(0), "bcfjklmnpqrtvwz"
    topics = [[f"{a}{b}{c}a" for c in "bcf"] for a in letters for b in letters[:8]]
    lexicon = make_lexicon([word for topic in topics for word in topic], {})
    passages = [" ".join(rng.sample(topic, 2)) for topic in topics * 30]
    space = LsaSpace(lsa.train_lsa(passages, lexicon))
    analysis = Tokeniser(lexicon).analyse(["Bbba. Bbca. Ccba."])
    _, same, different = similarities(analysis, space.embed(analysis), 1)[:, 0]
    assert same > 0.6 > 0.3 > different


@pytest.mark.slow
def test_the_order_model_learns_which_sentence_comes_next():
    steps = ["First go.", "Second go.", "Third go.", "Fourth go.", "Last go."]
    analyse = Tokeniser(make_lexicon([step.split()[0].lower() for step in steps], {})).analyse
    space = LsaSpace(random_model())
    arrays = links.train_links([" ".join(steps)] * 9600, analyse, space)
    analysis = analyse([" ".join(steps), " ".join(reversed(steps))])
    logits = LinkModel(arrays, space).link(analysis, space.embed(analysis))
    said = logits[: Link.UNRELATED].argmax(axis=0)
    assert said[4, :3].tolist() == [Link.NEXT, Link.SECOND_NEXT, Link.FAR_AFTER]
    assert said[9, :3].tolist() == [Link.PREVIOUS, Link.SECOND_PREVIOUS, Link.FAR_BEFORE]


def test_copies_keep_their_fold_and_borrow_from_other_groups():
    clean = [Example(" ".join(parts), "mixed", str(n), 4, 3) for n, parts in enumerate(PASSAGES)]
    copies = list(broken_copies(clean, Random(0)))
    assert {copy.fold for copy in copies} == {4}
    assert {"ordered", "shuffled", "spliced"} < {copy.kind for copy in copies}
    for copy in copies:
        own = PASSAGES[int(copy.group)]
        kept = [sentence for sentence in own if sentence in copy.text]
        assert (copy.text.split() == " ".join(own).split()) == (copy.kind == "ordered")
        if copy.kind != "halves":
            assert kept == (own if copy.kind in ("ordered", "shuffled") else [])


@pytest.mark.slow
def test_the_regressor_learns_from_ratings_sets_and_pairs():
    rng, names = np.random.default_rng(0), ["rubric", "people", "grid_none_none", RELATED]
    rows = rng.standard_normal((600, 4), np.float32) / 2
    rows[:, 3] = 0
    ratings = np.append(2 + np.sign(rows[:300, 0]), 40 + rows[300:, 1]).astype(float)
    rows[500:] = rows[400:500] - np.float32([0, 0, 0.3, 0])
    pairs = np.column_stack([np.arange(400, 500), np.arange(500, 600)])
    weights, sets = 1.0 * (np.arange(600) < 300), [(np.arange(300, 400), 1)]
    regressor = Regressor(Evidence(rows, ratings, weights, 2 * ratings - 1, sets, pairs), names)
    sound = np.float32([0.5, 0, 0, 0])
    probes = np.vstack([sound, sound + np.eye(4)[1:3] / 2, -sound, sound - np.eye(4)[3], [9] * 4])
    base, people, order, poor, unrelated, far = run_onnx(join(regressor.predict, rows), probes)[
        :, 0
    ]
    assert base - unrelated == pytest.approx(0.15, abs=1e-3)
    assert 1 <= poor < 1.4 < 2.5 < base < min(people, order) - 0.02
    assert 2.6 < max(people, order) <= far <= 3


def test_the_threshold_parts_the_classes():
    scores, low = np.array([1.1, 1.5, 1.7, 1.9, 2.4, 2.9]), np.arange(6) < 3
    assert 1.7 < best_threshold(scores, low) <= 1.9
    assert precision_recall_f(scores < 1.6, low) == pytest.approx((1, 2 / 3, 0.8))
