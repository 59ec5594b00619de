"""Pronouns and names are linked to their entities, which the `entity_*` features then follow."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

from model_export.bundle.stage_cache import taken_from
from model_export.discourse.agreement import train_agreement
from stream_app.analysis.discourse.entities import EntityLinker, Kind
from stream_app.analysis.discourse.lsa import WORD_IDS, LsaSpace
from stream_app.errors import BundleError
from stream_app.features.coherence import DISCOURSE_FILE, ENTITIES_FILE
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.coherence import coherence_features
from stream_app.scoring.pipeline import Pipeline
from tests.coherence.synthetic import (
    plain_sentences,
    random_analysis,
    random_model,
    seeds,
    whole_documents,
)
from tests.reference import entities

SPACE = LsaSpace(random_model())
TABLES = {
    "pronouns": np.random.default_rng(0).integers(Kind.NOUN, size=WORD_IDS, dtype=np.uint8),
    "agreement": np.random.default_rng(1).integers(-70, 1, (WORD_IDS, 4), np.int8),
}


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(Bundle.open())


@given(seeds)
@settings(max_examples=30, deadline=None)
def test_the_linker_gives_what_its_reference_gives(seed):
    analysis = random_analysis(seed)
    ranges, sentences = whole_documents(analysis), plain_sentences(analysis)
    mentions, counts = EntityLinker(TABLES, SPACE).link(analysis, ranges)
    for (first, end), start, count in zip(ranges, np.cumsum(counts) - counts, counts, strict=True):
        found = [
            (sentence - first, entity - start, *rest)
            for _, sentence, entity, *rest in mentions[start : start + count].tolist()
        ]
        assert found == entities.link(random_model() | TABLES, sentences[first:end])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mary met John in London. He gave her a book.", {"He": "John", "her": "Mary"}),
        ("John met Mary in London. He gave her a book.", {"He": "John", "her": "Mary"}),
        (
            "The company hired two engineers. It paid them well.",
            {"It": "company", "them": "engineers"},
        ),
        (
            "Marie Curie won a prize. Later Curie moved, and Marie wrote.",
            {"Curie": "Curie", "Marie": "Curie"},
        ),
        ("Marie Curie won a prize. Pierre Curie was pleased.", {}),
        ("The engineers left. She was pleased.", {}),
    ],
)
def test_links_of_the_shipped_tables(pipeline, text, expected):
    analysis, bundle = pipeline.analyse([text]), pipeline.bundle
    linker = EntityLinker(bundle.arrays(ENTITIES_FILE), LsaSpace(bundle.arrays(DISCOURSE_FILE)))
    mentions, _ = linker.link(analysis, analysis.documents)
    words = [text[one["start"] : one["end"]] for one in analysis.tokens[mentions["token"]]]
    links = enumerate(mentions["entity"].tolist())
    assert {words[place]: words[first] for place, first in links if first != place} == expected


def test_features_follow_an_entity_through_its_pronouns(pipeline):
    features = coherence_features(pipeline.bundle)
    analysis = pipeline.analyse(["Mary bought a boat. She painted it. She loves the sea."])
    (row,) = features.describe(analysis, analysis.documents).features
    found = dict(zip(features.names, row.tolist(), strict=True))
    expected = {
        "linked_subject_subject": 1,
        "salient_subject_subject": 1,
        "linked_object_object": 1 / 2,
        "salient_object_object": 0,
        "text_continued": 1,
        "new": 1 / 4,
        "new_subjects": 0,
        "salient": 1 / 2,
        "linked_pronouns": 1,
        "unlinked_pronouns": 0,
    }
    assert {name: found[f"entity_{name}"] for name in expected} == pytest.approx(expected)
    # The paper's grid has five entities here, and only "she" goes on.
    assert found["grid_subject_subject"] == pytest.approx(1 / 10)


def test_agreement_is_learnt_from_possessives(pipeline):
    text = "The doctor lost her way. The ship lost its mast. The tree fell. His hat was gone. " * 9
    ids = pipeline.lexicon.ids
    agreement = train_agreement([pipeline.analyse([text])], ids)["agreement"]
    likeliest = [agreement[ids[word]].argmax() for word in ("doctor", "ship", "tree")]
    assert likeliest == [Kind.SHE, Kind.IT, Kind.IT]


def test_a_bundle_from_before_the_linker_goes_without_it():
    old = Bundle.open(Path(__file__).parents[1] / "compatibility/first_release/bundle")
    assert not any(name.startswith("entity_") for name in coherence_features(old).names)
    assert not taken_from(old, "entities").files


@pytest.mark.parametrize("name", TABLES)
def test_a_table_out_of_range_is_refused(name):
    with pytest.raises(BundleError, match=name):
        EntityLinker(TABLES | {name: np.full_like(TABLES[name], 9)}, SPACE)


@pytest.mark.parametrize("bounds", [(-1, 2), (2, 2), (0, 999)])
def test_a_range_outside_the_sentences_is_refused(bounds):
    with pytest.raises(ValueError, match="range"):
        EntityLinker(TABLES, SPACE).link(random_analysis(1), np.array([bounds], np.int32))
