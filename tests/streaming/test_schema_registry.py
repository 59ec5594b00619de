"""Avro, Protobuf and JSON values, with a registry on loopback."""

import base64
import io
import uuid

import orjson
import pytest
import trustme

from stream_app import ReadgateError
from stream_app.documents import MessageReader
from stream_app.streaming.registry.errors import RegistryUnavailable, Undecodable
from tests.documents.samples import pdf
from tests.streaming.harness import PROSE, SPAM, Filter, document, readgate
from tests.streaming.servers import SchemaRegistry, serving

fastavro = pytest.importorskip("fastavro")
values = pytest.importorskip("stream_app.streaming.registry.values")

PASSWORD = "correct-horse-battery"
GUID = uuid.UUID(int=7)
HEADER = ("__value_schema_id", b"\x01" + GUID.bytes)
PLACE = {"type": "record", "name": "Place", "fields": [{"name": "url", "type": "string"}]}
PAGE = {
    "type": "record",
    "name": "Page",
    "fields": [
        {"name": "id", "type": "long"},
        {"name": "text", "type": ["null", "string", "bytes"]},
        {"name": "metadata", "type": ["null", "Place"]},
    ],
}
REPLY = {"type": "record", "name": "Reply", "fields": [{"name": "to", "type": ["null", "Post"]}]}
POST = {"type": "record", "name": "web.Post", "fields": [{"name": "reply", "type": REPLY}]}
THREAD = {"type": "record", "name": "Thread", "fields": [{"name": "post", "type": "web.Post"}]}
PLACE_PROTO = """syntax: "proto3" package: "web"
message_type { name: "Place" field { name: "url" number: 1 type: TYPE_STRING } }"""
PAGE_PROTO = """syntax: "proto3" package: "web"
dependency: ["place.proto", "google/protobuf/timestamp.proto"]
message_type { name: "Note" field { name: "text" number: 1 type: TYPE_STRING } }
message_type { name: "Crawl" nested_type { name: "Page"
  field { name: "id" number: 1 type: TYPE_INT64 }
  field { name: "raw_html" number: 2 type: TYPE_BYTES }
  field { name: "places" number: 3 label: LABEL_REPEATED type_name: ".web.Place" }
  field { name: "seen" number: 4 type_name: ".google.protobuf.Timestamp" } } }"""


def framed(schema_id, payload):
    return b"\x00" + schema_id.to_bytes(4) + payload


def avro(id, text=PROSE, url=None):
    out, named = io.BytesIO(), {}
    fastavro.parse_schema(PLACE, named)
    record = {"id": id, "text": text, "metadata": url and {"url": url}}
    fastavro.schemaless_writer(out, fastavro.parse_schema(PAGE, named), record)
    return out.getvalue()


def field(number, content):
    """A Protobuf field of under 16,384 bytes."""
    return bytes([number << 3 | 2, len(content) & 127 | 128, len(content) >> 7]) + content


def schemas():
    from google.protobuf import descriptor_pb2, text_format

    def proto(text):
        file = text_format.Parse(text, descriptor_pb2.FileDescriptorProto())
        encoded = base64.b64encode(file.SerializeToString()).decode()
        return {"schemaType": "PROTOBUF", "schema": encoded}

    def uses(name, subject):
        return {"references": [{"name": name, "subject": subject, "version": 1}]}

    def version(subject, id):
        return {"subject": subject, "version": 1, "id": id}

    page = {"schema": orjson.dumps(PAGE).decode()} | uses("Place", "place")
    return {
        "/schemas/ids/1": page,
        f"/schemas/guids/{GUID}": page,
        "/schemas/ids/2": proto(PAGE_PROTO) | uses("place.proto", "proto"),
        "/schemas/ids/3": {"schemaType": "JSON", "schema": "{}"},
        "/schemas/ids/4": {"schema": '"string"'},
        "/schemas/ids/5": {"schema": orjson.dumps(POST).decode()},
        "/schemas/ids/6": {"schema": orjson.dumps(THREAD).decode()} | uses("web.Post", "post"),
        "/subjects/post/versions/1": {"schema": orjson.dumps(POST).decode()} | version("post", 5),
        "/subjects/place/versions/1": {"schema": orjson.dumps(PLACE).decode()}
        | version("place", 8),
        "/subjects/proto/versions/1": proto(PLACE_PROTO) | version("proto", 9),
    }


@pytest.fixture
def server():
    with serving(SchemaRegistry(schemas(), f"filter:{PASSWORD}")) as server:
        yield server


