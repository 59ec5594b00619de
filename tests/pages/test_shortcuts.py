"""The compiled short cuts, each against the plain way to the same result."""

import hashlib
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app import Scorer
from stream_app.documents import Document, MessageReader
from stream_app.features.misreading import Misreading
from stream_app.features.word_doubt import Spelling
from stream_app.pages.block import Block
from stream_app.pages.copies import second_copies
from stream_app.pages.fingerprint import fingerprint
from stream_app.pages.markdown_events import work
from stream_app.pages.page import KINDS
from stream_app.pages.reading import encoded, read_blocks
from stream_app.pages.source import prepare
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.pipeline import Pipeline
from tests.pages.reading import PROSE, blocks_of
from tests.reference import misreading as reference


def texts(*parts):
    return st.lists(st.sampled_from(parts), max_size=25).map("".join)


@given(texts("a", "seventeen letters", "b" * 1000, "市" * 3000, *"\0éÿ\u07ff市\ud800😀"))
def test_text_is_encoded_as_python_would(text):
    assert encoded(text) == text.encode(errors="replace")


@given(texts("word", "a longer run of plain words", " ", "  ", "\t", "\xa0", "\xad", "é", "😀"))
def test_white_space_is_collapsed_wherever_it_falls(text):
    page = f"<p>é{text}z</p>"
    (block,) = blocks_of(page)
    assert block.text == " ".join(page[3:-4].replace("\xad", "").split())
    assert (block.source_start, block.source_end) == (3, len(page) - 4)


def names_of(tags):
    page = "".join(f"<p {tag}>Words</p>" for tag in tags)
    return read_blocks(prepare([Document(None, page, form="html")])).as_records()["names"]


CLASSES = "", "post-body", "post-bidy", "struck", "hidden md:block", "many-words " * 20
TAGS = [form.format(each) for each in CLASSES for form in ('class="{}"', 'id=a-top class="{}"')]


@given(st.lists(st.sampled_from(TAGS), max_size=8))
def test_a_class_that_comes_again_means_what_it_does_alone(tags):
    assert names_of(tags) == [name for tag in tags for name in names_of([tag])]


MARKED = texts("Words " * 9, *"aÉ.。“”‘’–—…\u202f\u3000€ \n\t\0")


@given(st.lists(st.tuples(st.sampled_from(KINDS), MARKED)))
def test_the_fingerprint_is_a_hash_of_the_plain_text(parts):
    text = "".join(f"{text} " for _, text in parts).replace("…", "...")
    text = text.translate(str.maketrans("“”‘’–—\n\u3000", "\"\"''--  ", "\u202f"))
    text = re.sub(" ?。 ?", "。", re.sub(" +", " ", text).lstrip(" "))
    expected = hashlib.sha256(text.encode().lower()).hexdigest()[:32] if text else None
    assert fingerprint([Block(kind, text, 0, 0) for kind, text in parts]) == expected


@given(st.integers(0, 20), st.integers(6, 12), st.sampled_from([" ", ", ", " — ", "é "]))
def test_a_pull_quote_has_the_words_of_the_story(first, count, joint):
    words = re.findall(r"\w+", PROSE)
    quote = "“" + joint.join(words[first : first + count]).capitalize() + "”"
    blocks = [Block("paragraph", PROSE, 0, 0), Block("quote", quote, 0, 0)]
    is_a_copy = not re.search(r"\w", joint) and len(quote) >= 20
    assert second_copies(blocks, False) == ({1} if is_a_copy else set())


CALL_OUT = "The canal will open to boats again in the spring"


@given(texts(f" {CALL_OUT}", f" {CALL_OUT[:-1]}", ". ", "。", " and é", " 😀"))
def test_a_bare_call_out_is_a_copy_where_it_ends_a_sentence(tail):
    story = PROSE + tail + " So it goes."
    blocks = [Block("paragraph", story, 0, 0), Block("heading", CALL_OUT, 0, 0)]
    is_a_copy = f"{CALL_OUT}." in story or f"{CALL_OUT}。" in story
    assert second_copies(blocks, False) == ({1} if is_a_copy else set())


@given(texts("a", "|", "|||", "\n", "\r", "\n\n", "- ", "1. ", "*"))
def test_the_rough_bounds_on_markdown_are_no_lower_than_the_close_ones(text):
    rough, close = work(text.encode(), 10**9), work(text.encode(), -1)
    assert rough[0] >= close[0]
    assert rough[1] >= close[1]


@pytest.fixture(scope="module")
def finders():
    bundle = Bundle.open()
    vocabulary = bundle.lexicon, Spelling(bundle.lexicon.words).is_word
    return Pipeline(bundle), Misreading(*vocabulary), reference.Misreading(*vocabulary)


SLIPS = "tbe", "consid erable", "Kingstovvn", "rojoice", "Lamnbeth", "jsonb", "250mg", "naïv", "zq"


@given(st.lists(texts(f"{PROSE} ", f"{PROSE} " * 6, ". ", *[f"{x} " for x in SLIPS]), min_size=1))
def test_misread_sentences_are_those_of_the_reference(finders, documents):
    pipeline, compiled, plain = finders
    analysis, wanted = pipeline.skim(documents), np.arange(0, len(documents), 2, dtype=np.int32)
    assert np.array_equal(compiled.sentences(analysis, wanted), plain.sentences(analysis, wanted))


def test_the_author_is_sought_only_for_a_record_that_can_hold_one():
    record = {"html": f"<title>Canal</title><meta name=author content='Ann Lee'><p>{PROSE}"}
    documents = [MessageReader(keeps_fields=keeps).read_record(record) for keeps in (False, True)]
    bare, full = Scorer.load().score_documents(documents, "ab")
    assert (bare.title, bare.author, full.title, full.author) == ("Canal", None, "Canal", "Ann Lee")
    assert bare.to_dict() | {"id": "b"} == full.to_dict()


@given(
    st.dictionaries(
        st.sampled_from(["id", "url", "Title"]),
        st.sampled_from([None, "", "a", -1, 2**64, 1.5, ["b"]]),
    )
)
def test_a_plain_record_keeps_its_fields_as_any_other_does(fields):
    reader, record = MessageReader(keeps_fields=True), {"text": PROSE, **fields}
    assert reader.read_record(record) == reader.find(record, 0)
