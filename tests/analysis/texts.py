"""Strategies for texts that reach the tokeniser's and the splitter's rules, and a small lexicon."""

from functools import reduce
from operator import or_

from hypothesis import strategies as st

from model_export.language import word_lists
from model_export.language.vocabulary import make_lexicon
from stream_app.analysis.layout import Listed

WORDS = [".", ",", "the", "dog", "of", "it", "is", "n't", "'s", "do", "cafe", "office", "runs"]
_LISTS = {
    Listed.FUNCTION: word_lists.FUNCTION,
    Listed.CONNECTOR: word_lists.CONNECTOR,
    Listed.STOP: word_lists.STOP,
    Listed.ABBREVIATION: word_lists.ABBREVIATION,
    Listed.DICTIONARY: "the dog of it is runs harbour",
    Listed.RARE: "zarf",
    Listed.NAME: "london",
}
LISTED = {
    word: reduce(or_, (flag for flag, each in _LISTS.items() if word in each.split()))
    for words in _LISTS.values()
    for word in words.split()
}
LEXICON = make_lexicon(WORDS, LISTED)

_WORDS = """the The of and it It is dog Dog runs harbour zarf London london Mr J a b I U.S. NASA
    iPhone B2B don't DON’T n't it's we'll they’re o'clock café cafe\u0301 oﬃce ﬁne co\xadop zxqvt
    Qwzrt abecedarian internationalisation 7 12 1,250.50 3:30 ٣ Москва 東京 und nicht ist der
    https://a.example/b?c=d www.a.example x@a.example www"""
_SIGNS = """. . . , , ; : ! ? ... … - – — " “ ” ' ( ) [ ] • * > $ == @ :// < 😭 😬 😮 1. (a) b)"""
_GAPS = [*" " * 9, "", "", "\n", "\n", "\r\n", "\n\n", "\xa0", "\0", "\u200b", "\u3000", "\n- "]

any_text = st.text(st.characters(exclude_categories=()), max_size=60)
_piece = st.sampled_from(_WORDS.split()) | st.sampled_from(_SIGNS.split())
_tangle = st.lists(st.tuples(_piece, st.sampled_from(_GAPS)).map("".join), max_size=30).map("".join)
_near_misses = st.text("aNnts'’lerv.,:/@w1 \n\xad\u0301ﬁ-`(", max_size=20)


def long_text(random):
    """Lines of about one width, which Hypothesis's own lists seldom get long enough to fill."""
    vocabulary = random.sample(_WORDS.split(), random.choice([3, 10, 40]))
    signs, width = random.choice([0, 0.05, 0.3]), random.choice([10, 22, 40, 70, 125, 900])
    text = line = ""
    for _ in range(random.choice([20, 60, 200, 500])):
        if random.random() < signs:
            line += random.choice(["", "", " "]) + random.choice(_SIGNS.split())
        else:
            line += " " + random.choice(vocabulary)
        if len(line) > width or random.random() < 0.01:
            text, line = f"{text}{line}\n", ""
    return text + line


_long = st.randoms(use_true_random=True).map(long_text)
batches = st.lists(st.one_of(_tangle, _long, _near_misses, any_text), min_size=1, max_size=3)