@pytest.fixture
def registry(server):
    # One authority loads much faster than the usual hundred.
    with trustme.CA().cert_pem.tempfile() as ca_file:
        return values.Registry(server.url, "filter", PASSWORD, ca_file)


@pytest.fixture
def login(server):
    return {
        "READGATE_SCHEMA_REGISTRY": server.url,
        "READGATE_SCHEMA_REGISTRY_USERNAME": "filter",
        "READGATE_SCHEMA_REGISTRY_PASSWORD": PASSWORD,
    }


def test_avro_with_a_referenced_schema(registry):
    expected = {"id": 7, "text": "Café", "metadata": {"url": "https://a.example/"}}
    payload = avro(7, "Café", "https://a.example/")
    assert orjson.loads(registry.decoded(framed(1, payload))) == expected
    assert orjson.loads(registry.decoded(payload, [HEADER])) == expected
    assert orjson.loads(registry.decoded(framed(1, avro(7, "Café".encode()))))["text"] == "Café"
    assert registry.decoded(framed(4, b"\x0aHello")) == b"Hello"


def test_protobuf_with_imports_and_nested_messages(registry):
    page = b"\x08\x07" + field(2, "<p>Café".encode()) + field(3, field(1, b"u"))
    page += field(4, b"\x08\x3c")
    assert orjson.loads(registry.decoded(framed(2, b"\x04\x02\x00" + page))) == {
        "id": 7,
        "raw_html": "<p>Café",
        "places": [{"url": "u"}],
        "seen": "1970-01-01T00:01:00Z",
    }
    assert registry.decoded(framed(2, b"\x00" + field(1, b"Hello"))) == b'{"text":"Hello"}'
    assert registry.decoded(framed(2, b"\x00")) == b'{"text":""}'


def test_bytes_are_read_as_a_page_a_pdf_or_a_dead_letter(registry):
    def read(body):
        wire = framed(1, avro(7, body)), framed(2, b"\x04\x02\x00" + field(2, body))
        return [MessageReader().read(registry.decoded(value)) for value in wire]

    assert [each.text for each in read("<p>Århus 😀</p>".encode())] == ["<p>Århus 😀</p>"] * 2
    assert [each.text for each in read(pdf("A ferry."))] == ["A ferry."] * 2
    assert [each.reason for each in read(b"\x89PNG\r\n\x1a\n\0\0\0\r")] == ["no_text"] * 2


def test_json_loses_its_prefix_and_other_values_stay(registry):
    assert registry.decoded(framed(3, document(1))) == document(1)
    for value in (document(1), b"", b"\x00\x00", None):
        assert registry.decoded(value) == value


@pytest.mark.parametrize(
    "value",
    [
        framed(1, avro(1)[:30]),
        framed(2, b"\x00" + field(1, b"Hello")[:-1]),
        framed(2, b"\x02\x12"),
        framed(2, b""),
        framed(99, avro(1)),
        b"\x01" + b"a GUID that this registry has no route for",
    ],
    ids=["cut avro", "cut protobuf", "no such message", "no indexes", "no schema", "no guid"],
)
def test_a_damaged_value_is_the_records_fault(registry, value):
    with pytest.raises(Undecodable, match="cannot decode with schema") as caught:
        registry.decoded(value)
    assert "ferry" not in str(caught.value)


@pytest.mark.parametrize("schema_id", [5, 6])
def test_endless_nesting_does_not_end_the_process(registry, schema_id):
    assert b'{"reply":{"to":{"reply":{"to":null}}}}' in registry.decoded(framed(schema_id, b"\2\0"))
    with pytest.raises(Undecodable, match="RecursionError"):
        registry.decoded(framed(schema_id, b"\2" * 500_000 + b"\0"))


def test_a_schema_is_asked_for_once_even_if_missing(registry, server, monkeypatch):
    monkeypatch.setattr(values, "monotonic", lambda: 0)
    for _ in range(20):
        registry.decoded(framed(1, avro(1)))
        assert registry.decoded_if_sound(framed(99, b"x"), ()) == framed(99, b"x")
    assert server.requests == 3
    server.schemas["/schemas/ids/99"] = server.schemas["/schemas/ids/3"]
    monkeypatch.setattr(values, "monotonic", lambda: 60)
    assert registry.decoded(framed(99, b"{}")) == b"{}"


