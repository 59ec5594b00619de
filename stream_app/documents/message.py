"""One message, or one row of a file, to a document."""

import codecs
import json
import math
import re
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any, Literal, get_args

import orjson

from stream_app.documents import crowding, emitted, shapes, surrogates
from stream_app.documents.bodies import BASE64_STARTS, document_in
from stream_app.documents.decoding import as_string, is_pdf
from stream_app.documents.document import Document, Path, Unusable
from stream_app.documents.fields import as_json, folded, survey, value_at
from stream_app.documents.markup import is_markdown
from stream_app.documents.metadata import read_metadata
from stream_app.documents.shapes import Form, Shape
from stream_app.errors import ReadgateError

Format = Literal["auto", "text", "html", "markdown"]
FORMATS = get_args(Format)

# Common Crawl cuts pages at 5 MiB. Base64 adds a third, and some crawlers send several forms.
DEFAULT_MAX_BYTES = 32 * 2**20

# Enough for a Firecrawl event inside a Kafka Connect envelope.
_MAX_ENVELOPES = 2
# Each page carries its envelope's fields, until the copies are this many times the message.
_MAX_ENVELOPE_GROWTH = 16
_MAX_ENVELOPE_BYTES = 16 * 2**20
_PAGE_BYTES = 100
# Python's JSON writer recurses, so `fields` and `original` cannot be as deep as a record can.
_MAX_KEPT_DEPTH = 500
_READING_OPTIONS = ("text_field", "id_field", "url_field", "format")
_NOT_SURELY_PLAIN = ("", "<", "\ufeff")
_HTTP_STATUSES = {form: code for code in range(100, 600) for form in (code, str(code))}
_JSON_TYPES = {dict: "an object", list: "an array", str: "a string", bool: "a boolean"}
_NOT_TEXT = re.compile("error|title", re.IGNORECASE)
_WORDS = re.compile(r"\s[^\W\d]|[^\x00-\x7f]|</|\A[\w+/]{100}")  # The last is base64.


def _indexed(paths: tuple[str, ...]) -> list[tuple[str, str, str]]:
    """Each path after the two keys that it can start with, since a key may hold dots."""
    return [(path.lower().partition(".")[0], path.lower(), path) for path in paths]


