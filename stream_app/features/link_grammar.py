"""The Link Grammar parser through ctypes, so that only the full profile needs the library."""

import ctypes
import ctypes.util
import threading
from collections.abc import Iterable
from ctypes import c_bool, c_char_p, c_float, c_int, c_size_t, c_void_p
from functools import cache
from typing import Any, NamedTuple

from stream_app.errors import ReadgateError

# These bound the work on one sentence. The library's own time limit is not used: a score would
# then depend on the machine's load.
MAX_TOKENS = 32
MAX_UNLINKED = 2
MAX_LINKAGES = 30

LIBRARY = "link-grammar"
LANGUAGE = b"en"
REMEDY = (
    "install it (Debian and Ubuntu: liblink-grammar5 and link-grammar-dictionaries-en), "
    "or use --profile fast"
)
# Name: result, then arguments.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "lg_error_set_handler": (c_void_p, c_void_p, c_void_p),
    "lg_error_clearall": (c_int,),
    "dictionary_create_lang": (c_void_p, c_char_p),
    "parse_options_create": (c_void_p,),
    "parse_options_delete": (c_int, c_void_p),
    "parse_options_set_verbosity": (None, c_void_p, c_int),
    "parse_options_set_spell_guess": (None, c_void_p, c_int),
    "parse_options_set_linkage_limit": (None, c_void_p, c_int),
    "parse_options_set_max_null_count": (None, c_void_p, c_int),
    "parse_options_set_repeatable_rand": (None, c_void_p, c_bool),
    "sentence_create": (c_void_p, c_char_p, c_void_p),
    "sentence_delete": (None, c_void_p),
    "sentence_split": (c_int, c_void_p, c_void_p),
    "sentence_length": (c_int, c_void_p),
    "sentence_parse": (c_int, c_void_p, c_void_p),
    "sentence_null_count": (c_int, c_void_p),
    "sentence_disjunct_cost": (c_float, c_void_p, c_size_t),
}
# The parser adds a wall at each end of a sentence.
WALLS = 2

_loading = threading.Lock()


class Parse(NamedTuple):
    """`unlinked` is MAX_UNLINKED + 1 where no parse was found. `cost` grows with unusual usage."""

    unlinked: int
    cost: float


class LinkGrammar:
    """All parsers of a process share one dictionary. Threads parse at once, without the GIL."""

    def __init__(self) -> None:
        with _loading:
            self._library, self._dictionary = _load(LIBRARY, LANGUAGE)

    def __reduce__(self) -> tuple[type["LinkGrammar"], tuple[()]]:
        return LinkGrammar, ()

    def parse(self, sentences: Iterable[str]) -> list[Parse | None]:
        """The best parse of each printable ASCII sentence, or None if it is blank or too long."""
        library = self._library
        _queue_messages(library)
        # Options hold a parse's running state, so threads cannot share them.
        options = library.parse_options_create()
        try:
            library.parse_options_set_verbosity(options, 0)
            # Guessed spellings would hide errors, and depend on the machine's dictionaries.
            library.parse_options_set_spell_guess(options, 0)
            library.parse_options_set_linkage_limit(options, MAX_LINKAGES)
            library.parse_options_set_max_null_count(options, MAX_UNLINKED)
            library.parse_options_set_repeatable_rand(options, True)
            return [self._parse(sentence, options) for sentence in sentences]
        finally:
            library.parse_options_delete(options)

    def _parse(self, text: str, options: int) -> Parse | None:
        library = self._library
        if not text.strip():
            return None
        sentence = library.sentence_create(text.encode("ascii"), self._dictionary)
        try:
            if library.sentence_split(sentence, options) != 0:
                return Parse(MAX_UNLINKED + 1, 0.0)
            if library.sentence_length(sentence) > MAX_TOKENS + WALLS:
                return None
            if library.sentence_parse(sentence, options) <= 0:
                return Parse(MAX_UNLINKED + 1, 0.0)
            return Parse(
                library.sentence_null_count(sentence), library.sentence_disjunct_cost(sentence, 0)
            )
        finally:
            library.sentence_delete(sentence)
            library.lg_error_clearall()


def _queue_messages(library: ctypes.CDLL) -> None:
    # The default handler prints, in part to standard output. Each thread has its own.
    library.lg_error_set_handler(None, None)


@cache
def _load(name: str, language: bytes) -> tuple[ctypes.CDLL, int]:
    library = _open(name)
    for function, (result, *arguments) in SIGNATURES.items():
        getattr(library, function).restype = result
        getattr(library, function).argtypes = arguments
    _queue_messages(library)
    dictionary = library.dictionary_create_lang(language)
    library.lg_error_clearall()
    if not dictionary:
        raise ReadgateError(f"--profile full needs Link Grammar's English dictionary: {REMEDY}")
    return library, dictionary


def _open(name: str) -> ctypes.CDLL:
    try:
        # find_library covers other systems' file names, but needs tools that a slim image lacks.
        return ctypes.CDLL(ctypes.util.find_library(name) or f"lib{name}.so.5")
    except OSError:
        raise ReadgateError(f"--profile full needs the Link Grammar library: {REMEDY}") from None
