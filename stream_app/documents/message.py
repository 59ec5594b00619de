"""One message, or one row of a file, to a document."""

import codecs
import math
import re
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any, Literal, get_args

import orjson

from stream_app.documents import emitted, json_limits, lenient_json, shapes
from stream_app.documents.bodies import BASE64_STARTS, document_in
from stream_app.documents.decoding import as_string, is_pdf
from stream_app.documents.document import Document, Path, Unusable
from stream_app.documents.fields import as_json, depth_and_rounding, folded, value_at
from stream_app.documents.markup import is_markdown
from stream_app.documents.metadata import html_in, id_in, read_metadata, status_in, url_in
from stream_app.documents.no_text import why_no_text
from stream_app.errors import ReadgateError

Format = Literal["auto", "text", "html", "markdown"]
FORMATS = get_args(Format)

# Common Crawl cuts pages at 5 MiB. Base64 adds a third, and some crawlers send several forms.
DEFAULT_MAX_BYTES = 32 * 2**20

# Enough for a Firecrawl event inside a Kafka Connect envelope.
_MAX_ENVELOPES = 2
# Each page carries its envelope's fields, until the copies are this many times the message.
_MAX_ENVELOPE_GROWTH, _MAX_ENVELOPE_BYTES, _PAGE_BYTES = 16, 16 * 2**20, 100
# Python's JSON writer recurses, so `fields` and `original` cannot be as deep as a record can.
_MAX_KEPT_DEPTH = 500
# An `original` stores these options where they differ from their defaults.
_DEFAULTS: Any = {"text_field": None, "id_field": None, "url_field": None, "format": "auto"}
_TAG = re.compile(rb"\s*+<")
_NOT_PLAIN = ("<", "\ufeff", *BASE64_STARTS)