_URL_FIELDS = _indexed(shapes.URL_FIELDS)
_URL_OR_NAME_FIELDS = _indexed(shapes.URL_OR_NAME_FIELDS)
_STATUS_FIELDS = _indexed(shapes.STATUS_FIELDS)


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
    max_pages: int = crowding.MOST_OBJECTS
    # A list may hold any number of PDFs. Those that are not reached in this time are unusable.
    max_list_seconds: float = math.inf

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise ReadgateError(f"format {self.format!r} is not one of {', '.join(FORMATS)}")

    @property
    def takes_bare_bodies(self) -> bool:
        return self.format != "auto" and self.text_field is None

    def read(self, value: bytes | None) -> Document | Unusable:
        """Read the value of a Kafka message."""
        if value is None:
            return Unusable("no_text", "a tombstone: the message has no value")
        if is_pdf(value) or (self.takes_bare_bodies and not emitted.opens_as_emitted(value)):
            return self.read_body(value, self.format)
        return self.read_json(value)

    def read_any(self, record: Any) -> Document | Unusable:
        """A string is a page, bytes are a message, and anything else is a parsed record."""
        if isinstance(record, str):
            if len(record) > self.max_bytes:
                return self.too_large()
            return self._bare(record, self.format)
        return self.read(record) if isinstance(record, bytes) else self.read_record(record)

    def read_body(self, body: bytes, form: Form) -> Document | Unusable:
        if len(body) > self.max_bytes:
            return self.too_large()
        return self._bare(as_string(body, form=form), form)

    def read_json(self, value: bytes) -> Document | Unusable:
        if len(value) > self.max_bytes:
            return self.too_large()
        if crowding.is_crowded(value):
            return Unusable("too_large", crowding.TOO_MANY)
        if value and value[0] in b"\x00\xef":
            value = _without_prefix(value)
        document = self._parsed(value)
        if isinstance(document, Unusable) and document.reason == "invalid_json":
            return self._despite_surrogates(value) or document
        return document

    def _despite_surrogates(self, value: bytes) -> Document | Unusable | None:
        """A lone surrogate becomes U+FFFD, unless the text or the id depends on what it becomes."""
        if (mended := surrogates.mended(value)) == value:
            return None
        one, other = self._parsed(mended), self._parsed(surrogates.mended(value, b"fffc"))
        if not (isinstance(one, Document) and isinstance(other, Document)):
            return one
        if not (one.listed and other.listed):
            return None if _differ(one, other) else one
        for path, twin in zip(one.listed, other.listed.values(), strict=True):
            if _differ(one.listed[path], twin):
                cause = "the page's text or id holds half a surrogate pair"
                one.listed[path] = Unusable("invalid_json", cause)
        return one

    def _parsed(self, value: bytes) -> Document | Unusable:
        try:
            record = orjson.loads(value)
        except orjson.JSONDecodeError as error:
            record = _loads_as_python(value) if b"NaN" in value or b"Infinity" in value else None
            if record is None:
                return Unusable("invalid_json", f"{error.msg}, at character {error.pos + 1}")
        if type(record) is dict and (self.keeps_fields or "verdict" in record):
            depth, is_rounded = survey(record)
            if depth > _MAX_KEPT_DEPTH:
                cause = f"nested over {_MAX_KEPT_DEPTH} deep, which an emitted record cannot hold"
                return Unusable("too_large", cause, self._id(record))
            if is_rounded:
                record = _loads_as_python(value) or record
        document = self.read_record(record)
        if type(document.id) is float:
            return self.read_record(_loads_as_python(value) or record)
        return document

    def read_record(self, record: Any) -> Document | Unusable:
        """Read a record that is already parsed."""
        if not isinstance(record, dict):
            return self._without_text(record)
        if "verdict" in record and emitted.is_emitted(record):
            has_original = isinstance(record.get("original"), dict)
            return self._read_again(record) if has_original else self._emitted_text(record)
        return self._read_crawled(record)

    def describe(self, document: Document, record: dict[str, Any]) -> None:
        """Gives a document what its record says of it."""
        fields = folded(record)
        document.id, document.url = self._id(record), self._url(record, fields)
        document.status = _status(fields)
        # Markup loses a headline that equals the title, so there the title bears on the score.
        if self.keeps_fields or document.form != "text":
            read_metadata(document, fields, self.text_field)

    def too_large(self) -> Unusable:
        return Unusable("too_large", f"over the limit of {self.max_bytes:,} bytes")

    def _bare(self, page: str, form: Form) -> Document | Unusable:
        document = document_in(page, form, self)
        if self.keeps_fields:
            document.fields, document.original = {}, self._original(page)
        return document.problem or document

    def _read_crawled(self, record: dict[str, Any]) -> Document | Unusable:
        document = self._plain_document(record) or self._find(record, _MAX_ENVELOPES)
        if document is None:
            return self._without_text(record)
        if document.listed and len(document.listed) == 1:
            document.listed = None
        if document.listed and len(document.listed) > self.max_pages:
            return Unusable("too_large", f"over the limit of {self.max_pages:,} pages")
        if document.problem and not document.listed:
            return Unusable(document.problem.reason, document.problem.detail, document.id)
        if self.keeps_fields and not document.pages:
            document.original = self._original(record)
        return document

    def _original(self, record: str | dict[str, Any]) -> dict[str, Any]:
        return {"record": record if isinstance(record, str) else dict(record), **self._stated()}

    def _stated(self) -> dict[str, Any]:
        return {
            name: value
            for name in _READING_OPTIONS
            if (value := getattr(self, name)) and value != "auto"
        }

    def _read_again(self, record: dict[str, Any]) -> Document | Unusable:
        """The `original` of an emitted record. Options stated now overrule those stated then."""
        original = record["original"]
        if pointer := original.get(emitted.POINTER):
            place = pointer if isinstance(pointer, str) and len(pointer) < 300 else "its input"
            cause = f"the original did not fit in its message; read it again from {place}"
            return Unusable("no_text", cause, _id_in(record.get("id")))
        earlier = {name: value for name in _READING_OPTIONS if (value := original.get(name))}
        inner = original.get("record")
        if (
            not isinstance(inner, str | dict)
            or not all(isinstance(value, str) for value in earlier.values())
            or earlier.get("format", "auto") not in FORMATS
        ):
            return Unusable("no_text", "the original is damaged", _id_in(record.get("id")))
        now = earlier | self._stated()
        if isinstance(inner, dict) and now.get("text_field") != earlier.get("text_field"):
            now["format"] = self.format  # The earlier one was that of another field.
        # Options that were meant for other records may find no text in this one.
        for options in (now, earlier):
            reader = MessageReader(
                **options, keeps_fields=self.keeps_fields, max_pages=self.max_pages
            )
            if isinstance(inner, str):
                document: Document | Unusable = reader._bare(inner, reader.format)
            elif emitted.is_emitted(inner):
                document = reader._emitted_text(inner)
            else:
                document = reader._read_crawled(inner)
            if isinstance(document, Document):
                document.original = reader._original(inner)
                if document.url is None and isinstance(record.get("url"), str):
                    document.url = record["url"]  # An envelope gave it.
                if isinstance(envelope := original.get(emitted.ENVELOPE), dict):
                    emitted.enclose(document, envelope)
                break
        if document.id is None:
            document.id = _id_in(record.get("id"))
        return document

    def _emitted_text(self, record: dict[str, Any]) -> Document | Unusable:
        """An emitted record without an `original`, whose `text` is all that there is to judge."""
        text, url, id = record.get("text"), record.get("url"), _id_in(record.get("id"))
        if not isinstance(text, str):
            return Unusable("no_text", "the emitted record has no text", id)
        is_marked = self.format == "markdown" or emitted.is_markdown(record)
        document = Document(id, text, url if isinstance(url, str) else None, is_emitted=True)
        document.form = "markdown" if is_marked else "text"
        document.status = _status(folded(record["fields"]))
        read_metadata(document, {name: record.get(name) for name in shapes.METADATA_FIELDS}, None)
        if self.keeps_fields:
            document.fields = emitted.emitted_fields(record)
            document.original = self._original(record)
        return document

    def _plain_document(self, record: dict[str, Any]) -> Document | None:
        """A short cut for the commonest record, to what `_find` gives at several times the cost."""
        text, id, url = record.get("text"), record.get("id"), record.get("url")
        if type(text) is not str or text[:1] in _NOT_SURELY_PLAIN or text[0].isspace():
            return None
        if text.startswith(BASE64_STARTS):
            return None
        if self.text_field or self.id_field or self.url_field or self.format != "auto":
            return None
        has_others = len(record) > 1 + (id is not None) + (url is not None)
        if (self.keeps_fields and has_others) or is_markdown(text):
            return None
        has_id = (type(id) is str and id) or (type(id) is int and 0 <= id < 2**64)
        if not has_id and (has_others or id is not None):
            id = self._id(record)
        if not (type(url) is str and url) and (has_others or url is not None):
            url = self._url(record, folded(record))
        document = Document(id, text, url)
        if has_others:
            fields = folded(record)
            document.status, document.html = _status(fields), _html_in(fields)
        if self.keeps_fields:
            is_all = id is record.get("id") and url is record.get("url")
            document.fields = {} if is_all else emitted.other_fields(record, document)
        return document

    def _find(self, record: dict[str, Any], envelopes_left: int) -> Document | None:
        """An envelope's document has its pages in `listed`, even if there is only one."""
        fields = folded(record)
        document = self._named_text(record) if self.text_field else self._known_text(fields)
        if document is not None:
            self.describe(document, record)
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

    def _listed(
        self, key: str, inside: Any, envelopes_left: int
    ) -> dict[Path, Document | Unusable]:
        listed: dict[Path, Document | Unusable] = {}
        is_list, deadline = isinstance(inside, list), monotonic() + self.max_list_seconds
        for index, item in enumerate(inside if is_list else [inside]):
            path = (key, index) if is_list else (key,)
            is_late = monotonic() > deadline
            is_read = isinstance(item, dict) and not is_late
            page = self._find(item, envelopes_left) if is_read else None
            if is_late:
                cause = f"the pages before it took over {self.max_list_seconds:g} seconds to read"
                listed[path] = Unusable("too_large", cause)
            elif page is not None and page.listed:
                listed |= {(*path, *below): each for below, each in page.listed.items()}
            else:
                listed[path] = page or self._without_text(item)
            if len(listed) > self.max_pages:
                break
        return listed

    def _unwrapped(self, envelope: dict[str, Any], name: str, pages: list[Document]) -> Document:
        document = pages[0]
        if len(pages) > 1:
            text = "\n\n".join(page.text for page in pages)
            document = Document(None, text, document.url, tuple(pages))
        # An envelope's own id names the job, not the page, so it counts only when asked for.
        if self.id_field and document.id is None:
            document.id = self._id(envelope)
        if document.url is None:
            document.url = self._url(envelope, folded(envelope))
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
        content = _string(value_at(record, path), repeated=True)
        if content is None:
            return None
        last = path.rpartition(".")[2].lower()
        known = (shape for shape in shapes.SHAPES if shape.text_field.rpartition(".")[2] == last)
        return self._recognised(content, next(known, Shape(path, "auto")), record)

    def _known_text(self, fields: dict[str, Any]) -> Document | None:
        blank = None
        for shape in shapes.SHAPES:
            content = fields.get(shape.text_field)
            if content is None and shape.text_field.partition(".")[0] not in fields:
                continue
            if type(content) is not str:
                content = _string(value_at(fields, shape.text_field), shape.repeated)
            if content and not content.isspace():
                document = self._recognised(content, shape, fields)
                if self.format == "auto":
                    document.html = _html_in(fields)
                return document
            if blank is None:
                blank = content
        return None if blank is None else Document(None, blank)

    def _recognised(self, content: str, shape: Shape, record: dict[str, Any]) -> Document:
        form = shape.form if self.format == "auto" else self.format
        charset = value_at(record, shapes.CHARSET_FIELD) if form == "body" else None
        return document_in(content, form, self, charset if isinstance(charset, str) else None)

    def _id(self, record: dict[str, Any]) -> Any:
        for path in (self.id_field,) if self.id_field else shapes.ID_FIELDS:
            if (id := _id_in(_first(value_at(record, path)))) is not None:
                return id
        return None

    def _url(self, record: dict[str, Any], fields: dict[str, Any]) -> str | None:
        for path in [self.url_field] if self.url_field else _present(_URL_FIELDS, fields):
            value = _first(value_at(record, path))
            if value and type(value) is str:
                return value
        for path in _present(_URL_OR_NAME_FIELDS, fields):
            source = value_at(fields, path)
            if type(source) is str and "://" in source:
                return source
        return None

    def _without_text(self, record: Any) -> Unusable:
        if isinstance(record, dict):
            return Unusable("no_text", self._why_no_text(record), self._id(record))
        kind = "null" if record is None else _JSON_TYPES.get(type(record), "a number")
        return Unusable("no_text", f"the record is {kind}, not an object")

    def _why_no_text(self, record: dict[str, Any]) -> str:
        path = self.text_field or "text"
        value = value_at(record, path)
        if value is not None:
            return f"'{path}' is {_JSON_TYPES.get(type(value), 'a number')}, not a string"
        if self.text_field:
            return f"the record has no '{path}'"
        if _may_hold_text(record):
            return "no known text field; name yours with --text-field"
        fields = folded(record)
        for shape in shapes.SHAPES:
            if fields.get(shape.text_field, "") is None:
                return f"'{shape.text_field}' is null, so the crawler gave no page"
        return "no field of the record holds a text"


