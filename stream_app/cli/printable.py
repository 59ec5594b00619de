"""Keeps other people's text from acting on a terminal."""

import re

# Control characters, line separators, direction overrides and lone surrogates.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Puts `text` on one line of the same length, so that character offsets still hold."""
    return _ACTIVE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)
