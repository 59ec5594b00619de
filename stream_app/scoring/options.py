"""The scoring options. A field here is a flag, a variable, a TOML key and a library keyword."""

import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

from stream_app.analysis.identification import CODES
from stream_app.errors import ReadgateError

PathLike = str | os.PathLike[str]
ALL, ANY = "all", "any"


class Declared(NamedTuple):
    """What an option takes, and what --help says of it."""

    kind: Literal["switch", "number", "choice", "list", "file", "folder"]
    help: str
    lowest: float = 0
    highest: float = math.inf
    choices: tuple[str, ...] = ()

    def check(self, name: str, value: Any) -> None:
        if self.kind == "choice" and value not in self.choices:
            raise ReadgateError(f"unknown {name} {value!r}; choose {' or '.join(self.choices)}")
        if self.kind == "number" and value is not None and not self.lowest <= value <= self.highest:
            raise ReadgateError(
                f"{name} must lie between {self.lowest} and {self.highest}, not {value}"
            )


def _option(default: Any, declared: Declared) -> Any:
    return field(default=default, metadata={"declared": declared})


def _switch(help: str) -> Any:
    return _option(False, Declared("switch", help))


def _number(help: str, lowest: float = 0, highest: float = math.inf) -> Any:
    return _option(None, Declared("number", help, lowest, highest))


def _choice(help: str, *choices: str) -> Any:
    return _option(choices[0], Declared("choice", help, choices=choices))


def _list(help: str) -> Any:
    return _option((), Declared("list", help))


def _path(help: str, kind: Literal["file", "folder"]) -> Any:
    return _option(None, Declared(kind, help))


def _codes(given: str | Iterable[str]) -> tuple[str, ...]:
    parts = [given] if isinstance(given, str) else list(given)
    codes = tuple(dict.fromkeys(" ".join(map(str, parts)).lower().replace(",", " ").split()))
    wrong = [code for code in codes if code not in {*CODES, ALL, ANY}]
    if wrong or (parts and not codes):
        raise ReadgateError(
            f"languages are ISO 639-1 codes such as de,fr,en, or {ALL} or {ANY}; "
            f"{(wrong or parts)[0]!r} is neither"
        )
    return codes


@dataclass(frozen=True, kw_only=True)
class Options:
    """Everything that decides a scorer's verdicts."""

    model: PathLike | None = _path("A model bundle, in place of the shipped one.", "folder")
    threshold: float | None = _number(
        "The lowest readable score. By default the bundle's, 3.0.", 1, 5
    )
    languages: Sequence[str] = _list(
        "Codes of the languages to score, such as de,fr,en. 'all' is every pack, and 'any' adds a "
        "generic judge for all other languages. By default en, and those added to --model."
    )
    clean: bool = _switch(
        "Drop boilerplate and unreadable passages, and judge what is left. Implies --emit text."
    )
    markdown: bool = _switch("Give the text as GitHub-flavoured Markdown. Implies --emit text.")
    sites: PathLike | None = _path("Your rules for hosts: what to keep, what to drop.", "file")
    keep_notices: bool = _switch("Score notices and the pages of HTTP errors like any text.")
    profile: str = _choice(
        "'full' adds a deep parser, and is much slower. 'paper' uses the papers' own models.",
        *("fast", "full", "paper"),
    )
    engine: str = _choice(
        "'kenlm' computes the same features through KenLM itself, as a reference.", "fused", "kenlm"
    )
    coherence: bool = _switch("Also score coherence, from 1 to 3.")
    min_coherence: float | None = _number("Text less coherent than this is unreadable.", 1, 3)
    explain: bool = _switch("List the worst sentences as spans.")
    salvage: bool = _switch("List the readable spans of each document.")
    features: bool = _switch("List every feature by name.")
    kenlm_model: PathLike | None = _path(
        "Your own KenLM model, whose perplexity joins the verdict.", "file"
    )
    min_perplexity: float | None = _number("Lowest readable --kenlm-model perplexity.")
    max_perplexity: float | None = _number("Highest readable --kenlm-model perplexity.")

    def __post_init__(self) -> None:
        object.__setattr__(self, "languages", _codes(self.languages or ()))
        for name, (declared, _) in DECLARED.items():
            declared.check(name, getattr(self, name))
        lowest, highest = self.min_perplexity, self.max_perplexity
        if lowest is not None and highest is not None and highest < lowest:
            raise ReadgateError(f"max_perplexity must lie between {lowest} and inf, not {highest}")
        if (lowest, highest) != (None, None) and self.kenlm_model is None:
            raise ReadgateError("a bound on perplexity needs a model: give --kenlm-model")

    @property
    def emits_text(self) -> bool:
        """Whether the options are of no use unless the text goes out with the verdict."""
        return self.clean or self.markdown


# Each option's declaration and default, by name.
DECLARED: dict[str, tuple[Declared, Any]] = {
    option.name: (option.metadata["declared"], option.default) for option in fields(Options)
}
