"""The user's rules for hosts: what to keep, what to drop, and the threshold."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import eq
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from stream_app.errors import ReadgateError
from stream_app.pages.html.tree import Tree
from stream_app.pages.sites_file import SitesFile
from stream_app.pages.traits import Style

_NAME = r"(?:[\w-]|\\[^\s0-9a-fA-F])++"
_PART = re.compile(
    rf"(?P<sign>[.#])(?P<name>{_NAME})"
    rf"|\[\s*(?P<attribute>{_NAME})\s*"
    rf"""(?:(?P<test>[~^$*|]?=)\s*(?P<value>{_NAME}|"[^"\\]*"|'[^'\\]*')\s*)?\]"""
)
_TAG = re.compile(r"\*|[A-Za-z][\w-]*")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*")
_BEFORE_HOST = re.compile(r"(?:[A-Za-z][A-Za-z0-9+.-]*+:)?//")
_TESTS: dict[str | None, Callable[[str, str], bool]] = {
    None: lambda value, wanted: True,
    "=": eq,
    "~=": lambda value, wanted: wanted in value.split(),
    "^=": lambda value, wanted: bool(wanted) and value.startswith(wanted),
    "$=": lambda value, wanted: bool(wanted) and value.endswith(wanted),
    "*=": lambda value, wanted: bool(wanted) and wanted in value,
    "|=": lambda value, wanted: f"{value}-".startswith(f"{wanted}-"),
}
_REFUSED = {
    ">": "the child combinator",
    "+": "a sibling combinator",
    "~": "a sibling combinator",
    ":": "a pseudo-class",
    ",": "a comma; give each selector as an item of the list",
}
_WRAPPERS = ("html", "body")  # The tree has them as empty elements, although they hold the page.


class Compound(NamedTuple):
    """What one element must be. A selector is some of these, each inside the one before."""

    tag: str | None
    conditions: list[tuple[str, str | None, str]]  # an attribute, a test and a value

    def matches(self, tag: str, attributes: Mapping[str, str]) -> bool:
        return self.tag in (None, tag) and all(
            name in attributes and _TESTS[test](attributes[name], wanted)
            for name, test, wanted in self.conditions
        )


@dataclass(frozen=True)
class Rule:
    keep: Sequence[list[Compound]] = ()
    drop: Sequence[list[Compound]] = ()
    threshold: float | None = None

    def mark(self, tree: Tree) -> None:
        """Gives the elements that match `Style.KEEP` or `Style.DROP`."""
        matches = list(_matches([*self.keep, *self.drop], tree)) if self.keep or self.drop else []
        shown = {at for index, at in matches if tree.shows(index)}
        for index, at in matches:
            tree.mark(index, Style.KEEP if at < len(self.keep) else Style.DROP)
            if at < len(self.keep) and at not in shown:
                tree.reveal(index)


def _matches(selectors: Sequence[list[Compound]], tree: Tree) -> Iterator[tuple[int, int]]:
    """The numbers of an element and of a selector that it matches, in the page's order."""
    # For an element, how much of each selector it and its ancestors have matched.
    progress = {0: [0] * len(selectors)}
    for index, parent, tag, attributes in _elements(tree):
        reached = progress[index] = progress[parent]
        for at, selector in enumerate(selectors):
            if not selector[reached[at]].matches(tag, attributes):
                continue
            if reached[at] == len(selector) - 1:
                yield index, at
            else:
                reached = progress[index] = [*reached[:at], reached[at] + 1, *reached[at + 1 :]]


def _elements(tree: Tree) -> Iterator[tuple[int, int, str, dict[str, str]]]:
    """The elements that a browser adds take the number of the page, or of the row in them."""
    tables = set()
    yield from ((0, 0, tag, {}) for tag in _WRAPPERS)
    for index, parent, tag, attributes in tree.elements():
        if tag == "table":
            tables.add(index)
        if tag in _WRAPPERS:
            yield 0, 0, tag, attributes
        elif tag == "tr" and parent in tables:
            yield index, parent, "tbody", {}
            yield index, index, tag, attributes
        else:
            yield index, parent, tag, attributes


