"""Features whose values were worked out by hand, among them equations 1 to 5 of Kate et al."""

import numpy as np
import pytest

from model_export.language.estimation import read_arpa
from model_export.language.merging import merge
from model_export.language.vocabulary import make_lexicon
from stream_app.analysis.layout import Listed
from stream_app.analysis.ngrams.fused import FusedTable
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.features.fluency import FluencyFeatures
from stream_app.features.language_models import LanguageModelFeatures
from stream_app.features.lexical import LexicalFeatures
from stream_app.features.repetition import RepetitionFeatures
from stream_app.features.surface import SurfaceFeatures

CLOSED = Listed.FUNCTION | Listed.STOP | Listed.DICTIONARY
LEXICON = make_lexicon(
    ["the", "dog", "."],  # ids 8, 9 and 10
    {"the": CLOSED, "of": CLOSED, "dog": Listed.DICTIONARY, "leeds": Listed.NAME},
)
BASE = rb"""\1-grams:
-3 <unk> 0   0 <s> -0.5   -1 </s> 0   -1 8 -0.25   -2 9 0   -1 10 0
\2-grams:
-0.5 <s> 8 0   -0.5 8 9 0
\3-grams: \4-grams: \5-grams: \end\ """
FLAT = rb"""\1-grams:
-2 <unk> 0   0 <s> 0   -2 </s> 0
\2-grams: \3-grams: \4-grams: \5-grams: \end\ """


def model(arpa, *top_words):
    return read_arpa(arpa, np.isin(LEXICON.words, top_words).astype(np.uint8))


STORE = merge({"base": model(BASE, "the", "dog"), "flat": model(FLAT, "the")})


def features(group, text):
    analysis = Tokeniser(LEXICON).analyse([text])
    FusedTable.from_store(STORE).annotate(analysis)
    row = np.empty((1, len(group.names)), np.float32)
    group.fill(analysis, analysis.documents, row)
    return dict(zip(group.names, row[0].tolist(), strict=True))


def assert_includes(found, **expected):
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-5)


def test_probability_perplexities_and_posteriors():
    # In the base model, with each sentence's end: 0.5 + 0.5 + 1 + 1 for the first sentence, and
    # (0.5 + 2) + 1 + (0.25 + 1) + 1 for the second. That is 8.75 over 8 events.
    base, flat = 10 ** (8.75 / 8), 100
    assert_includes(
        features(LanguageModelFeatures(STORE.genres), "The dog. Dog the."),
        normalised_probability=1 / base,  # equation 1
        perplexity_base=8.75 / 8,  # equation 2, as a logarithm
        perplexity_flat=2,
        posterior_base=base / (base + flat),  # equation 3
        posterior_flat=flat / (base + flat),
    )


def test_vocabulary_rates():
    group = LexicalFeatures(STORE.genres, STORE.top_words, LEXICON)
    assert_includes(
        features(group, "The dog of Leeds, the 12 zxqvt Qwzrt dog."),
        oov_base=4 / 8,  # equation 4
        oov_flat=6 / 8,
        function_word_ratio=3 / 8,  # equation 5
        known_word_ratio=6 / 8,
        words_unknown_small=1 / 8,
        words_unknown_capitalised=1 / 8,
    )


def test_gain_over_the_unigram_model():
    # The gains of the six tokens are 0.5, 1.5, 0, and -0.5, 0, -0.25.
    assert_includes(
        features(FluencyFeatures(), "The dog. Dog the."),
        gain=1.25 / 6,
        gain_closed_class=0.25,
        gain_content=0.5,
        gain_sentence_spread=(2 / 3 + 1 / 4) / 2,
        matched_bigrams=2 / 6,
        matched_word_pairs=1 / 2,
    )


def test_surface():
    # Nine tokens with six words, then three tokens with two.
    assert_includes(
        features(SurfaceFeatures(), "The NASA dog,dog ate 12 pies.\nBuy now €"),
        surface_upper=1 / 8,
        surface_word_length=26 / 8,
        surface_numbers=1 / 12,
        surface_symbols=1 / 12,
        surface_glued_words=1 / 12,
        sentences_prose=9 / 12,
        sentences_unended=3 / 12,
        sentences_unended_count=1 / 2,
    )


def test_repetition():
    # Of six content words, three are repeats; of ten tokens, four end a pair that came before.
    assert_includes(
        features(RepetitionFeatures(), "The dog ate pies. The dog ate pies."),
        repeated_content=3 / 6,
        repeated_pairs=4 / 10,
        repeated_triples=3 / 10,
        repeated_openings=1 / 2,
        repeated_from_last_sentence=1,
    )
