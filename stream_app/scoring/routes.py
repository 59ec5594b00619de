"""--route KEY=PLACE: where documents go by their reason or their language."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Self

from stream_app.errors import ReadgateError

from .verdict import Verdict

REASONS = (
    *("empty", "too_short", "not_english", "notice", "http_error"),
    *("boilerplate", "disjointed", "foreign", "garbled", "grammar", "layout", "repetition"),
    *("salad", "speech", "translation", "low_score", "low_perplexity", "high_perplexity"),
)
_ISO_639_1 = """
aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv
dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie
ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv
mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm
rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts
tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu
"""
_KEYS = {*REASONS, *_ISO_639_1.split()}


@dataclass(frozen=True)
class Routes:
    """Pairs of a key and a place, which is a topic or a file. The first match wins."""

    rules: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, pairs: Iterable[str], place_name: str = "TOPIC") -> Self:
        rules = []
        for pair in pairs:
            given, _, place = (part.strip() for part in pair.partition("="))
            if not given or not place:
                raise ReadgateError(f"--route takes KEY={place_name}, not {pair!r}")
            if given.lower() not in _KEYS:
                raise ReadgateError(f"--route {given!r} is unknown; {_remedy(given.lower())}")
            rules.append((given.lower(), place))
        return cls(tuple(rules))

    @property
    def places(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(place for _, place in self.rules))

    def match(self, verdict: Verdict) -> str | None:
        """A reason matches an unreadable document that has it, and a language a readable one."""
        if self.rules and verdict.route != "dead_letter":
            keys = [verdict.language] if verdict.route == "readable" else verdict.reasons
            for key, place in self.rules:
                if key in keys:
                    return place
        return None


def _remedy(key: str) -> str:
    if close := get_close_matches(key, REASONS, n=1, cutoff=0.75):
        return f"did you mean {close[0]!r}?"
    return f"a key is a language's ISO 639-1 code, such as de, or a reason: {', '.join(REASONS)}"
