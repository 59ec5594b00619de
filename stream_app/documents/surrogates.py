"""Half a surrogate pair in JSON, which JavaScript and Java write where a string was cut."""

import re

# Escaped backslashes and whole pairs are matched so that no search starts inside them.
_ESCAPE = re.compile(
    rb"\\(?:\\|u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
    rb"|u([dD][89a-fA-F][0-9a-fA-F]{2}))"
)


def mended(json: bytes, code: bytes = b"fffd") -> bytes:
    # In place, since `sub` would keep an object for each of millions of escapes.
    copy = bytearray(json)
    for escape in _ESCAPE.finditer(json):
        if escape[1]:
            copy[escape.start(1) : escape.end()] = code
    return bytes(copy)
