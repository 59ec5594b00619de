"""Capitals and one word a line are analysed as the prose that they are."""

import numpy as np
import pytest
from hypothesis import given

from stream_app.analysis.layout import Shape
from stream_app.analysis.normalisation import NormalisingTokeniser
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.scoring.bundle import Bundle
from tests.analysis.texts import batches
from tests.reference import normalisation
from tests.scoring.prose import MENU

PROSE = "The ferry to Sweden leaves in the morning. We will wait for it on the quay."
CASE = np.uint16(Shape.CAPITALISED | Shape.UPPER)


@pytest.fixture(scope="module")
def plain():
    return Tokeniser(Bundle.open().lexicon)


@pytest.fixture(scope="module")
def normalising():
    return NormalisingTokeniser(Bundle.open().lexicon)


@pytest.mark.parametrize("gap", ["\n", "\n \n", "\r\n"])
def test_one_word_a_line_gives_the_sentences_of_the_prose(plain, normalising, gap):
    found, expected = normalising.analyse([PROSE.replace(" ", gap)]), plain.analyse([PROSE])
    assert found.sentences["end"].tolist() == expected.sentences["end"].tolist()


@pytest.mark.parametrize("change", [str.upper, str.title])
def test_capitals_get_the_case_of_the_prose(plain, normalising, change):
    found, expected = normalising.analyse([change(PROSE)]), plain.analyse([PROSE])
    assert (found.tokens["shape"] & CASE).tolist() == (expected.tokens["shape"] & CASE).tolist()


@pytest.mark.parametrize("text", [PROSE, MENU, "The Rise And Fall Of The Ferry", ""])
def test_prose_menus_and_headlines_stay_as_they_are(plain, normalising, text):
    found, expected = normalising.analyse([text]), plain.analyse([text])
    assert found.tokens.tolist() == expected.tokens.tolist()
    assert found.sentences.tolist() == expected.sentences.tolist()


@given(batches)
def test_it_agrees_with_the_reference(plain, normalising, texts):
    texts = [*texts, PROSE]
    texts += [form for text in texts for form in (text.upper(), "\n\n".join(text.split()))]
    found = normalising.analyse(texts)
    sentences, shapes = normalisation.normalise(plain.analyse(texts))
    assert found.sentences.tolist() == sentences
    assert found.tokens["shape"].tolist() == shapes
    owners = [sentence[2] for sentence in sentences]
    assert np.diff(found.documents)[:, 0].tolist() == [*map(owners.count, range(len(texts)))]
