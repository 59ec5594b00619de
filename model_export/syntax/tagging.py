"""Trains the tagger, and the word classes that it reads a word's neighbours by."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.cluster import KMeans

from model_export.learning.arrays import Arrays, Floats, Integers, one_hot
from model_export.learning.linear import fit_linear
from stream_app.analysis.layout import Analysis, Shape
from stream_app.analysis.syntax import tagger
from stream_app.analysis.syntax.codes import TAG_COUNT, Tag
from stream_app.analysis.syntax.entries import WORD_CLASSES, WORD_KINDS, entries

from .linear import backoff_basis, quantised
from .word_vectors import WordVectors

_SINGLETONS = 600  # the commonest words, each of which is a class
# Below this count a word's classes come from its guessed tags, as an unseen word's must.
_TRUSTED_COUNT = 12
_SURE_COUNT, _SURE_SHARE = 10, 0.995
# These were chosen on the development splits. A smaller scale makes a vector's weights cost more.
_PROFILE_COST, _TAG_COST, _VECTOR_SCALE = 0.2, 0.05, 0.4


def _word_features(words: WordVectors) -> sparse.csr_array:
    vectors = sparse.csr_array(words.vectors * _VECTOR_SCALE)
    return sparse.hstack([words.spelling, vectors], format="csr")


def _tag_profiles(features: sparse.csr_array, counts: Integers) -> Floats:
    """How often each entry takes each tag: counted if it is frequent, and guessed otherwise."""
    entry, tag = np.nonzero(counts)
    totals = counts.sum(axis=1, keepdims=True)
    copies = np.rint(counts / np.sqrt(totals.clip(1)) / totals.clip(1) ** 0.25).astype(int)
    entry, tag = (np.repeat(each, copies[entry, tag]) for each in (entry, tag))
    weights, _ = fit_linear(features[entry], tag, _PROFILE_COST, classes=TAG_COUNT)
    guessed = softmax(features @ weights, axis=1)
    profiles = np.where(totals >= _TRUSTED_COUNT, (counts + guessed) / (totals + 1), guessed)
    return profiles.astype(np.float32)


def _clusters(points: Floats, weights: Floats, count: int) -> Integers:
    heaviest = np.argsort(-weights, kind="stable")[:12_000]
    model = KMeans(min(count, len(heaviest)), n_init=1, max_iter=20, random_state=0)
    return model.fit(points[heaviest], sample_weight=weights[heaviest]).predict(points)


def _word_classes(words: WordVectors, features: sparse.csr_array, counts: Integers) -> Arrays:
    profiles = np.sqrt(_tag_profiles(features, counts))
    weights = (words.counts + 1.0) ** 0.75
    kinds = 1 + _clusters(profiles, weights, WORD_KINDS - 1)
    commonest = np.argsort(-words.counts, kind="stable")[: min(_SINGLETONS, len(kinds) // 2)]
    weights[commonest] = 0
    points = np.hstack([4 * profiles, words.vectors / 2])
    classes = 1 + _SINGLETONS + _clusters(points, weights, WORD_CLASSES - _SINGLETONS - 1)
    classes[commonest] = 1 + np.arange(len(commonest))
    return {
        "endings": words.endings,
        "word_classes": classes.astype(np.uint16),
        "word_kinds": kinds.astype(np.uint8),
        "sure_tags": np.zeros(len(kinds), np.uint8),
    }


def train_tagger(analysis: Analysis, tags: Integers, words: WordVectors, vocabulary: int) -> Arrays:
    """Everything known of a word is summed into its one row, so its spelling is never read."""
    size, basis = len(words.counts), backoff_basis(tagger.TABLES)
    entry = entries(analysis, {"endings": words.endings}, vocabulary)
    counts = np.zeros((size, TAG_COUNT), np.int64)
    np.add.at(counts, (entry, tags), 1)
    counts[:, Tag.NO_TAG] = 0
    features = _word_features(words)
    arrays = _word_classes(words, features, counts)
    arrays["entry_weights"] = np.zeros((size, TAG_COUNT), np.int8)
    arrays["tag_weights"] = np.zeros((basis.shape[0], TAG_COUNT), np.int8)
    analysis.tokens["tag"] = tags
    tagged = tags != Tag.NO_TAG
    rows, entry = tagger.Tagger(arrays, vocabulary).features(analysis)[tagged], entry[tagged]
    of_entry = sparse.hstack([sparse.eye_array(size), features], format="csr")
    design = sparse.hstack([of_entry[entry], one_hot(rows, basis.shape[0]) @ basis], format="csr")
    weights, _ = fit_linear(design, tags[tagged], _TAG_COST, classes=TAG_COUNT)
    alone = of_entry @ weights[: of_entry.shape[1]]
    # Each row's best tag is put at zero, so that only the sums of unlikely tags saturate.
    arrays["entry_weights"] = quantised(alone - alone.max(axis=1, keepdims=True))
    arrays["tag_weights"] = quantised(basis @ weights[of_entry.shape[1] :])
    return arrays


def sure_tags(sample: Iterable[Analysis], arrays: Arrays, vocabulary: int) -> Integers:
    """The tag of each entry that the model nearly always tags alike, so that it can be skipped."""
    model = tagger.Tagger(arrays, vocabulary)
    counts = np.zeros((len(arrays["sure_tags"]), TAG_COUNT), np.int64)
    for analysis in sample:
        model.annotate(analysis)
        small = analysis.tokens["shape"] & Shape.CAPITALISED == 0
        pairs = entries(analysis, arrays, vocabulary) * TAG_COUNT + analysis.tokens["tag"]
        counts += np.bincount(pairs[small], minlength=counts.size).reshape(counts.shape)
    totals = counts.sum(axis=1)
    sure = (totals >= _SURE_COUNT) & (counts.max(axis=1) >= _SURE_SHARE * totals)
    return np.where(sure, counts.argmax(axis=1), Tag.NO_TAG).astype(np.uint8)
