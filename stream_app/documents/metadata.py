"""What a crawler's record says of its page: the id, URL, HTTP status, title, author and date.

`fields` is always the record with lower-case keys.
"""

from datetime import date
from typing import Any

from stream_app.documents import shapes
from stream_app.documents.document import Document
from stream_app.documents.fields import folded, value_at

_HTTP_STATUSES = {form: code for code in range(100, 600) for form in (code, str(code))}
_NAMES = frozenset(name for names in shapes.METADATA_FIELDS.values() for name in names)


class _Paths:
    """A record has few of the known paths, and its top-level keys rule the others out quickly."""

    def __init__(self, paths: tuple[str, ...]) -> None:
        # A path starts with its first step or, since a key may hold dots, is itself a key.
        self._starts = [({path.lower().partition(".")[0], path.lower()}, path) for path in paths]
        self._keys = {key for keys, _ in self._starts for key in keys}

    def present(self, fields: dict[str, Any]) -> list[str]:
        if not (keys := self._keys.intersection(fields)):
            return []
        return [path for starts, path in self._starts if not starts.isdisjoint(keys)]


_URLS, _URLS_OR_NAMES = _Paths(shapes.URL_FIELDS), _Paths(shapes.URL_OR_NAME_FIELDS)
_STATUSES = _Paths(shapes.STATUS_FIELDS)


def id_in(record: dict[str, Any], id_field: str | None) -> Any:
    for path in (id_field,) if id_field else shapes.ID_FIELDS:
        value = _first(value_at(record, path))
        if type(value) is int and not -(2**63) <= value < 2**64:
            return str(value)  # No consumer rounds a string.
        if type(value) in (str, int, float) and value != "":
            return value
    return None


def url_in(record: dict[str, Any], fields: dict[str, Any], url_field: str | None) -> str | None:
    for path in (url_field,) if url_field else _URLS.present(fields):
        if type(url := _first(value_at(record, path))) is str and url:
            return url
    for path in _URLS_OR_NAMES.present(fields):
        if type(url := value_at(fields, path)) is str and "://" in url:
            return url
    return None


def status_in(fields: dict[str, Any]) -> int | None:
    """A field such as `status` may hold anything, so only an HTTP code counts."""
    for path in _STATUSES.present(fields):
        value = _first(value_at(fields, path))
        if type(value) in (int, float, str) and value in _HTTP_STATUSES:
            return _HTTP_STATUSES[value]
    return None


def html_in(fields: dict[str, Any]) -> str | None:
    for name in shapes.HTML_FIELDS:
        if type(page := fields.get(name)) is str and page:
            return page
    return None


def read_metadata(document: Document, fields: dict[str, Any], text_field: str | None) -> None:
    """Gives a document its title, author and date, as the crawler wrote them."""
    parent = (text_field or "").rpartition(".")[0]
    inner = [value_at(fields, parent) if parent else None, fields.get(shapes.METADATA_HOLDER)]
    holders = [fields, *(folded(each) for each in inner if isinstance(each, dict))]
    holders = [holder for holder in holders if not _NAMES.isdisjoint(holder)]
    if not holders:
        return
    titles, authors, dates = (_stated(holders, kind) for kind in shapes.METADATA_FIELDS)
    is_article = fields.keys() & {"title", "headline", "author", "authors"}
    if not dates and is_article and fields.keys().isdisjoint(shapes.CRAWL_DATE_SIGNS):
        dates = _strings(fields.get(shapes.DATE_FIELD), is_date=True)
    document.title = titles[0] if titles else None
    document.author = "; ".join(dict.fromkeys(authors)) or None
    document.published = dates[0] if dates else None


def _stated(holders: list[dict[str, Any]], kind: str) -> list[str]:
    for holder in holders:
        for name in shapes.METADATA_FIELDS[kind]:
            if name in holder and (strings := _strings(holder[name], kind == "published")):
                return strings
    return []


def _strings(value: Any, is_date: bool) -> list[str]:
    """An author may be an object with a name, or the address of a profile, which names nobody."""
    strings = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            item = item.get("name")
        elif isinstance(item, date):
            item = item.isoformat()
        elif is_date and type(item) in (int, float) and 0 < item < 10**14:
            item = str(int(item))  # seconds or milliseconds since 1970
        if isinstance(item, str) and item.strip() and not item.startswith(("http://", "https://")):
            strings.append(item)
    return strings


def _first(value: Any) -> Any:
    """Nutch makes every field an array."""
    return value[0] if type(value) is list and value else value
