"""The compiled tokeniser and sentence splitter agree with plain Python."""

from functools import cache

import pytest
from hypothesis import example, given, settings

from stream_app.analysis.tokeniser import Tokeniser, hash_forms
from tests.analysis import languages
from tests.analysis.texts import LEXICON, LISTED, any_text, batches
from tests.reference.sentences import split
from tests.reference.tokeniser import fold, hash_form, suffix_of, tokenise

tokeniser_of = cache(Tokeniser)
FIELDS = ["start", "end", "form", "suffix", "shape", "listed", "word"]


def fields(token):
    form, suffix = hash_form(token.form), suffix_of(token.form)
    return token.start, token.end, form, suffix, token.shape, token.listed, token.word


@settings(max_examples=200)
@given(batches)
@example(["word " * 300, "", "- ", "1.", "a://", "n't", "www.", "x'"])
# Denser than the room that a batch first gets; and words about the eight letters read at once.
@example(["The dog runs.", *["a.,b" * 50] * 4])
@example([f"{'Abcdefghijk'[:n]}{end}dog runs on" for n in (1, 7, 8, 9) for end in " ,Z2š\u8061😭"])
def test_tokens_and_sentences(texts):
    compare(texts, LEXICON, LISTED)


@pytest.mark.parametrize("code", languages.LEXICONS)
@settings(max_examples=60)
@given(languages.batches)
def test_tokens_and_sentences_of_other_languages(code, texts):
    compare(texts, languages.LEXICONS[code], languages.LISTED)


@pytest.mark.parametrize("code", languages.CASELESS)
@settings(max_examples=100)
@given(languages.caseless_batches | batches)
@example(
    [
        "日本を読む人" * 60,
        "\n".join(["日本語の本" * 4] * 3 + ["日。", "ไทยไทยไทยไทย 한국어 日本", "日"]),
    ]
)
def test_tokens_and_sentences_without_capitals(code, texts):
    compare(texts, languages.CASELESS[code], languages.CASELESS_LISTED)


def compare(texts, lexicon, listed):
    analysis, language = tokeniser_of(lexicon).analyse(texts), lexicon.language
    listed = {fold(word, language): flags for word, flags in listed.items()}
    tokens, sentences, documents = [], [], []
    for document, text in enumerate(texts):
        first = len(sentences)
        for sentence, ending in split(tokenise(text, lexicon.ids, listed, language), language):
            sentences.append((len(tokens), len(tokens) + len(sentence), document, ending))
            tokens += map(fields, sentence)
        documents.append([first, len(sentences)])
    assert analysis.tokens[FIELDS].tolist() == tokens
    assert analysis.sentences.tolist() == sentences
    assert analysis.documents.tolist() == documents


@given(any_text)
def test_the_hash_of_a_whole_word(word):
    # A space past the table of characters folds to NUL, and no listed word holds one.
    word = "".join(word.split())
    assert hash_forms([word]).tolist() == [hash_form(fold(word))]
