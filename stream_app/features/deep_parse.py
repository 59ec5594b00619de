"""Incomplete parses (Kate et al., section 5.1), with Link Grammar in the place of ESG."""

import math
import re
import unicodedata

import numpy as np

from stream_app.analysis.layout import Analysis, Shape
from stream_app.features.group import Matrix, Ranges
from stream_app.features.link_grammar import MAX_TOKENS, MAX_UNLINKED, LinkGrammar, Parse

# With the parser's own caps, these bound the work on a range of any length.
MAX_SENTENCES = 8
MAX_TOKEN_CHARACTERS = 40

TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛′´`", "'")
    | dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―", " -- ")
    | dict.fromkeys("£€¥", "$")
)
UNPRINTABLE = re.compile(r"[^ -~]")
# The parser takes an unknown capitalised word for a name.
STAND_IN = "Xyz"


class DeepParseFeatures:
    """Parses an even sample of each range's sentences that are short enough."""

    names: tuple[str, ...] = (
        "parse_incomplete",
        "parse_incomplete_log",
        "parse_unlinked_words",
        "parse_failed",
        "parse_complete_words",
        "parse_cost",
        "parse_skipped_words",
    )

    def __init__(self) -> None:
        self._parser = LinkGrammar()

    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None:
        first, end = analysis.sentences["first"], analysis.sentences["end"]
        words_before = np.r_[0, np.cumsum((analysis.tokens["shape"] & Shape.WORD) > 0)]
        words = words_before[end] - words_before[first]
        parsable = (words > 0) & (end - first <= MAX_TOKENS)

        samples = [_spread(low + np.flatnonzero(parsable[low:high])) for low, high in ranges]
        # Ranges may overlap, and a sentence is parsed once.
        wanted = sorted({sentence for sample in samples for sentence in sample})
        results = self._parser.parse(_plain_text(analysis, sentence) for sentence in wanted)
        parses = {at: parse for at, parse in zip(wanted, results, strict=True) if parse is not None}

        for row, (low, high), sample in zip(out, ranges, samples, strict=True):
            parsed = [sentence for sentence in sample if sentence in parses]
            row[:-1] = _summarise([parses[at] for at in parsed], words[parsed].tolist())
            row[-1] = words[low:high][~parsable[low:high]].sum() / max(words[low:high].sum(), 1)


def _spread(sentences: np.ndarray) -> list[int]:
    count = min(len(sentences), MAX_SENTENCES)
    return [int(sentences[(2 * step + 1) * len(sentences) // (2 * count)]) for step in range(count)]


def _summarise(parses: list[Parse], lengths: list[int]) -> tuple[float, ...]:
    if not parses:
        return (0.0,) * 6
    sized = list(zip(parses, lengths, strict=True))
    incomplete = sum(parse.unlinked > 0 for parse in parses)
    linked_words = sum(length for parse, length in sized if parse.unlinked <= MAX_UNLINKED)
    return (
        incomplete / len(parses),
        # Riloff's RlogF: a share counts for more the more sentences it rests on.
        incomplete / len(parses) * math.log2(max(incomplete, 1)),
        sum(min(parse.unlinked, length) for parse, length in sized) / sum(lengths),
        sum(parse.unlinked > MAX_UNLINKED for parse in parses) / len(parses),
        sum(length for parse, length in sized if not parse.unlinked) / sum(lengths),
        sum(parse.cost for parse in parses) / max(linked_words, 1),
    )


def _plain_text(analysis: Analysis, index: int) -> str:
    """A sentence in ASCII: the library reads other characters by the machine's locale."""
    sentence = analysis.sentences[index]
    text = analysis.texts[sentence["document"]]
    tokens = analysis.tokens[sentence["first"] : sentence["end"]]
    pieces = []
    for start, end, shape in tokens[["start", "end", "shape"]].tolist():
        if not shape & Shape.JOINED:
            pieces.append(" ")
        if shape & (Shape.ADDRESS | Shape.NON_LATIN) or end - start > MAX_TOKEN_CHARACTERS:
            pieces.append(STAND_IN)
        else:
            decomposed = unicodedata.normalize("NFKD", text[start:end].translate(TYPOGRAPHY))
            pieces.append(UNPRINTABLE.sub("", decomposed))
    # A bullet is layout, not grammar.
    return "".join(pieces).lstrip(" *->#").rstrip()