@dataclass(frozen=True, slots=True)
class MessageReader:
    """Finds the text, id and URL of a record. Thread-safe; bad input gives an `Unusable`.

    Fields are dotted paths; those left None follow the table in `shapes`. A `format` other than
    "auto" means bare bodies or, where there are fields, the form of the text field. With
    `keeps_fields`, a document also has all that an emitted record takes from its input.
    """

    text_field: str | None = None
    id_field: str | None = None
    url_field: str | None = None
    format: Format = "auto"
    max_bytes: int = DEFAULT_MAX_BYTES
    keeps_fields: bool = False
    max_pages: int = json_limits.MOST_OBJECTS
    # A list may hold any number of PDFs. Those that are not reached in this time are unusable.
    max_list_seconds: float = math.inf

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise ReadgateError(f"format {self.format!r} is not one of {', '.join(FORMATS)}")

    @property
    def takes_bare_bodies(self) -> bool:
        return self.format != "auto" and self.text_field is None

    def read(self, value: bytes | None) -> Document | Unusable:
        """Reads the value of a Kafka message."""
        if value is None:
            return Unusable("no_text", "a tombstone: the message has no value")
        if is_pdf(value) or (self.takes_bare_bodies and not emitted.opens_as_emitted(value)):
            return self._read_page(value)
        document = self.read_json(value)
        if type(document) is Unusable and document.reason == "invalid_json" and _TAG.match(value):
            document.detail = "a bare page, not JSON; give --format html"
        return document

    def read_any(self, record: Any) -> Document | Unusable:
        """A string is a page, bytes are a message, and anything else is a parsed record."""
        if isinstance(record, str):
            return self._read_page(record)
        return self.read(record) if isinstance(record, bytes) else self.read_record(record)

    def read_json(self, value: bytes) -> Document | Unusable:
        if len(value) > self.max_bytes:
            return self.too_large()
        if json_limits.has_too_many_values(value):
            return Unusable("too_large", json_limits.TOO_MANY)
        if value and value[0] in b"\x00\xef":
            schema_id_bytes = shapes.SCHEMA_ID_BYTES.get(value[:1], 0)
            value = value[schema_id_bytes:].removeprefix(codecs.BOM_UTF8)
        document = self._parsed(value)
        if type(document) is Unusable and document.reason == "invalid_json":
            return self._despite_surrogates(value) or document
        return document

    def read_record(self, record: Any) -> Document | Unusable:
        """Reads a record that is already parsed."""
        if not isinstance(record, dict):
            return self._without_text(record)
        if "verdict" in record and emitted.is_emitted(record):
            has_original = isinstance(record.get("original"), dict)
            return self._read_again(record) if has_original else self._emitted_text(record)
        document = self._plain_document(record) or self._find(record, _MAX_ENVELOPES)
        if document is None:
            return self._without_text(record)
        if document.listed and len(document.listed) == 1:
            document.listed = None
        if document.listed and len(document.listed) > self.max_pages:
            return Unusable("too_large", f"over the limit of {self.max_pages:,} pages")
        if document.problem and not document.listed:
            return replace(document.problem, id=document.id)
        if self.keeps_fields and not document.pages:
            document.original = self._original(record)
        return document

    def too_large(self) -> Unusable:
        return Unusable("too_large", f"over the limit of {self.max_bytes:,} bytes")

    def _read_page(self, page: str | bytes) -> Document | Unusable:
        if len(page) > self.max_bytes:
            return self.too_large()
        text = page if isinstance(page, str) else as_string(page, form=self.format)
        document = document_in(text, self.format, self)
        if self.keeps_fields:
            document.fields, document.original = {}, self._original(text)
        return document.problem or document

    def _parsed(self, value: bytes) -> Document | Unusable:
        try:
            record = orjson.loads(value)
        except orjson.JSONDecodeError as error:
            record = _loads_slowly(value) if b"NaN" in value or b"Infinity" in value else None
            if record is None:
                return Unusable("invalid_json", f"{error.msg}, at character {error.pos + 1}")
        if type(record) is dict and (self.keeps_fields or "verdict" in record):
            depth, is_rounded = depth_and_rounding(record)
            if depth > _MAX_KEPT_DEPTH:
                cause = f"nested over {_MAX_KEPT_DEPTH} deep, which an emitted record cannot hold"
                return Unusable("too_large", cause, id_in(record, self.id_field))
            if is_rounded:
                record = _loads_slowly(value) or record
        document = self.read_record(record)
        if type(document.id) is float:  # It may be a rounded integer.
            return self.read_record(_loads_slowly(value) or record)
        return document

    def _despite_surrogates(self, value: bytes) -> Document | Unusable | None:
        """A lone surrogate becomes U+FFFD, unless the text or the id depends on what it becomes."""
        if (mended := lenient_json.mended(value)) == value:
            return None
        one, other = self._parsed(mended), self._parsed(lenient_json.mended(value, b"fffc"))
        if not (isinstance(one, Document) and one.listed and isinstance(other, Document)):
            return None if _differ(one, other) else one
        for path, twin in zip(one.listed, (other.listed or {}).values(), strict=False):
            if _differ(one.listed[path], twin):
                cause = "the page's text or id holds half a surrogate pair"
                one.listed[path] = Unusable("invalid_json", cause)
        return one

    def _original(self, record: str | dict[str, Any]) -> dict[str, Any]:
        return {"record": record if isinstance(record, str) else dict(record), **self._stated()}

    def _stated(self) -> dict[str, Any]:
        return {
            name: value for name in _DEFAULTS if (value := getattr(self, name)) and value != "auto"
        }

    def _read_again(self, record: dict[str, Any]) -> Document | Unusable:
        """Reads an emitted record's `original`. Options stated now overrule those stated then."""
        original, id = record["original"], id_in(record, "id")
        if pointer := original.get(emitted.POINTER):
            origin = pointer if isinstance(pointer, str) and len(pointer) < 300 else "its input"
            cause = f"the original did not fit in its message; read it again from {origin}"
            return Unusable("no_text", cause, id)
        earlier = {name: value for name in _DEFAULTS if (value := original.get(name))}
        inner = original.get("record")
        if (
            not isinstance(inner, str | dict)
            or not all(isinstance(value, str) for value in earlier.values())
            or earlier.get("format", "auto") not in FORMATS
        ):
            return Unusable("no_text", "the original is damaged", id)
        now = earlier | self._stated()
        if isinstance(inner, dict) and now.get("text_field") != earlier.get("text_field"):
            now["format"] = self.format  # The earlier one was that of another field.
        # Options that were meant for other records may find no text in this one.
        for options in (now, earlier) if now != earlier else (now,):
            reader = replace(self, **_DEFAULTS | options)
            is_emitted = isinstance(inner, dict) and emitted.is_emitted(inner)
            document = reader._emitted_text(inner) if is_emitted else reader.read_any(inner)
            if isinstance(document, Document):
                document.original = reader._original(inner)
                if document.url is None and isinstance(record.get("url"), str):
                    document.url = record["url"]  # An envelope gave it.
                if isinstance(envelope := original.get(emitted.ENVELOPE), dict):
                    emitted.enclose(document, envelope)
                break
        if document.id is None:
            document.id = id
        return document

    def _emitted_text(self, record: Any) -> Document | Unusable:
        """Reads an emitted record without an `original`, whose `text` is all there is to judge."""
        text, url, id = record.get("text"), record.get("url"), id_in(record, "id")
        if not isinstance(text, str):
            return Unusable("no_text", "the emitted record has no text", id)
        document = Document(id, text, url if isinstance(url, str) else None, is_emitted=True)
        document.form = "markdown" if "markdown" in (self.format, record.get("format")) else "text"
        document.status = status_in(folded(record["fields"]))
        read_metadata(document, {name: record.get(name) for name in shapes.METADATA_FIELDS}, None)
        if self.keeps_fields:
            document.fields = emitted.emitted_fields(record)
            document.original = self._original(record)
        return document

    def _plain_document(self, record: dict[str, Any]) -> Document | None:
        """This short cut gives what `_find` would for the commonest record, much faster."""
        text, id, url = record.get("text"), record.get("id"), record.get("url")
        if type(text) is not str or not text or text.startswith(_NOT_PLAIN) or text[0].isspace():
            return None
        if self.text_field or self.id_field or self.url_field or self.format != "auto":
            return None
        has_others = len(record) > 1 + (id is not None) + (url is not None)
        if (self.keeps_fields and has_others) or is_markdown(text):
            return None
        has_id = (type(id) is str and id) or (type(id) is int and 0 <= id < 2**64)
        if not has_id and (has_others or id is not None):
            id = id_in(record, None)
        if not (type(url) is str and url) and (has_others or url is not None):
            url = url_in(record, folded(record), None)
        document = Document(id, text, url)
        if has_others:
            fields = folded(record)
            document.status, document.html = status_in(fields), html_in(fields)
        if self.keeps_fields:
            is_all = id is record.get("id") and url is record.get("url")
            document.fields = {} if is_all else emitted.other_fields(record, document)
        return document

    def _find(self, record: dict[str, Any], envelopes_left: int) -> Document | None:
        """An envelope's document has its pages in `listed`, even if there is only one."""
        fields = folded(record)
        document = self._named_text(record) if self.text_field else self._known_text(fields)
        if document is not None:
            document.id, document.status = id_in(record, self.id_field), status_in(fields)
            document.url = url_in(record, fields, self.url_field)
            # Markup loses a headline that equals the title, so there the title bears on the score.
            if self.keeps_fields or document.form != "text":
                read_metadata(document, fields, self.text_field)
            if self.keeps_fields:
                document.fields = emitted.other_fields(record, document, self.text_field)
                document.original = self._original(record)
            return document
        for name in shapes.ENVELOPES if envelopes_left else ():
            if isinstance(inside := fields.get(name), dict | list):
                key = next(key for key in record if key.lower() == name and record[key] is inside)
                listed = self._listed(key, inside, envelopes_left - 1)
                if pages := [page for page in listed.values() if isinstance(page, Document)]:
                    return replace(self._unwrapped(record, name, pages), listed=listed)
        return None

    def _listed(self, key: str, inside: Any, envelopes_left: int) -> dict[Path, Any]:
        listed: dict[Path, Document | Unusable] = {}
        is_list, deadline = isinstance(inside, list), monotonic() + self.max_list_seconds
        for index, item in enumerate(inside if is_list else [inside]):
            path = (key, index) if is_list else (key,)
            if monotonic() > deadline:
                cause = f"the pages before it took over {self.max_list_seconds:g} seconds to read"
                listed[path] = Unusable("too_large", cause)
            elif not isinstance(item, dict) or not (page := self._find(item, envelopes_left)):
                listed[path] = self._without_text(item)
            else:
                inner = page.listed or {(): page}
                listed |= {(*path, *below): each for below, each in inner.items()}
            if len(listed) > self.max_pages:
                break
        return listed

    def _unwrapped(self, envelope: dict[str, Any], name: str, pages: list[Document]) -> Document:
        document = pages[0]
        if len(pages) > 1:
            text = "\n\n".join(page.text for page in pages)
            document = Document(None, text, document.url, tuple(pages))
        # An envelope's id names the job, not the page, so it counts only when asked for.
        if self.id_field and document.id is None:
            document.id = id_in(envelope, self.id_field)
        if document.url is None:
            document.url = url_in(envelope, folded(envelope), self.url_field)
        if self.keeps_fields:
            rest = {key: value for key, value in envelope.items() if key.lower() != name}
            rest = emitted.other_fields(rest, document)
            if document.pages:
                document.fields = rest | {name: [page.fields for page in pages]}
                document.original = self._original(envelope)
            if rest:
                size = len(repr(rest))
                whole = size + len(document.text) + _PAGE_BYTES * len(pages)
                room = min(_MAX_ENVELOPE_GROWTH * whole, _MAX_ENVELOPE_BYTES)
                for page in pages[: max(room // size, 1)]:
                    emitted.enclose(page, rest)
        return document

    def _named_text(self, record: dict[str, Any]) -> Document | None:
        path = str(self.text_field)
        if (content := _string(value_at(record, path), repeated=True)) is None:
            return None
        form = shapes.FORM_BY_NAME.get(path.rpartition(".")[2].lower(), "auto")
        return self._document_in(content, form, record)

    def _known_text(self, fields: dict[str, Any]) -> Document | None:
        blank = None
        for shape in shapes.SHAPES:
            content = fields.get(shape.text_field)
            if content is None and shape.text_field.partition(".")[0] not in fields:
                continue
            if type(content) is not str:
                content = _string(value_at(fields, shape.text_field), shape.repeated)
            if content and not content.isspace():
                document = self._document_in(content, shape.form, fields)
                document.html = html_in(fields) if self.format == "auto" else None
                return document
            if blank is None:
                blank = content
        return None if blank is None else Document(None, blank)

    def _document_in(self, content: str, form: shapes.Form, record: dict[str, Any]) -> Document:
        form = form if self.format == "auto" else self.format
        charset = value_at(record, shapes.CHARSET_FIELD) if form == "body" else None
        return document_in(content, form, self, charset if isinstance(charset, str) else None)

    def _without_text(self, record: Any) -> Unusable:
        id = id_in(record, self.id_field) if isinstance(record, dict) else None
        return Unusable("no_text", why_no_text(record, self.text_field), id)


def _differ(one: Document | Unusable, other: Document | Unusable) -> bool:
    if isinstance(one, Document) and isinstance(other, Document):
        return (one.id, one.text) != (other.id, other.text)
    return False


def _loads_slowly(value: bytes) -> Any:
    try:
        record = lenient_json.loads(value)
        as_json(record)  # It refuses lone surrogates, as orjson does.
    except (ValueError, TypeError, RecursionError):
        return None
    return record


def _string(value: Any, repeated: bool) -> str | None:
    if repeated and isinstance(value, list) and value and all(type(v) is str for v in value):
        return "\n".join(value)
    if isinstance(value, bytes):
        return as_string(value)
    return value if isinstance(value, str) else None
