"""Tokens and sentences of examples that were worked out by hand."""

import textwrap
import unicodedata

import pytest

from stream_app.analysis.layout import Ending, Reserved, Shape
from stream_app.analysis.tokeniser import Tokeniser
from tests.analysis.texts import LEXICON

TOKENISER = Tokeniser(LEXICON)
PARAGRAPHS = [
    'The office of the harbour master stood beside a small café. "We don\'t open before five," '
    "said Mr. Quayle, who had kept the first ledger in Douglas since 1998. Nobody argued.",
    "When the fishing fleet came in, the staff weighed every crate and wrote down its price. "
    "It's a well-known routine (and a dull one). Does it matter? The buyers from London think so.",
]
PLAIN = "\n".join(PARAGRAPHS)


def sentences(text):
    analysis = TOKENISER.analyse([text])
    spelled = [text[start:end] for start, end in analysis.tokens[["start", "end"]].tolist()]
    return [" ".join(spelled[first:end]) for first, end, *_ in analysis.sentences.tolist()]


def substance(text):
    """All that the analysis holds, less the places of things."""
    analysis = TOKENISER.analyse([text])
    return (
        analysis.tokens[["form", "suffix", "word", "listed"]].tolist(),
        (analysis.tokens["shape"] & (0xFFFF ^ Shape.LINE_START)).tolist(),
        analysis.sentences["end"].tolist(),
        (analysis.sentences["ending"] & Ending.TERMINATED).tolist(),
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't and they'll say it's Ann's", "I ca n't and they 'll say it 's Ann 's"),
        ("six o'clock at the dogs' home", "six o ' clock at the dogs ' home"),
        ("pay $1,250.50 by 3:30, or 7%", "pay $ 1,250.50 by 3:30 , or 7 %"),
        ("see https://a.example/b?c=d, now", "see https://a.example/b?c=d , now"),
        ("(www.a.example) or ann@a.example", "( www.a.example ) or ann@a.example"),
        ("wait... a well-known B2B ==== sign", "wait ... a well - known B2B ==== sign"),
        ("a\0b <s> c", "a b < s > c"),
        ("see 😀 then 𝒳 and \ud800", "see 😀 then 𝒳 and \ud800"),
    ],
)
def test_tokens(text, expected):
    assert sentences(text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rained. We left! Why? Ask.", ["It rained .", "We left !", "Why ?", "Ask ."]),
        ("Dr. Lee met J. Smith.", ["Dr . Lee met J . Smith ."]),
        ("The U.S. Army left the U.S. It is", ["The U . S . Army left the U . S .", "It is"]),
        ('"Stop!" he said. "No." We ran', ['" Stop ! " he said .', '" No . "', "We ran"]),
        ("Home\nAbout us\nContact", ["Home", "About us", "Contact"]),
        ("• Eggs\n- Milk\n12. Tea\n(b) Jam", ["Eggs", "Milk", "Tea", "Jam"]),
        ("-5 degrees\n1998. A year", ["- 5 degrees", "1998 .", "A year"]),
        ("Nobody told me of the change 😬\nMenu", ["Nobody told me of the change 😬", "Menu"]),
        (" \n\t\u200b\ufeff", []),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


def wrapped(width, newline="\n"):
    lines = (textwrap.wrap(paragraph, width, break_on_hyphens=False) for paragraph in PARAGRAPHS)
    return (newline * 2).join(map(newline.join, lines))


HARMLESS = {
    **{f"wrapped at {width}": wrapped(width) for width in (40, 50, 60, 72, 80, 100, 120)},
    "wrapped with CRLF": wrapped(72, "\r\n"),
    "wrapped and indented": textwrap.indent(wrapped(72), "    "),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "blank lines": "\n\n" + PLAIN.replace("\n", "\n \n\n") + "\n\n",
    "bullets": textwrap.indent(PLAIN, "• "),
    "dashes": textwrap.indent(PLAIN, "- "),
    "numbered": "\n".join(f"{number}. {text}" for number, text in enumerate(PARAGRAPHS, 1)),
    "curly quotes": PLAIN.replace(' "W', " “W").replace('"', "”").replace("'", "’"),
    "no-break spaces": PLAIN.replace(" ", "\xa0"),
    "double spaces": PLAIN.replace(" ", "  "),
    "ligatures": PLAIN.replace("ffi", "ﬃ").replace("fi", "ﬁ").replace("fl", "ﬂ").replace("ff", "ﬀ"),
    "NFD": unicodedata.normalize("NFD", PLAIN),
    "soft hyphens and a byte order mark": "\ufeff" + PLAIN.replace("harbour", "har\xadbour"),
}


@pytest.mark.parametrize("change", HARMLESS)
def test_typography_leaves_tokens_and_sentences_alone(change):
    assert HARMLESS[change] != PLAIN
    assert len(sentences(PLAIN)) == 7
    assert substance(HARMLESS[change]) == substance(PLAIN)


def test_a_word_outside_the_vocabulary_gets_its_class():
    words = TOKENISER.analyse(["DOG Café zarf zxqvt Zxqvt 12 § a@b.example"]).tokens["word"]
    assert [LEXICON.words[word] for word in words] == [
        *("dog", "cafe", "<rare>", "<odd>", "<name>", "<number>", "<symbol>", "<address>")
    ]


def test_no_text_yields_a_sentence_marker():
    assert TOKENISER.analyse(["a <s> </s> <unk>"]).tokens["word"].min() > Reserved.SENTENCE_END


def test_an_endless_sentence_is_cut():
    found = TOKENISER.analyse(["dog " * 300]).sentences[["end", "ending"]].tolist()
    assert found == [(128, Ending.OVERLONG), (256, Ending.OVERLONG), (300, Ending.LINE_END)]


def test_a_treebanks_tokens_get_the_ids_of_running_text():
    gold = TOKENISER.analyse_tokenised([[["Dogs", "do", "n't", "."], ["It", "runs"]], []])
    running = TOKENISER.analyse(["Dogs don't. It runs", ""])
    assert gold.tokens[["form", "word"]].tolist() == running.tokens[["form", "word"]].tolist()
    assert gold.sentences.tolist() == running.sentences.tolist()
    assert gold.documents.tolist() == running.documents.tolist() == [[0, 2], [2, 2]]


def test_bytes_are_refused():
    with pytest.raises(TypeError, match="expected str, got bytes"):
        TOKENISER.analyse(["text", b"bytes"])
