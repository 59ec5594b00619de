"""A token endpoint and a schema registry on loopback."""

import base64
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, unquote_plus, urlsplit

import orjson


@contextmanager
def serving(service):
    """`service.answer(path, fields, credentials)` gives a status and a body, unless it is down."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            credentials = base64.b64decode(self.headers.get("Authorization", "")[6:]).decode()
            service.requests += 1
            if service.failure == "hang up":
                return
            fields = dict(parse_qsl(form or url.query))
            status, body = service.failure or service.answer(url.path, fields, credentials)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else orjson.dumps(body))

        do_POST = do_GET

        def log_message(self, *_):
            pass

    service.failure, service.requests = None, 0
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        service.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield service
        finally:
            server.shutdown()


def unsigned_token(seconds):
    """Apache Kafka's own validator takes these, and checks their dates."""
    parts = ({"alg": "none"}, {"sub": "filter", "exp": round(time.time() + seconds, 3)})
    encoded = (base64.urlsafe_b64encode(orjson.dumps(part)).decode().rstrip("=") for part in parts)
    return ".".join(encoded) + "."


class TokenEndpoint:
    def __init__(self, secret, seconds):
        self.secret, self.seconds, self.issued = secret, seconds, []

    def answer(self, path, fields, credentials):
        self.fields = fields
        if list(map(unquote_plus, credentials.split(":"))) != ["filter", self.secret]:
            return 401, {"error": "invalid_client", "error_description": f"not {credentials}"}
        self.issued.append(unsigned_token(self.seconds))
        return 200, {"access_token": self.issued[-1], "expires_in": self.seconds}


class SchemaRegistry:
    def __init__(self, schemas, credentials=""):
        """`schemas` maps paths to the registry's answers."""
        self.schemas, self.credentials = schemas, credentials

    def answer(self, path, fields, credentials):
        if credentials != self.credentials:
            return 401, {"error_code": 401, "message": "Unauthorized"}
        if path == "/schemas/types":
            return 200, ["AVRO", "JSON", "PROTOBUF"]
        path = unquote(path)
        # As in a registry with contexts, a schema of the subject comes before the default's.
        if (in_subject := f"{path}?subject={fields.get('subject')}") in self.schemas:
            path = in_subject
        if path not in self.schemas:
            code = 40403 if path.startswith("/schemas/ids/") else 404
            return 404, {"error_code": code, "message": "Not found"}
        schema = self.schemas[path]
        is_protobuf = isinstance(schema, dict) and schema.get("schemaType") == "PROTOBUF"
        if is_protobuf and fields.get("format") != "serialized":
            schema = schema | {"schema": 'syntax = "proto3";'}
        return 200, schema
