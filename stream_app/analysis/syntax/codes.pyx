"""Names for the codes that codes.pxd declares."""

_PENN_SPELLINGS = {
    "PRP_POSSESSIVE": "PRP$",
    "WP_POSSESSIVE": "WP$",
    "CURRENCY": "$",
    "COMMA": ",",
    "PERIOD": ".",
    "COLON": ":",
    "OPEN_QUOTE": "``",
    "CLOSE_QUOTE": "''",
    "OPEN_BRACKET": "-LRB-",
    "CLOSE_BRACKET": "-RRB-",
}

PENN_TAGS = tuple(_PENN_SPELLINGS.get(tag.name, tag.name) for tag in <object>Tag)

# Indexed by Token.error.
ERROR_KINDS = ("none", *[kind.name.lower().removesuffix("_mark") for kind in <object>Mistake if kind])
