"""The parts of an emitted record that come from its input: `fields` and `original`.

An `original` has the input's `record`, which is a string for a bare page, and the options that it
was read with. A page of a several-page message has its own record, and the `envelope` around it.
"""

import re
from functools import partial
from typing import Any

from stream_app.documents import shapes
from stream_app.documents.bodies import holds_pdf, is_base64, unpacked
from stream_app.documents.decoding import PACKED, as_string, decode_page
from stream_app.documents.document import Document
from stream_app.documents.fields import as_json, value_at, without
from stream_app.documents.markup import is_html

ENVELOPE = "envelope"
POINTER = "pointer"
_NAMES = ("id", "url", "title", "author", "published", "text", "fields", "original", "verdict")
_SCALAR = rb'(?:"(?:[^"\\]++|\\.)*+"|[\w.+-]++)'
_OPENING = re.compile(
    rb"\{%s\"text\":" % b"".join(b'"%s": ?%s, ?' % (name.encode(), _SCALAR) for name in _NAMES[:5])
)
_LONGEST_ADDRESS = 2048
_LONGEST_LABEL = 200  # characters; a shorter value is a form only if it is much of the page
_SAMPLES, _SAMPLE = 8, 16  # stretches of a text that are sought in another, and their length
_CODE = re.compile(r"^[ >]*+(`{3,}+)$.*?(?:^[ >]*+\1$|\Z)", re.MULTILINE | re.DOTALL)
# Only these are written. Other backslashes are those of a path or a pattern in plain text.
_ESCAPE = re.compile(
    r"\\(?:[`*\[~_<&#|]|\\(?![^\W_])|:(?=//)|(?<=www\\)\.|(?<=\d\\)[.)](?!\S)|(?<!\S\\)[>+=:-])"
)
_NEVER_BARE = re.compile(r"[`*\[~]|\\\W")
_MARKERS = re.compile(r"(?:[\s#>*|-]|\d++[.)])*+")


def opens_as_emitted(message: bytes) -> bool:
    """Tells an emitted record from a bare page, without parsing either."""
    return bool(_OPENING.match(message))


def is_emitted(record: dict[str, Any]) -> bool:
    verdict = record.get("verdict")
    has_ours = isinstance(verdict, dict) and "route" in verdict and "model" in verdict
    return has_ours and isinstance(record.get("fields"), dict)


def is_markdown(record: dict[str, Any]) -> bool:
    """Whether `--markdown` wrote an emitted record's text. Without a title, its marks must tell."""
    text, blocks = record["text"], record["verdict"].get("kept_blocks")
    if record.get("title") and text.startswith("# "):
        return True
    # In plain output, only white space lies before a block.
    end = 0
    for block in blocks if isinstance(blocks, list) else ():
        start = value_at(block, "start")
        if type(start) is not int or not end <= start <= len(text):
            break
        if text[end:start].strip() and _MARKERS.fullmatch(text, end, start):
            return True
        end = max(stop, start) if type(stop := value_at(block, "end")) is int else start
    if "\\" not in text and "| --- |" not in text:
        return False
    bare, escapes = _ESCAPE.subn("", prose := _CODE.sub("", text))
    has_marks = escapes or (not blocks and "|\n| --- |" in prose)
    return bool(has_marks) and not _NEVER_BARE.search(bare)


def emitted_fields(record: dict[str, Any]) -> dict[str, Any]:
    """The `fields` of an emitted record, with its `part` and whatever a user has added to it."""
    return record["fields"] | {key: value for key, value in record.items() if key not in _NAMES}


def other_fields(
    record: dict[str, Any], page: Document, text_field: str | None = None
) -> dict[str, Any]:
    """The record without the page's forms, and without an `id` or a `url` that is emitted."""
    if text_field:
        record = without(record, text_field, partial(_without_forms, text=page.text))
    fields = _without_forms(record, page.text)
    for name, value in (("id", page.id), ("url", page.url)):
        if value is not None and type(fields.get(name)) is type(value) and fields[name] == value:
            del fields[name]
    return fields


def enclose(page: Document, envelope: dict[str, Any]) -> None:
    """Adds the fields of an envelope around a page, which may already have an inner one."""
    if page.fields is not None and page.original is not None:
        inner = page.original.get(ENVELOPE)
        page.original[ENVELOPE] = {ENVELOPE: envelope} | inner if inner else envelope
        if inner or ENVELOPE not in page.fields:
            page.fields = page.fields | {ENVELOPE: page.original[ENVELOPE]}


def original_message(original: dict[str, Any], bare: bool) -> bytes:
    """The message that first came. A bare page becomes a record unless `bare` allows it."""
    record = original["record"]
    if not isinstance(record, str):
        return as_json(record)
    if not bare:
        return as_json({"text": record})
    if record.startswith(PACKED) and (body := unpacked(record)):
        return body
    # The mark overrules a charset that the page declares, and that it is no longer in.
    is_marked = original.get("format") == "html" and decode_page(record.encode()) != record
    return record.encode("utf-8-sig" if is_marked else "utf-8")


def _without_forms(record: dict[str, Any], text: str) -> dict[str, Any]:
    return {key: value for key, value in record.items() if not _is_form(key, value, text)}


def _is_form(key: str, value: Any, text: str) -> bool:
    """Whether a field holds nothing, or the page of this text. Its name alone does not tell."""
    name = key.lower().replace("_", "").replace("-", "")
    if name in shapes.PAGE_PICTURES:
        return isinstance(value, str | bytes) and len(value) > _LONGEST_ADDRESS
    if name not in shapes.PAGE_FORMS:
        return False
    if value is None or value is text:
        return True
    if isinstance(value, dict):
        return value_at(value, "raw_markdown") is not None
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n".join(value)
    elif isinstance(value, bytes):
        value = as_string(value)
    if not isinstance(value, str):
        return False
    if len(value) > _LONGEST_LABEL and (name not in shapes.LOOSE_FORMS or is_html(value)):
        return True
    if holds_pdf(value) or (name == "body" and is_base64(value) and len(value) > len(text)):
        return True
    return not value.strip() or _are_alike(value, text)


def _are_alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) <= _LONGEST_LABEL and short is one and 4 * len(short) < len(long):
        return False
    starts = range(0, max(len(short) - _SAMPLE, 1), max(len(short) // _SAMPLES, 1))
    return bool(short) and 2 * sum(short[at : at + _SAMPLE] in long for at in starts) >= len(starts)
