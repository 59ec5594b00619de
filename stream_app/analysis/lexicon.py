"""The shared vocabulary, and what the word lists say of each form."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Reserved
from stream_app.errors import BundleError

# The tokeniser never yields these: it splits at "<".
RESERVED_WORDS = ("<s>", "</s>", "<odd>", "<rare>", "<name>", "<number>", "<symbol>", "<address>")
MAX_WORDS = 0xFFFF


class Lexicon:
    """`words` by id; and for each hashed form, sorted, its id (0 if none) and Listed flags."""

    def __init__(
        self,
        words: Sequence[str],
        forms: NDArray[np.uint32],
        form_words: NDArray[np.uint16],
        form_flags: NDArray[np.uint16],
    ) -> None:
        if not Reserved.FIRST_WORD <= len(words) <= MAX_WORDS:
            raise BundleError(f"the vocabulary has {len(words)} words; the limit is {MAX_WORDS}")
        if tuple(words[: len(RESERVED_WORDS)]) != RESERVED_WORDS:
            raise BundleError("the vocabulary does not begin with the reserved words")
        if forms.ndim != 1 or not forms.shape == form_words.shape == form_flags.shape:
            raise BundleError("the lexicon's arrays differ in length")
        if form_words.max(initial=0) >= len(words):
            raise BundleError("the lexicon names a word that is not in the vocabulary")
        self.words = list(words)
        self.forms = forms
        self.form_words = form_words
        self.form_flags = form_flags

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(
            arrays["words"].tobytes().decode().split("\n"),
            np.cumsum(arrays["form_gaps"], dtype=np.uint32),
            arrays["form_words"].astype(np.uint16),
            arrays["form_flags"].astype(np.uint16),
        )

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "words": np.frombuffer("\n".join(self.words).encode(), dtype=np.uint8),
            "form_gaps": np.diff(self.forms, prepend=np.uint32(0)),
            "form_words": self.form_words,
            "form_flags": self.form_flags,
        }
