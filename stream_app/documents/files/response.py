"""The HTTP response in a WARC record, with its body as the server's page was."""

import io
from typing import Any, NamedTuple

from stream_app.documents.files.opening import FileError


class Response(NamedTuple):
    media_type: str
    charset: str | None
    body: bytes
    status: int | None = None


def response_in(record: bytes, limit: int) -> Response:
    """At most `limit` bytes of the body are unpacked.

    Some crawlers undo the chunks or the compression but keep the headers that name them, so a body
    that does not match its headers is taken as it is.
    """
    from fastwarc.warc import ArchiveIterator

    for chunks in ("transfer", "none"):
        try:
            entry: Any = next(ArchiveIterator(io.BytesIO(record), auto_decode=chunks))
            headers, body = entry.http_headers, entry.reader.read(limit)
        except (OSError, ValueError):
            continue
        if codings := ",".join(headers.get_multiple("Content-Encoding")):
            body = _unpacked(body, codings, limit) or body
        return Response(
            entry.http_content_type or "", entry.http_charset, body, headers.status_code
        )
    raise FileError("the record holds no HTTP response")


def _unpacked(body: bytes, codings: str, limit: int) -> bytes | None:
    import urllib3

    headers = {"Content-Encoding": codings}
    try:
        return urllib3.HTTPResponse(io.BytesIO(body), headers, preload_content=False).read(limit)
    except urllib3.exceptions.DecodeError:
        return None
