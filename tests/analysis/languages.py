"""Languages that between them use every rule, with small lexicons."""

import numpy as np
from hypothesis import strategies as st

from model_export.packs.rules import infer_language
from stream_app.analysis.language import Language
from stream_app.analysis.layout import Listed
from stream_app.analysis.lexicon import LOAN, RESERVED_WORDS, Lexicon, ending_class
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
JAPANESE, THAI, KOREAN = map(infer_language, ("ja", "th", "ko"), ("日本語", "ไทย", "한국어"))

WORDS = [".", "l'", "été", "die", "für", "он", "мой"]
CASELESS_WORDS = [".", ",", '"', "1", "日", "を", "ガ", "น้", "한국", LOAN]
ENDINGS = [("ung", True), ("g", True), ("ées", False), ("ого", False), ("ment", False)]
LISTED = {"die": Listed.STOP, "он": Listed.STOP, "bzw": Listed.ABBREVIATION}
CASELESS_LISTED = {"を": Listed.CONNECTOR | Listed.FUNCTION, "한국": Listed.STOP}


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
CASELESS = {
    each.code: lexicon_of(each, CASELESS_WORDS, CASELESS_LISTED)
    for each in (JAPANESE, THAI, KOREAN)
}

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

_CASELESS_PIECES = f"""日 日本 を を ガ ｶﾞ カ\u3099 \u3099 々 〇 𠮷 น้ำ ที่ ้ ។ 한국 것 했다 ㅋ
    {"日本を読む" * 4} {"日本" * 30} 。」を ；
    {"ที่นี่" * 3} {"한국어" * 6} iPhone ＡＢ ﬁ é a x@a.b www internationalisation
    1 ２ ① 。 。 、 ， ． . ！ ? … 「 」 “ ” " ' （ ） ( 【 ・ ~ - ● 😭 \u200b \ufe0f"""
_caseless_piece = st.tuples(
    st.sampled_from(_CASELESS_PIECES.split()),
    st.sampled_from(["", "", "", " ", "\u3000", "\n", "\n"]),
)
caseless_batches = st.lists(
    st.lists(_caseless_piece.map("".join), max_size=50).map("".join), min_size=1, max_size=2
)
