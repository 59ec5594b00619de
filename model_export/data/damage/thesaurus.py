"""LibreOffice's English thesaurus, which is WordNet in the MyThes format."""

import os
from functools import cache
from pathlib import Path

from stream_app.errors import ReadgateError

from .pieces import FUNCTION_WORDS

VARIABLE = "MYTHES_THESAURUS"
_DEBIAN = "/usr/share/mythes/th_en_US_v2.dat"
# A word with this many senses is an everyday one.
_FAMILIAR_SENSES = 3
# An ending, what it replaced, and the parts of speech that take it.
_ENDINGS = (
    ("ies", "y", "(noun)(verb)"),
    ("s", "", "(noun)(verb)"),
    ("es", "", "(noun)(verb)"),
    ("ed", "e", "(verb)"),
    ("ed", "", "(verb)"),
    ("ied", "y", "(verb)"),
    ("ing", "e", "(verb)"),
    ("ing", "", "(verb)"),
)


class Thesaurus:
    def __init__(self, path: Path) -> None:
        try:
            lines = path.read_text(encoding="utf-8-sig").splitlines()[1:]
        except (OSError, UnicodeError) as error:
            raise ReadgateError(
                f"spinning needs an English thesaurus ({error}); install mythes-en-us, "
                f"or set {VARIABLE} to a MyThes .dat file in UTF-8"
            ) from error
        self._senses: dict[str, list[str]] = {}
        senses: list[str] = []
        for line in map(str.rstrip, lines):
            if line.startswith("("):
                senses.append(line)
            elif "|" in line:
                senses = self._senses[line.partition("|")[0]] = []
        if not any(self._senses.values()):
            raise ReadgateError(f"{path} is no thesaurus in the MyThes format")
        self.synonyms = cache(self._synonyms)

    def _synonyms(self, word: str, familiar: bool = False) -> list[str]:
        """The synonyms of every sense, as a spinner offers them, with the word's ending."""
        offered = self._listed(word, familiar)
        for ending, replaced, parts in _ENDINGS:
            if word.endswith(ending) and word not in FUNCTION_WORDS and not offered:
                others = self._listed(word.removesuffix(ending) + replaced, familiar, parts)
                offered = [_inflected(other, ending) for other in others if " " not in other]
        return offered

    def _listed(self, word: str, familiar: bool, parts: str = "") -> list[str]:
        words = []
        # Short words are listed as symbols: "in" is indium.
        for sense in self._senses.get(word, ()) if len(word) > 2 else ():
            part, *others = sense.replace(" (similar term)", "").split("|")
            if not parts or part in parts:
                words += [each for each in others if each.islower() and "(" not in each]
        least = _FAMILIAR_SENSES * familiar
        return [each for each in words if each != word and len(self._senses.get(each, ())) >= least]


def _inflected(word: str, ending: str) -> str:
    if ending.endswith("g"):
        return word.removesuffix("e") + "ing"
    if word.endswith("y") and word[-2:-1] not in "aeou":
        word = word[:-1] + "ie"
    if ending.endswith("d"):
        return word.removesuffix("e") + "ed"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


_load = cache(Thesaurus)


def thesaurus() -> Thesaurus:
    return _load(Path(os.environ.get(VARIABLE, _DEBIAN)))