def _html_in(fields: dict[str, Any]) -> str | None:
    pages = (fields.get(name) for name in shapes.HTML_FIELDS)
    return next((page for page in pages if type(page) is str and page), None)


def _differ(one: Document | Unusable, other: Document | Unusable) -> bool:
    if isinstance(one, Document) and isinstance(other, Document):
        return (one.id, one.text) != (other.id, other.text)
    return False


def _may_hold_text(record: dict[str, Any]) -> bool:
    """Whether some string has several words, and is not a title or a crawler's error."""
    waiting: list[Any] = [record]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            waiting += [each for key, each in value.items() if not _NOT_TEXT.search(str(key))]
        elif isinstance(value, list):
            waiting += value
        elif isinstance(value, str) and _WORDS.search(value):
            return True
    return False


def _id_in(value: Any) -> Any:
    """An integer beyond 64 bits, such as a hash, becomes a string, which no consumer rounds."""
    if type(value) is int and not -(2**63) <= value < 2**64:
        return str(value)
    return value if type(value) in (str, int, float) and value != "" else None


def _present(paths: list[tuple[str, str, str]], fields: dict[str, Any]) -> list[str]:
    return [path for step, whole, path in paths if step in fields or whole in fields]


def _status(fields: dict[str, Any]) -> int | None:
    """A field such as `status` may hold anything, so only an HTTP code counts."""
    for path in _present(_STATUS_FIELDS, fields):
        value = _first(value_at(fields, path))
        if type(value) in (int, float, str) and value in _HTTP_STATUSES:
            return _HTTP_STATUSES[value]
    return None


def _loads_as_python(value: bytes) -> Any:
    """The slow parser, for what Python producers write and orjson refuses or rounds.

    NaN and Infinity become null.
    """
    try:
        record = json.loads(value.decode(), parse_constant=lambda _: None)
        as_json(record)  # Refuses lone surrogates, as the fast parser does.
    except (ValueError, TypeError, RecursionError):
        return None
    return record


def _without_prefix(value: bytes) -> bytes:
    if value[0] == 0:
        return value[shapes.SCHEMA_ID_BYTES[b"\x00"] :]
    return value.removeprefix(codecs.BOM_UTF8)


def _string(value: Any, repeated: bool) -> str | None:
    if repeated and isinstance(value, list) and value and all(type(v) is str for v in value):
        return "\n".join(value)
    if isinstance(value, bytes):
        return as_string(value)
    return value if isinstance(value, str) else None


def _first(value: Any) -> Any:
    """Nutch makes every field an array."""
    return value[0] if type(value) is list and value else value
