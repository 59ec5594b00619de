"""The HTTP response in a WARC record, with its body as the server's page was.

FastWARC's own parser takes an interim response as final and fails on a body that was cut short.
"""

import io
import re
from typing import NamedTuple

from stream_app.errors import FileError

_STATUS_LINE = re.compile(rb"\s*+(?:HTTP(?:/\S*+)?|ICY)(?!\S)[ \t]*+(\d{3})?", re.IGNORECASE)
_INTERIM = range(100, 200)
_HEAD_END = re.compile(rb"\n\r?\n|\Z")
_HEADER = re.compile(
    rb"\n(content-type|content-encoding|transfer-encoding)[ \t]*+:(.*+(?:\n[ \t].*+)*+)",
    re.IGNORECASE,
)
_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*+(?:;.*+)?\r?(\n|\Z)")


class Response(NamedTuple):
    content_type: str
    body: bytes
    status: int | None = None


def response_in(block: bytes, limit: int) -> Response:
    """At most `limit` bytes of the body are unpacked.

    Some crawlers undo the chunks or the compression but keep the headers that name them, so a body
    that does not match its headers is taken as it is.
    """
    status, start, end = None, 0, 0
    while (not end or status in _INTERIM) and (line := _STATUS_LINE.match(block, end)):
        status, start = int(line[1]) if line[1] else None, line.end()
        end = next(_HEAD_END.finditer(block, start)).end()
    if not block:  # Any other block without a head is HTTP/0.9.
        raise FileError("the record holds no HTTP response")
    if status in _INTERIM:
        raise FileError(f"the record holds no final response after status {status}")
    headers: dict[bytes, list[str]] = {}
    for header in _HEADER.finditer(block, start, end):
        if value := header[2].strip():
            headers.setdefault(header[1].lower(), []).append(value.decode("latin-1"))
    body = block[end:]
    transfer = ",".join(headers.get(b"transfer-encoding", ())).lower()
    if "chunked" in transfer:
        body = _joined_chunks(body)
    for codings in (
        transfer.replace("chunked", "").strip(", "),
        ",".join(headers.get(b"content-encoding", ())),
    ):
        if codings:
            body = _unpacked(body, codings, limit) or body
    return Response(headers.get(b"content-type", [""])[-1], body, status)


def _joined_chunks(body: bytes) -> bytes:
    """A body that was cut short gives what it holds, and whatever is not a chunk stays as it is."""
    joined, end = bytearray(), 0
    while (line := _CHUNK_SIZE.match(body, end)) and (end or line[2]):
        start, size = line.end(), int(line[1], 16)
        if not size:
            return bytes(joined)
        if not end and body[start + size : start + size + 1] not in b"\r\n":
            break  # The first line only looks like a size.
        end = min(start + size, len(body))
        joined += body[start:end]
    rest = body[end:]
    return bytes(joined) + (rest if rest.strip() else b"")


def _unpacked(body: bytes, codings: str, limit: int) -> bytes | None:
    import urllib3

    headers = {"Content-Encoding": codings}
    try:
        return urllib3.HTTPResponse(io.BytesIO(body), headers, preload_content=False).read(limit)
    except urllib3.exceptions.DecodeError:
        return None
