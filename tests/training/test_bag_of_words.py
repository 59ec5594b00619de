"""The bag-of-words models learn from words, and describe a text without having seen its label."""

import numpy as np
import pytest

from model_export.readability.bag_of_words import NAMES, SPAM_KIND, BagOfWords
from model_export.readability.examples import Example
from model_export.readability.training_set import TrainingSet
from stream_app.errors import BundleError
from stream_app.features.bag_of_words import BagOfWordsFeatures
from stream_app.scoring.bundle import BAG_OF_WORDS, Bundle
from stream_app.scoring.pipeline import Pipeline

UNRATED = [
    Example("Win at the casino.", 2, (), "", SPAM_KIND),
    Example("We had tea.", 4, (), "", ""),
]


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(Bundle.open(), wanted=())


@pytest.fixture(scope="module")
def examples(pipeline):
    """Each has a word of its own. "river" marks good text, and the last ten have no such mark."""
    words = [word for word in pipeline.lexicon.words[3000:3200] if word.isalpha()][:50]
    marks = ["river", "casino"] * 20 + ["thing"] * 10
    return [
        Example(f"The {mark} {word} is here. " * 20, 1 if at % 2 else 5, (), word, "web")
        for at, (word, mark) in enumerate(zip(words, marks, strict=True))
    ]


def test_a_word_of_other_groups_counts_and_a_texts_own_label_does_not(pipeline, examples):
    bag = BagOfWords.fit(examples, UNRATED, pipeline)

    def scores(texts):
        return TrainingSet.describe(texts, pipeline, bag).rows[:, NAMES.index("wording_score")]

    held_out = scores(examples)
    seen = scores([Example(each.text, 0, (), "another host", "web") for each in examples])
    assert held_out[:40:2].min() > held_out[1:40:2].max() + 1
    assert seen[40::2].mean() > seen[41::2].mean() + 1
    assert held_out[40::2].mean() < held_out[41::2].mean() + 0.5


@pytest.mark.parametrize(
    "change",
    [
        {"weights": np.zeros((100, 8), np.int8)},
        {"weights": np.zeros((20_000, 7), np.int8)},
        {"weights": np.zeros((20_000, 8), np.float32)},
        {"steps": np.full(8, np.nan)},
    ],
)
def test_a_wrong_table_is_refused(change):
    with pytest.raises(BundleError, match="bag-of-words models must"):
        BagOfWordsFeatures(Bundle.open().arrays(BAG_OF_WORDS) | change)
