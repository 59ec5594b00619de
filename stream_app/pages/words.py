"""Words in scripts with and without spaces. text.pxd has the same ranges for compiled code."""

import re

UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff"  # Thai to Burmese, Khmer, kana and Han
WIDE = "\u3001-\u9fff\uff01-\uff60"  # Chinese and Japanese with their marks

_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}{WIDE}]+")
_TOKEN = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\W{UNSPACED}]+|\S")


def count_words(text: str) -> int:
    """Where there are no spaces, two characters count as a word, as in the block model."""
    return len(_WORD.findall(text))


def count_tokens(text: str) -> int:
    """A token is a word or a punctuation mark."""
    return len(_TOKEN.findall(text))
