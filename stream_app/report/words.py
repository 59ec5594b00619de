"""Counts words and tokens. In a script without spaces, each character counts as one."""

import re

# These are Thai and Lao, Burmese, Khmer, kana, half-width kana and the Chinese characters.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30fa\u30fc-\u30ff\uff66-\uff9f"
    "\u3005-\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
)
# Punctuation between such characters is no word, though nothing but them stands beside it.
_BETWEEN_WORDS = re.compile(rf"(?<=[{_UNSPACED}])[^\w{_UNSPACED}]++|[「『（《【“](?=[{_UNSPACED}])")
_CHARACTER = re.compile(f"[{_UNSPACED}]")
_TOKEN = re.compile(rf"[^\W{_UNSPACED}]+|\S")


def count_words(text: str) -> int:
    spaced, characters = _CHARACTER.subn(" ", _BETWEEN_WORDS.sub(" ", text))
    return len(spaced.split()) + characters


def count_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))
