"""All that the tokeniser, the sentence splitter and the screen know of a language.

Its word lists, such as abbreviations and closed classes, are the lexicon's `Listed` flags.
"""

from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Self

import orjson

from stream_app.errors import BundleError

OTHER_LANGUAGE = "other_language"


@dataclass(frozen=True)
class Screening:
    """When a text gets a reason in place of a score. Shares are of its long words."""

    other_language: str = OTHER_LANGUAGE  # the reason
    fewest_words: int = 5
    long_word: int = 4  # characters
    letter_weight: float = 1  # how many letters of another script one of its own outweighs
    # Over this share of words with digits, a text is OCR or a code, and the model says which.
    coded: float = 0.1
    # It is in another language if foreign function words outnumber its own, reach the first
    # share, and common words are under the second.
    foreign: float = 0.1
    common_beside_foreign: float = 0.6
    # Or if its own function words and common words are under these, and unlisted words over.
    closed_class: float = 0.125
    common: float = 0.25
    unlisted: float = 0.5
    # It is plainly in this language, and needs no identifier, if function words are this share of
    # its words, and common words this share of its letters. Names count for neither.
    plain_closed_class: float = 0.12
    plain_common: float = 0.72
    plain_with_names: float = 0.5  # the same share with names, which is all text in capitals


@dataclass(frozen=True)
class Language:
    """Bundles store every field, so a changed default changes no stored language."""

    code: str
    script: str = "LATIN"  # the words that its letters' Unicode names begin with
    # In lower case. Any other letter of the script is marked as accented, and loses its accent.
    alphabet: str = ascii_lowercase
    # Characters that are read as another. Quotation marks and dashes need no entry.
    folds: dict[str, str] = field(default_factory=dict)
    marks: str = ""  # punctuation beyond characters.MARKS, such as ¿
    spaced_marks: str = ""  # those that belong to the token before even after a space, such as »
    clitics: tuple[str, ...] = ()  # split from the end of a word, such as 's and n't
    elisions: tuple[str, ...] = ()  # split from its start, such as l'
    ordinal_digits: int = 0  # a full stop makes an ordinal of a number up to this long
    stop_before_small: bool = True  # whether a full stop before a small letter ends a sentence
    caseless: bool = False  # as Arabic and Korean are; see caseless.pxd
    unspaced: bool = False  # caseless, and each letter is a token, as in Chinese and Thai
    screening: Screening = Screening()

    def __post_init__(self) -> None:
        for clitic in self.clitics:
            before, apostrophe, after = clitic.partition("'")
            if not (apostrophe and len(before) <= 1 and after.isalpha()):
                raise BundleError(f"the clitic {clitic!r} is not of the form 's or n't")
        for elision in self.elisions:
            if not (elision.endswith("'") and elision[:-1].isalpha()):
                raise BundleError(f"the elision {elision!r} is not of the form l'")
        for pair in self.folds.items():
            if list(map(len, pair)) != [1, 1]:
                raise BundleError(f"the fold {pair!r} is not from one character to one")

    @classmethod
    def parse(cls, content: bytes) -> Self:
        fields = orjson.loads(content)
        for name in fields.keys() & {"clitics", "elisions"}:
            fields[name] = tuple(fields[name])
        return cls(**fields | {"screening": Screening(**fields.get("screening", {}))})

    def serialise(self) -> bytes:
        return orjson.dumps(self)


# Also the language of a lexicon that names none.
ENGLISH = Language(
    "en",
    clitics=("n't", "'s", "'re", "'ve", "'ll", "'d", "'m"),
    screening=Screening(other_language="not_english"),
)