@pytest.mark.parametrize(
    "failure",
    [
        "hang up",
        (500, {"error_code": 50001, "message": "Error in the backend"}),
        (429, b""),
        (401, b""),
        (404, b"<h1>No backend</h1>"),
        (200, b"<h1>Sign in</h1>"),
        (200, {"status": "starting"}),
    ],
    ids=str,
)
@pytest.mark.parametrize("value", [framed(1, avro(1)), framed(2, b"\x00")], ids=["avro", "proto"])
@pytest.mark.parametrize("answered", [0, 1])
def test_no_failure_of_the_registry_is_the_records_fault(
    registry, server, failure, value, answered
):
    """It fails from the first request, or from the one for a referenced or serialised schema."""
    answer = server.answer

    def answer_then_fail(*request):
        server.answer, server.failure = answer, failure
        return answer(*request)

    if answered:
        server.answer = answer_then_fail
    else:
        server.failure = failure
    with pytest.raises(RegistryUnavailable, match=server.url):
        registry.decoded(value)
    server.failure = None
    assert b'"text"' in registry.decoded(value)


@pytest.mark.parametrize(
    ("url", "user", "complaint"),
    [
        (f"http://filter:{PASSWORD}@127.0.0.1", None, "no credentials in its URL"),
        ("127.0.0.1:8081", None, "takes an http"),
        ("http://127.0.0.1", "filter", "go together"),
    ],
)
def test_a_wrong_setting_is_explained(url, user, complaint):
    with pytest.raises(ReadgateError, match=complaint) as caught:
        values.Registry(url, user, None, None)
    assert PASSWORD not in str(caught.value)


def test_an_outage_delays_records_and_makes_no_dead_letters(
    site, server, login, delivery, tmp_path
):
    good = [framed(1, avro(1)), framed(2, b"\x00" + field(1, PROSE.encode())), document(3)]
    spam, damaged = framed(1, avro(4, SPAM)), framed(1, avro(5)[:30])
    site.send(*({"value": value, "partition": 0} for value in (*good, spam, damaged)))
    server.failure = (503, b"")
    arguments = (*site.arguments, "--delivery", delivery, "--log-level", "debug")
    with Filter(tmp_path, *arguments, "--stuck-seconds", 2, env=login) as worker:
        worker.wait_until(lambda: worker.log.count("answered 503") >= 2, "it has tried again")
        worker.wait_until(lambda: worker.get("/healthz")[0] == 503, "it is unhealthy")
        assert worker.get("/readyz")[0] == 503
        assert worker.terminate() == 0
    assert "grace period" not in worker.log
    assert (site.read(), site.committed()) == ([], 0)

    with Filter(tmp_path, *arguments, env=login) as worker:
        worker.wait_until(lambda: "answered 503" in worker.log, "it has tried")
        server.failure = None
        worker.wait_delivered(5)
        worker.wait_ready()
    out = site.receive(5)
    assert [message.value for message in out if message.topic == site.readable] == good
    assert [message.value for message in out if message.topic == site.unreadable] == [spam]
    (dead,) = (message for message in out if message.topic == site.dead)
    assert (dead.value, dead["reasons"]) == (damaged, "undecodable")
    assert PASSWORD not in worker.log


def test_text_goes_without_the_schema_of_the_value_it_replaced(embedded_site, login, tmp_path):
    site = embedded_site
    key_schema = ("__key_schema_id", HEADER[1])
    headers = [key_schema, HEADER, ("apicurio.value.globalId", bytes(8))]
    site.send(*({"value": value, "headers": headers} for value in (avro(7), avro(8)[:30])))
    with Filter(tmp_path, *site.arguments, "--emit", "text", env=login) as worker:
        worker.wait_delivered(2)
    (text,), (dead,) = site.read(site.readable), site.read(site.dead)
    assert orjson.loads(text.value)["text"] == PROSE
    assert [each for each in text.header_list if "readgate" not in each[0]] == [key_schema]
    assert dead.header_list[:3] == headers


def test_a_report_reads_a_topic_through_the_registry(embedded_site, server, login, tmp_path):
    site, page = embedded_site, tmp_path / "report.html"
    site.send(framed(1, avro(1, SPAM)))
    command = ("report", "--brokers", site.brokers, "--topic", site.input, "-o", page)
    server.failure = (503, b"")
    (line,) = readgate(*command, env=login).stderr.splitlines()
    assert "answered 503" in line
    server.failure = None
    assert readgate(*command, env=login).returncode == 0
    assert "tyre" in page.read_text()
    assert '"deadLetters":[]' in page.read_text()
