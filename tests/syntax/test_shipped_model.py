"""What the shipped weights make of plain cases."""

import numpy as np
import pytest

from stream_app.analysis.syntax.codes import ERROR_KINDS, PENN_TAGS, Chunk, Role
from stream_app.features.grammar import GrammarFeatures
from stream_app.features.syntax import SyntaxFeatures

PROSE = (
    "The council approved the plan on Monday. It will replace a bridge that was built in 1952, "
    "because engineers have found cracks in the deck. Work should begin next spring. "
)


@pytest.fixture
def features(shipped, annotate):
    def measure(text):
        analysis, found = annotate([text]), {}
        for group in (SyntaxFeatures(shipped[1]), GrammarFeatures()):
            out = np.empty((1, len(group.names)), np.float32)
            group.fill(analysis, analysis.documents, out)
            found.update(zip(group.names, out[0].tolist(), strict=True))
        return found

    return measure


@pytest.fixture
def errors(annotate):
    def find(text):
        tokens = annotate([text]).tokens[["start", "end", "error"]].tolist()
        return [(text[start:end], ERROR_KINDS[kind]) for start, end, kind in tokens if kind]

    return find


def test_a_sentence_is_parsed(annotate):
    tokens = annotate(["The old farmer sold his horse because he needed money for seed."]).tokens
    assert " ".join(PENN_TAGS[tag] for tag in tokens["tag"]) == (
        "DT JJ NN VBD PRP$ NN IN PRP VBD NN IN NN ."
    )
    assert " ".join(Chunk(chunk).name for chunk in tokens["chunk"]) == (
        "B_NP I_NP I_NP B_VP B_NP I_NP B_SBAR B_NP B_VP B_NP B_PP B_NP OUTSIDE"
    )
    assert np.flatnonzero(tokens["clause"]).tolist() == [0, 6]
    assert np.flatnonzero(tokens["role"] == Role.SUBJECT).tolist() == [2, 7]
    assert np.flatnonzero(tokens["role"] == Role.OBJECT).tolist() == [5, 9]


def test_context_and_endings_choose_tags(annotate):
    tokens = annotate(["They can book a book. She was glorping the snarfles."]).tokens
    assert [PENN_TAGS[tokens["tag"][at]] for at in (2, 4, 8, 10)] == ["VB", "NN", "VBG", "NNS"]


def test_sundance_features_by_hand(features):
    found = features("The farmer sold his horse because he needed money for seed. A sad day.")
    assert {name: value for name, value in found.items() if "sundance" in name} == pytest.approx(
        {
            "sundance_verbless_sentences": 1 / 2,
            "sundance_clauses_per_sentence": 3 / 2,
            "sundance_sentence_length": 16 / 2,
            "sundance_noun_phrases_per_sentence": 6 / 2,
            "sundance_verb_phrases_per_sentence": 2 / 2,
            "sundance_prepositional_phrases_per_sentence": 1 / 2,
            "sundance_phrases_per_sentence": 10 / 2,
            "sundance_phrases_per_clause": 10 / 3,
        }
    )
    assert found["pronoun_ratio"] == pytest.approx(2 / 14)


def test_length_moves_no_feature(features):
    assert features(PROSE * 20) == pytest.approx(features(PROSE), abs=1e-5)


def test_disorder_tells_salad_from_prose(features):
    salad = "Plan the on approved the Monday council. In that replace was a will bridge it built."
    assert features(PROSE)["syntax_disorder"] < 0 < features(salad)["syntax_disorder"]


@pytest.mark.parametrize(
    ("text", "word", "kind"),
    [
        ("She bought a apple at the market.", "apple", "article"),
        ("She teaches at an university in Ohio.", "university", "article"),
        ("We walked to the the station.", "the", "repeated_word"),
        ("Because the train was late.", "Because", "fragment"),
        ("A very cold day in the middle of June.", "A", "fragment"),
        ("The results were surprsing to everyone.", "surprsing", "spelling"),
        ("Unfortunetly the shop was shut.", "Unfortunetly", "spelling"),
        ("We bought apples , pears and eggs.", ",", "punctuation"),
        ("We bought apples,pears and eggs.", "pears", "punctuation"),
        ("Later i went home.", "i", "capitalisation"),
        ("They flew to sweden in June.", "sweden", "capitalisation"),
    ],
)
def test_each_rule_finds_its_error(errors, text, word, kind):
    assert (word, kind) in errors(text)


LEARNED = {
    "agreement": [
        "The students was late for the class.",
        "She have two brothers.",
        "There are many problem with the plan.",
        "We looked at these problem for weeks.",
    ],
    "article": [
        "He is one of best players in the team.",
        "We had same problem last year.",
        "It is very good idea.",
        "They gave us a useful information.",
    ],
    "verb_form": [
        "They can goes to the park after school.",
        "She has took the bus to work.",
        "We did not went to the meeting.",
        "I want go home.",
    ],
    "confused_word": [
        "The new one is better then the old one.",
        "I think their is a problem.",
        "The students forgot there books.",
        "You should of told me.",
    ],
    "run_on": [
        "I went to the store yesterday it was closed.",
        "We liked the film it was very funny.",
        "The test was hard, I did not pass it.",
        "Students need a break they are tired.",
        "My brother is a doctor he lives in London.",
        "She opened the door there was nobody outside.",
        "I bought a new car it is red.",
    ],
    "usage": [
        "The outcome depends of the weather.",
        "This road is more better than that one.",
        "It was a completely change of plan.",
        "She gave the book to he.",
    ],
}


def test_the_model_finds_some_of_each_kind_and_most_of_all(errors):
    found = [
        kind for kind in LEARNED for text in LEARNED[kind] if kind in dict(errors(text)).values()
    ]
    assert set(found) == set(LEARNED)
    assert len(found) > sum(map(len, LEARNED.values())) / 2


@pytest.mark.parametrize(
    "text",
    [
        PROSE,
        "We waited an hour for a European train.",
        "There had been a storm an hour before.",
        "They had some stock an hour ago.",
        "We push the clocks back an hour next weekend.",
        "She had had enough of the noise.",
        "We ran kubectl to reach the apiserver.",
        "Huizenga met Shetterly in the lobby.",
        "Close the door behind you when you leave.",
        "He saved the model in a .obj file.",
        "Annual report of the committee",
    ],
)
def test_sound_text_is_left_alone(errors, text):
    assert errors(text) == []
