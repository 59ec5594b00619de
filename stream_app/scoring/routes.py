"""--route KEY=TARGET: where documents go by their reason or their language."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Self

from stream_app.analysis.identification import CODES
from stream_app.errors import ReadgateError

from .verdict import Verdict

REASONS = (
    *("empty", "too_short", "not_english", "other_language", "notice", "http_error"),
    *("boilerplate", "disjointed", "foreign", "garbled", "grammar", "layout", "repetition"),
    *("salad", "speech", "translation", "low_score", "low_perplexity", "high_perplexity"),
)
_KEYS = {*REASONS, *CODES}


@dataclass(frozen=True)
class Routes:
    """Pairs of a key and a target, which is a topic or a file. The first match wins."""

    rules: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, pairs: Iterable[str], target_name: str = "TOPIC") -> Self:
        rules = []
        for pair in pairs:
            given, _, target = (part.strip() for part in pair.partition("="))
            if not given or not target:
                raise ReadgateError(f"--route takes KEY={target_name}, not {pair!r}")
            if given.lower() not in _KEYS:
                raise ReadgateError(f"--route {given!r} is unknown; {_remedy(given.lower())}")
            rules.append((given.lower(), target))
        return cls(tuple(rules))

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(target for _, target in self.rules))

    def match(self, verdict: Verdict) -> str | None:
        """A reason matches an unreadable document that has it, and a language a readable one."""
        if self.rules and verdict.route != "dead_letter":
            keys = [verdict.language] if verdict.route == "readable" else verdict.reasons
            for key, target in self.rules:
                if key in keys:
                    return target
        return None


def _remedy(key: str) -> str:
    if close := get_close_matches(key, REASONS, n=1, cutoff=0.75):
        return f"did you mean {close[0]!r}?"
    return f"a key is a language's ISO 639-1 code, such as de, or a reason: {', '.join(REASONS)}"
