"""The compiled discourse stages give what their plain Python references give."""

import numpy as np
from hypothesis import given, settings

from stream_app.analysis.discourse.links import LinkModel
from stream_app.analysis.discourse.lsa import LsaSpace, similarities
from stream_app.analysis.discourse.pairs import REACH, pair_features
from stream_app.analysis.discourse.parser import Parser, state_examples
from stream_app.analysis.discourse.segmenter import Segmenter, cut_examples
from stream_app.analysis.layout import Ending
from stream_app.features.coherence.entity_grid import EntityGrid
from tests.coherence.synthetic import (
    plain_sentences,
    random_analysis,
    random_model,
    seeds,
    whole_documents,
)
from tests.reference import entity_grid, links, lsa, rst

MODEL = random_model()
SPACE = LsaSpace(MODEL)


@given(seeds)
@settings(max_examples=20, deadline=None)
def test_similarities(seed):
    analysis = random_analysis(seed)
    vectors = [lsa.embed(MODEL, sentence) for sentence in plain_sentences(analysis)]
    expected = np.zeros((len(vectors), 5))
    for first, end in analysis.documents:
        for index in range(first, end):
            for lag in range(min(5, index - first)):
                expected[index, lag] = vectors[index] @ vectors[index - lag - 1]
    found = similarities(analysis, SPACE.embed(analysis), 5)
    np.testing.assert_allclose(found, expected, atol=0.003)


@given(seeds)
@settings(max_examples=40, deadline=None)
def test_entity_grid(seed):
    analysis, grid = random_analysis(seed), EntityGrid(MODEL)
    ranges, sentences = whole_documents(analysis), plain_sentences(analysis)
    found = np.empty((len(ranges), len(grid.names)), np.float32)
    grid.fill(analysis, ranges, found)
    for row, (first, end) in zip(found, ranges, strict=True):
        expected = entity_grid.features(MODEL, sentences[first:end])
        np.testing.assert_allclose(row, expected, atol=1e-6)


@given(seeds)
@settings(max_examples=6, deadline=None)
def test_links_in_serving_and_pair_features_in_training(seed):
    analysis = random_analysis(seed, most_sentences=24)
    found = LinkModel(MODEL, SPACE).link(analysis, SPACE.embed(analysis))
    expected, sentences = np.zeros_like(found), plain_sentences(analysis)
    for first, end in analysis.documents:
        document = sentences[first:end]
        for later in range(1, len(document)):
            for lag in range(min(REACH, later)):
                expected[:, first + later, lag] = links.link(
                    MODEL, document, later - lag - 1, later
                )
            features = pair_features(SPACE, analysis, [first + later], [first + later - 1])
            reference = links.pair_features(MODEL, document, later, later - 1)
            np.testing.assert_allclose(features[0], reference, atol=0.003)
    np.testing.assert_allclose(found, expected, atol=0.005)


@given(seeds)
@settings(max_examples=20, deadline=None)
def test_segmenter_and_parser(seed):
    analysis = random_analysis(seed)
    expected, line_ended = [], True
    for sentence, ending in zip(
        plain_sentences(analysis), analysis.sentences["ending"], strict=True
    ):
        opening, *rest = rst.segment(MODEL, sentence)
        expected += [(1 + line_ended, opening), *((0, unit) for unit in rest)]
        line_ended = bool(ending & Ending.LINE_END)
    units = Segmenter(MODEL).segment(analysis)
    assert (units["end"] - units["first"]).tolist() == [len(unit) for _, unit in expected]

    spans = np.searchsorted(units["sentence"], whole_documents(analysis))
    nodes, offsets = Parser(MODEL).parse(analysis, units, spans)
    for tree, (first, end) in enumerate(spans):
        found = [
            (start - first, split - first, stop - first, relation, nucleus)
            for start, split, stop, relation, nucleus, _ in nodes[offsets[tree] : offsets[tree + 1]]
        ]
        assert found == rst.parse(MODEL, expected[first:end])
    for node in nodes[nodes["parent"] >= 0]:
        start, split, stop, *_ = nodes[node["parent"]]
        assert (node["first"], node["end"]) in [(start, split), (split, stop)]
    assert (nodes["parent"] < 0).sum() == (np.diff(spans) > 1).sum()


def test_training_examples_are_what_serving_sees():
    analysis = random_analysis(3)
    units = Segmenter(MODEL).segment(analysis)
    slots, cuts = cut_examples(analysis, units)
    assert cuts.any()
    assert np.array_equal(MODEL["cut_weights"][slots].sum(axis=1) + MODEL["cut_bias"] > 0, cuts)

    nodes = Parser(MODEL).parse(analysis, units, [(0, len(units))]).nodes
    slots, built, free = state_examples(analysis, units, nodes)
    scores = MODEL["state_weights"][slots].sum(axis=1)
    assert np.array_equal(scores[free, 0] > 0, built[free] >= 0)
    labels = scores[built >= 0, 1:28].argmax(axis=1)
    assert np.array_equal(MODEL["label_relations"][labels], nodes["relation"])