class Sites:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        try:
            tables = tomllib.loads(SitesFile.read(path).content.decode("utf-8-sig"))
        except ValueError as error:
            raise ReadgateError(
                f"cannot read the rules in {path} as TOML in UTF-8: {error}"
            ) from error
        self._rules: dict[str, Rule] = {}
        for host, table in _hosts(tables):
            try:
                if not _HOST.fullmatch(name := _normalised(host)):
                    raise ValueError(
                        'expected a host such as ["example.org"], which covers its subdomains'
                    )
                if name in self._rules:
                    raise ValueError("the host is named twice")
                self._rules[name] = _rule(table)
            except ValueError as error:
                raise ReadgateError(f"{path}, under {host!r}: {error}") from error

    def rule_for(self, url: str | None) -> Rule | None:
        """The rule of the longest name that is the URL's host or a domain above it."""
        if not url:
            return None
        url = url.strip()
        try:
            host = urlsplit(url if _BEFORE_HOST.match(url) else f"//{url}").hostname or ""
        except ValueError:
            return None
        host = _normalised(host[-300:])  # No name is longer, and each label costs a copy.
        while host and host not in self._rules:
            host = host.partition(".")[2]
        return self._rules.get(host)


def _normalised(host: str) -> str:
    """Python's own IDNA codec is of 2003, and writes "ß" as "ss", which is another host."""
    host = unicodedata.normalize("NFKC", host).strip().lower().replace("。", ".").removesuffix(".")
    return ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}"
        for label in host.split(".")
    )


def _hosts(tables: Mapping[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads [example.org] without quotes as a table inside a table."""
    for key, table in tables.items():
        if not isinstance(table, dict):
            yield above + key, table
            continue
        inner = {name: value for name, value in table.items() if isinstance(value, dict)}
        if len(inner) < len(table) or not table:
            yield above + key, {name: table[name] for name in table if name not in inner}
        yield from _hosts(inner, f"{above}{key}.")


def _rule(table: Any) -> Rule:
    if not isinstance(table, dict):
        raise ValueError('a setting must stand under a host, such as ["example.org"]')
    if unknown := table.keys() - {"keep", "drop", "threshold"}:
        raise ValueError(f"unknown key {min(unknown)!r}; the keys are keep, drop and threshold")
    threshold = table.get("threshold")
    if threshold is not None and not (type(threshold) in (int, float) and 1 <= threshold <= 5):
        raise ValueError(f"threshold must be a number from 1 to 5, not {threshold!r}")
    return Rule(_selectors(table, "keep"), _selectors(table, "drop"), threshold)


def _selectors(table: Mapping[str, Any], key: str) -> list[list[Compound]]:
    given = table.get(key, [])
    given = [given] if isinstance(given, str) else given
    if not isinstance(given, list) or not all(isinstance(each, str) for each in given):
        raise ValueError(f"{key} must be a list of selectors, not {given!r}")
    return [_selector(each) for each in given]


def _selector(text: str) -> list[Compound]:
    compounds: list[Compound] = []
    rest = text.strip()
    while rest or not compounds:
        tag = _TAG.match(rest)
        at, conditions = tag.end() if tag else 0, []
        while part := _PART.match(rest, at):
            conditions.append(_condition(part))
            at = part.end()
        if not at or rest[at : at + 1].strip():
            cause = _REFUSED.get(rest[at : at + 1], repr(rest[at:]) if rest else "nothing")
            raise ValueError(
                f"the selector {text!r} has {cause}. Only tags, classes, ids, attributes and "
                "descendants are understood"
            )
        compounds.append(Compound(tag[0].lower() if tag and tag[0] != "*" else None, conditions))
        rest = rest[at:].lstrip()
    return compounds


def _condition(part: re.Match[str]) -> tuple[str, str | None, str]:
    value = (part["name"] or part["value"] or "").replace("\\", "")
    if part["sign"]:
        return ("class", "~=", value) if part["sign"] == "." else ("id", "=", value)
    value = value[1:-1] if value.startswith(("'", '"')) else value
    return part["attribute"].lower().replace("\\", ""), part["test"], value
