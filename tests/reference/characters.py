"""The generic judge's tokens, sentences and features, in plain Python."""

import re
from collections import Counter, namedtuple
from itertools import groupby, pairwise
from math import log2

from stream_app.analysis import segmenter
from stream_app.analysis.layout import MAX_SENTENCE_TOKENS
from stream_app.analysis.segmenter import LAST_CODE, Kind, Trait
from stream_app.features import characters
from stream_app.features.characters import BINS, KIND_NAMES, LENGTHS, PROBE, REACH

Character = namedtuple("Character", "at code kind traits script width")
LETTERS, WHITE = (Kind.LETTER, Kind.CAPITAL), (Kind.SPACE, Kind.NEWLINE)
GOLDEN_RATIO = 0x9E3779B97F4A7C15


def described(text, table):
    return [
        Character(at, ord(c), *table[min(ord(c), LAST_CODE)].tolist()) for at, c in enumerate(text)
    ]


def is_small(character):
    return character.kind == Kind.LETTER and bool(character.traits & Trait.CASED)


def is_stopped(token):
    kinds = [each.kind for each in token if each.kind not in (Kind.BRACKET, Kind.INVISIBLE)]
    return kinds[-1:] == [Kind.STOP]


def tokens_of(text, table):
    """Pairs of the kinds of white space before a token, and its characters."""
    tokens, gap = [], {Kind.NEWLINE}
    for each in described(text, table):
        if each.kind in WHITE:
            gap.add(each.kind)
        elif not gap and not (each.kind in LETTERS and is_full(tokens[-1][1], each)):
            tokens[-1][1].append(each)
        elif each.kind != Kind.INVISIBLE:
            tokens.append((gap, [each]))
            gap = set()
    return tokens


def is_full(token, following):
    size = sum(
        each.width * (segmenter.UNSPACED_WEIGHT if each.traits & Trait.UNSPACED else 1)
        for each in token
        if each.kind != Kind.INVISIBLE
    )
    return size >= segmenter.LONGEST_TOKEN or (
        is_stopped(token) and following.traits & Trait.UNSPACED
    )


def sentences_of(text, table):
    """The start and end of each token of each sentence."""
    sentences = []
    for gap, token in tokens_of(text, table):
        if not sentences or ends_before(sentences[-1], gap, token[0]):
            sentences.append([])
        sentences[-1].append(token)
    return [[(token[0].at, token[-1].at + 1) for token in sentence] for sentence in sentences]


def ends_before(sentence, gap, following):
    last, small = sentence[-1], is_small(following)
    may_abbreviate = last[0].kind == Kind.CAPITAL or any(c.kind == Kind.DIGIT for c in last)
    is_abbreviation = may_abbreviate and len(last) <= segmenter.LONGEST_ABBREVIATION
    before = [each for each in last if each.kind != Kind.INVISIBLE][-1]
    is_caseless = before.kind == Kind.LETTER and not is_small(before)
    is_thai_gap = gap and before.traits & following.traits & Trait.UNSPACED
    return (
        (Kind.NEWLINE in gap and (is_stopped(last) or is_caseless or not small))
        or (is_stopped(last) and not small and not is_abbreviation)
        or (is_thai_gap and len(sentence) >= segmenter.FEWEST_UNSPACED_TOKENS)
        or len(sentence) == MAX_SENTENCE_TOKENS
    )


