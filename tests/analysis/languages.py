"""Three languages that between them use every rule, with small lexicons."""

import numpy as np
from hypothesis import strategies as st

from stream_app.analysis.language import Language
from stream_app.analysis.layout import Listed
from stream_app.analysis.lexicon import RESERVED_WORDS, Lexicon, ending_class
from stream_app.analysis.tokeniser import hash_forms

LATIN = "abcdefghijklmnopqrstuvwxyz"
ROMANCE = Language(
    "fr",
    alphabet=LATIN + "àéèêçñ",
    folds={"‹": '"', "›": '"'},
    marks="¿¡",
    spaced_marks="»›!?;:",
    elisions=("l'", "qu'", "dell'"),
)
GERMAN = Language("de", alphabet=LATIN + "äöüß", clitics=("'s",), ordinal_digits=2)
RUSSIAN = Language(
    "ru",
    script="CYRILLIC",
    alphabet="".join(map(chr, range(0x430, 0x450))),
    stop_before_small=False,
)

WORDS = [".", "l'", "été", "die", "für", "он", "мой"]
ENDINGS = [("ung", True), ("g", True), ("ées", False), ("ого", False), ("ment", False)]
LISTED = {"die": Listed.STOP, "он": Listed.STOP, "bzw": Listed.ABBREVIATION}


def lexicon_of(language, words=WORDS, listed=LISTED):
    words = [*words, *(ending_class(*each) for each in ENDINGS)]
    ids = {word: at for at, word in enumerate(words, len(RESERVED_WORDS))}
    spellings = sorted({*words, *listed})
    forms = hash_forms(spellings, language)
    order = np.argsort(forms)
    columns = (np.array([each.get(w, 0) for w in spellings], "u2")[order] for each in (ids, listed))
    return Lexicon([*RESERVED_WORDS, *words], forms[order], *columns, language)


def _own(language):
    """The words that are spelt in the language's own letters."""
    return [word for word in WORDS if set(word) <= {*language.alphabet, ".", "'"}]


LEXICONS = {each.code: lexicon_of(each, _own(each)) for each in (ROMANCE, GERMAN, RUSSIAN)}

_PIECES = """l' L’ qu' dell' homme été e\u0301te\u0301 ete ÉTÉ aimées lentement Die
    die für fu\u0308r
    Zeitung Tag ung geht's n't bzw 3 12 1990 Он он мой мои\u0306 ёж нового Googleого www x@a.b
    . . . , ! ? : « » „ “ ‹ › ¿ ¡ ' - \u0301"""
_text = st.lists(
    st.tuples(st.sampled_from(_PIECES.split()), st.sampled_from(["", " ", " ", "\xa0", "\n"])).map(
        "".join
    ),
    max_size=40,
).map("".join)
batches = st.lists(_text, min_size=1, max_size=2)
