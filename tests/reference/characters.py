"""The generic judge's tokens, sentences and features, in plain Python."""

import re
from collections import Counter, namedtuple
from itertools import accumulate, groupby, pairwise
from math import log2

from stream_app.analysis import segmenter
from stream_app.analysis.layout import MAX_SENTENCE_TOKENS
from stream_app.analysis.segmenter import LAST_CODE, Kind, Trait
from stream_app.features import characters
from stream_app.features.characters import BINS, KIND_NAMES, LENGTHS, PROBE, REACH

Character = namedtuple("Character", "at code kind traits script width")
LETTERS, WHITE = (Kind.LETTER, Kind.CAPITAL), (Kind.SPACE, Kind.NEWLINE)
SOUNDS = Trait.VOWEL | Trait.CONSONANT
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

    words = [[at for at in range(*span) if shown[at].kind in LETTERS] for span in runs["words"]]
    words, count = [word for word in words if word], max(len(letters), 1)
    sequences = {
        f"letters_{length}": hashes([each.code for each in letters], 2 ** (64 // length))
        for length in LENGTHS
    }
    sequences["words"] = [hashes([shown[at].code for at in word], 31)[-1] for word in words]
    for name, hashed in sequences.items():
        times, total = times_before(hashed), len(hashed)
        result[f"{name}_repeated"] = sum(map(bool, times)) / max(total, 1)
        result[f"{name}_coincidence"] = 2 * sum(times) / max(total * (total - 1), 1)
    endings = [(shown[stop - 2].kind, shown[stop - 1].kind) for _, stop in runs["words"]]
    result["words_ending_in_capitals"] = endings.count(LETTERS) / max(len(words), 1)
    wide = re.findall(r"[^\0-\x7f]+", text[start:end])
    result["wide_in_groups"] = sum(len(run) > 1 for run in wide) / (len(wide) + 1)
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
        "alternating": sum(
            {a.traits & SOUNDS, b.traits & SOUNDS} == {Trait.VOWEL, Trait.CONSONANT}
            for a, b in pairs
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


def hashes(codes, factor):
    terms = [code * GOLDEN_RATIO for code in codes]
    return [*accumulate(terms, lambda hashed, term: (hashed * factor + term) % 2**64)]


def times_before(sequences):
    """How often each has come before, since its slot last changed."""
    slots, result = {}, []
    for hashed in sequences:
        mixed = hashed * GOLDEN_RATIO % 2**64
        slot, check = mixed >> 64 - characters.SLOT_BITS, (mixed >> 32) % 2**16
        earlier, times = slots.get(slot, (None, 0))
        result.append(times * (earlier == check))
        slots[slot] = check, result[-1] + 1
    return result