def features(text, start, end, table):
    every, shown = described(f"\n{text[start:end]}\n", table), []
    for each in every:
        is_more_white = shown and each.kind in WHITE and shown[-1].kind in (each.kind, Kind.NEWLINE)
        if each.kind != Kind.INVISIBLE and not is_more_white:
            shown.append(each)
    pairs, letters = [*pairwise(shown)], [each for each in shown if each.kind in LETTERS]
    kinds = Counter((KIND_NAMES[a.kind], KIND_NAMES[b.kind]) for a, b in pairs)
    result = {
        f"pairs_{a}_{b}": kinds[a, b] / max(len(pairs), 1) for a in KIND_NAMES for b in KIND_NAMES
    }

    # One sign a character: a letter or digit of ASCII or not, a space, a break, a stop, or else.
    signs = "".join("aaa \n.----"[c.kind].replace("a", "aA"[c.code > 127]) for c in shown)
    openings = [m.end() - 1 for m in re.finditer(r"\.[^aA]*(?:A|(?<!\.)a)", signs)]
    lines = [*re.finditer(r"[^\n]+", signs)]
    is_stopped_after = [bool(re.search(r"\.[^aA]*\Z", signs[: line.end()])) for line in lines]
    runs = {
        "words": [m.span() for m in re.finditer("[aA]+", signs)],
        "phrases": [m.span() for m in re.finditer("[aA ]+", signs)],
        "sentences": pairwise([0, *openings, len(signs)]),
        "open_lines": [
            m.span() for m, ended in zip(lines, is_stopped_after, strict=True) if not ended
        ],
        "ended_lines": [
            m.span() for m, ended in zip(lines, is_stopped_after, strict=True) if ended
        ],
    }
    widths = [each.width * (each.kind in (*LETTERS, Kind.DIGIT)) for each in shown]
    for name, spans in runs.items():
        sizes = [sum(widths[slice(*span)]) for span in spans]
        for size in range(BINS):
            inside = sum(each for each in sizes if min(each.bit_length(), BINS) == size + 1)
            result[f"in_{name}_of_{2**size}"] = inside / max(sum(widths), 1)

    count = max(len(letters), 1)
    for length in LENGTHS:
        times = times_before([each.code for each in letters], length)
        result[f"letters_{length}_repeated"] = sum(map(bool, times)) / count
        result[f"letters_{length}_coincidence"] = 2 * sum(times) / max(count * (count - 1), 1)
    traits = {"cased": Trait.CASED, "unspaced": Trait.UNSPACED, "latin_1": Trait.LATIN_1}
    traits |= {"vowels": Trait.VOWEL, "consonants": Trait.CONSONANT}
    counts = {name: sum(bool(c.traits & trait) for c in letters) for name, trait in traits.items()}
    clusters = groupby(shown, lambda each: each.traits & Trait.CONSONANT)
    counts |= {
        "misdecoded": sum(
            bool(a.traits & Trait.LEAD and b.traits & Trait.TRAIL) for a, b in pairwise(every)
        ),
        "changing_script": sum(
            {a.kind, b.kind} <= {*LETTERS} and a.script != b.script for a, b in pairs
        ),
        "in_clusters": sum(
            max(len([*run]) + 1 - characters.CLUSTER, 0) for is_one, run in clusters if is_one
        ),
        "doubled": sum(a.code == b.code for a, b in pairwise(letters)),
    }
    size = min(end - start, PROBE)
    middle = (start + end - size) // 2
    copies = text.count(text[middle : middle + size], max(middle - REACH, 0), middle + REACH)
    return (
        result
        | {f"letters_{name}": each / count for name, each in counts.items()}
        | {
            "log_width": log2(1 + sum(widths)),
            "small_after_stops": sum(is_small(shown[at]) for at in openings) / (len(openings) + 1),
            "copies_nearby": min(copies, characters.MOST_COPIES),
        }
    )


def times_before(codes, length):
    """How often the `length` letters up to each have come before, since their slot last changed."""
    slots, hashed, result = {}, 0, []
    for code in codes:
        hashed = ((hashed << 64 // length) + code * GOLDEN_RATIO) % 2**64
        mixed = hashed * GOLDEN_RATIO % 2**64
        slot, check = mixed >> 64 - characters.SLOT_BITS, (mixed >> 32) % 2**16
        earlier, times = slots.get(slot, (None, 0))
        result.append(times * (earlier == check))
        slots[slot] = check, result[-1] + 1
    return result
