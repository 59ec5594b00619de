"""Rewrites text as other languages are written, since the data has few scripts and no Thai."""

import re
import zlib
from random import Random

from model_export.data.damage.pieces import change_words

_VOWELS = "aeiouyáàâãäéèêíóôõöúüąęаеёиоуыэюя"
_SYLLABLE = re.compile(rf"(?i)[^\W\d_{_VOWELS}]*[{_VOWELS}]+(?:[^\W\d_{_VOWELS}](?![{_VOWELS}]))?")
# The first letter and the number of letters, and what may stand for a full stop.
_ALPHABETS = {
    "Greek": (0x3B1, 25, (".",)),
    "Cyrillic": (0x430, 32, (".",)),
    "Armenian": (0x561, 38, ("։", ":")),
    "Georgian": (0x10D0, 33, (".",)),
    "Hebrew": (0x5D0, 27, (".",)),
    "Arabic": (0x627, 20, (".", ".", "۔", "،", " ،", " .", "..", "")),
    "Devanagari": (0x915, 37, ("।", "।", " ।", ".", "|", " |")),
    "Thai": (0xE01, 46, ("", "", "", "។", " ။")),
}
_SYLLABARIES = {"Hangul": (0xAC00, 900, (".", ".", ".", "")), "Ethiopic": (0x12D8, 56, ("።", "::"))}
_SCRIPTS = _ALPHABETS | _SYLLABARIES
_CHOICES = (*_SCRIPTS, "Arabic", "Thai", "Thai", *["Latin"] * 5)


def respelt(text: str, rng: Random) -> str:
    """The text in some script, with longer or shorter words, and that script's punctuation."""
    script, length = rng.choice(_CHOICES), rng.random()
    if (script in _ALPHABETS and script != "Thai") or script == "Latin":
        if length < 0.15:
            text = _SYLLABLE.sub(lambda syllable: syllable[0] + " ", text)
            text = re.sub(r" +(?=[ \n.,;:!?)])", "", text)
        elif length < 0.5:
            longest = rng.randint(2, 5)
            text = re.sub(rf" (\w{{1,{longest}}})\b", lambda word: word[1].lower(), text)
    if script == "Latin":
        return _latin(text, rng)
    first, size, stops = _SCRIPTS[script]
    # Web pages in any script hold some words in Latin letters.
    parts = re.split(rf"( [A-Z][a-z]*[{rng.choice('aenrsxz')}]\b|http\S+)", text)
    parts[::2] = [_transcribed(part, script, first, size, length) for part in parts[::2]]
    text = re.sub(r"\.(?=\s|$)", stop := rng.choice(stops), "".join(parts))
    if script != "Thai":
        return text.replace(",", "") if rng.random() < 0.25 else text
    spaced = rng.choice((0.05, 0.1, 0.15, 0.25)) * (2 if stop else 1)
    text = re.sub("(?<=[ก-ฮ]) (?=[ก-ฮ])", lambda _: " " * (rng.random() < spaced), text)
    return re.sub("[,;?]", "", text)


def _transcribed(text: str, script: str, first: int, size: int, length: float) -> str:
    if script in _SYLLABARIES:
        text = _SYLLABLE.sub(lambda part: chr(first + zlib.crc32(part[0].encode()) % size), text)
    elif script in ("Hebrew", "Arabic") and length > 0.3:
        text = re.sub(r"(?<=\w)[eoео]", "", text)
    letters = {ord(c): _letter(c, first, size) for c in set(text) if c < "\u0530" and c.isalpha()}
    return text.translate(letters)


def _letter(sound: str, first: int, size: int) -> str:
    letter = chr(first + ord(sound.lower()[0]) % size)
    # Georgian has capitals, but does not use them.
    return letter.title() if sound.isupper() else letter


def _latin(text: str, rng: Random) -> str:
    """The habits of languages such as Icelandic, Maori, Welsh, Somali, Malay and Zulu."""
    return rng.choice(
        (
            lambda: text.translate(str.maketrans(*rng.choice((("aiud", "áíúð"), ("eo", "äö"))))),
            lambda: text.translate(str.maketrans("aeod", "ạếờđ")),
            lambda: re.sub(r"[b-df-hj-np-tv-z]+", lambda c: "hkmnt"[ord(c[0][0]) % 5], text),
            lambda: text.replace(rng.choice("ou"), "w"),
            lambda: text.replace(rng.choice("gcb"), rng.choice(("g'", "'", "g‘", "`", "ħ-"))),
            lambda: change_words(text, rng, 0.04, lambda word: f"{word}-{word.lower()}"),
            lambda: re.sub(r"(?<=\w )[A-Z]", lambda c: rng.choice(("e", "u", "ka-")) + c[0], text),
            lambda: re.sub(r"[aeo](?=\w)", lambda vowel: vowel[0] * rng.randint(1, 2), text),
            lambda: text,
            text.lower,
        )
    )()
