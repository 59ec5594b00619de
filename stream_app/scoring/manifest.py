"""A bundle's manifest.json."""

from dataclasses import dataclass, field
from typing import Any, Self

import orjson

from stream_app.errors import BundleError

FORMAT = 1
LOWEST_SCORE, HIGHEST_SCORE = 1.0, 5.0
# The field that names the inputs of each profile's regressor.
INPUTS = {"fast": "features", "full": "full_features", "paper": "paper_features"}


@dataclass(frozen=True)
class Manifest:
    version: str
    threshold: float = 3.0
    # The regressors' inputs in order: of the fast profile, and of the others if it has them.
    features: list[str] = field(default_factory=list)
    full_features: list[str] = field(default_factory=list)
    paper_features: list[str] = field(default_factory=list)
    quick_features: list[str] = field(default_factory=list)  # of the cascade's first step
    # The reason classifier's inputs and outputs.
    defect_features: list[str] = field(default_factory=list)
    defects: list[str] = field(default_factory=list)
    added_genres: list[str] = field(default_factory=list)  # language models of the user's text
    normalises_form: bool = False  # whether its models read what analysis/normalisation.pyx gives
    scores_foreign_text: bool = False  # whether foreign text that passes the screen keeps its score
    files: dict[str, str] = field(default_factory=dict)  # name to SHA-256
    trained_on: dict[str, str] = field(default_factory=dict)  # labelled file to SHA-256
    sources: list[dict[str, str]] = field(default_factory=list)
    metrics: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def checked(cls, fields: dict[str, Any]) -> Self:
        for name, is_valid in _CHECKS.items():
            if not is_valid(fields.get(name)):
                raise BundleError(f"manifest.json has a missing or wrong {name!r}")
        return cls(**{name: fields[name] for name in _CHECKS})

    def inputs(self, profile: str) -> list[str]:
        names: list[str] = getattr(self, INPUTS[profile])
        return names

    def serialise(self) -> bytes:
        options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
        return orjson.dumps({"format": FORMAT, **vars(self)}, option=options)


def read_fields(content: bytes) -> dict[str, Any]:
    try:
        fields = orjson.loads(content.decode("utf-8-sig"))
    except ValueError as error:
        raise BundleError(f"manifest.json is not JSON: {error}") from error
    stored = fields.get("format") if isinstance(fields, dict) else None
    if type(stored) is not int or stored != FORMAT:
        raise BundleError(
            f"manifest.json has format {stored!r}, and this readgate reads format {FORMAT}; "
            "a newer bundle needs a newer readgate"
        )
    return fields


def _is_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) and _is_names(list(value.values()))


_CHECKS = {
    "version": lambda value: isinstance(value, str) and value != "" and value.isprintable(),
    "threshold": lambda value: (
        type(value) in (int, float) and LOWEST_SCORE <= value <= HIGHEST_SCORE
    ),
    "features": _is_names,
    "full_features": _is_names,
    "paper_features": _is_names,
    "quick_features": _is_names,
    "defect_features": _is_names,
    "defects": _is_names,
    "added_genres": _is_names,
    "normalises_form": lambda value: isinstance(value, bool),
    "scores_foreign_text": lambda value: isinstance(value, bool),
    "files": _is_table,
    "trained_on": _is_table,
    "sources": lambda value: isinstance(value, list),
    "metrics": lambda value: isinstance(value, dict),
}
