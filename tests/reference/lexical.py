"""Shares of a window's words that the word lists know."""

from stream_app.analysis.layout import Listed, Reserved, Shape
from tests.reference.records import is_small, share, tokens_of, words_of

KNOWN = Listed.DICTIONARY | Listed.RARE | Listed.NAME


def ending_slot(suffix):
    return suffix * 0x9E3779B1 % 2**32 >> 14


def ending_slots(vocabulary):
    endings = {word[-4:] for word in vocabulary if len(word) > 3 and word.isascii()}
    return {ending_slot(int.from_bytes(ending.encode())) for ending in endings}


def is_unusual(word):
    return word.word < Reserved.FIRST_WORD and not word.listed & (Listed.COMMON | Listed.DICTIONARY)


def is_unknown(word):
    return is_unusual(word) and not word.listed & KNOWN


def features(sentences, genres, top_words, endings):
    words = words_of(tokens_of(sentences))
    tests = {
        **{
            f"oov_{genre}": lambda w, model=model: not top_words[w.word, model]
            for model, genre in enumerate(genres)
        },
        "function_word_ratio": lambda w: w.listed & Listed.FUNCTION,
        "known_word_ratio": lambda w: w.listed & KNOWN,
        "words_closed_class": lambda w: w.listed & Listed.STOP,
        "words_common": lambda w: w.listed & Listed.COMMON,
        "words_unknown_small": lambda w: is_unknown(w) and is_small(w),
        "words_unknown_capitalised": lambda w: is_unknown(w) and not is_small(w),
        "words_odd_ending": lambda w: is_unknown(w) and ending_slot(w.suffix) not in endings,
        "words_obscure_small": lambda w: is_unusual(w) and w.listed & KNOWN and is_small(w),
        "words_stray_short": lambda w: (
            is_small(w) and w.size <= 2 and not (w.listed & Listed.STOP or w.shape & Shape.UNSPACED)
        ),
        "words_name_in_small": lambda w: (
            is_small(w) and w.listed & Listed.PROPER and not w.listed & Listed.COMMON
        ),
        "words_common_capitalised": lambda w: (
            w.shape & Shape.CAPITALISED and w.listed & Listed.COMMON and not w.listed & Listed.NAME
        ),
    }
    return {name: share(words, test) for name, test in tests.items()}
