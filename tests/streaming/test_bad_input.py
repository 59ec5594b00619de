"""A bad record costs one dead letter, and its neighbours go on."""

import base64
import random
import time

import orjson
import pytest

from tests.streaming.harness import PROSE, Filter, document

UNUSABLE = {
    b"cut off": (document(1)[:40], "invalid_json"),
    b"binary": (bytes(range(255, -1, -1)), "invalid_json"),
    b"tombstone": (None, "no_text"),
    b"number": (b'{"text": 7}', "no_text"),
    b"list": (b'{"text": [["a"]]}', "no_text"),
    b"brackets": (b"[" * 100_000, "invalid_json"),
    b"balanced": (b'{"text": ' + b"[" * 100_000 + b"]" * 100_000 + b"}", "invalid_json"),
    b"not utf-8": (b'{"text": "caf\xe9 au lait for two, please"}', "invalid_json"),
    b"surrogate": (rb'{"text": "half a pair \ud83d is no character"}', "invalid_json"),
    b"over the limit": (document(1, PROSE * 3000), "too_large"),
}
ODD_PROSE = {
    b"nul": PROSE.replace("seven and", "seven\0 and"),
    b"marker": PROSE.replace("In winter", "<s> In winter"),
}
NOT_PROSE = {
    b"long word": "a" * 500_000,
    b"emoji": "\U0001f600" * 10_000,
    b"loop": "word " * 100_000,
}


def among_neighbours(messages):
    mixed = [{"key": b"neighbour", "value": document(0), "partition": 0}]
    for message in messages:
        mixed += [message | {"partition": 0}, mixed[0]]
    return mixed


def neighbours(site, out):
    return sum(message.key == b"neighbour" and message.topic == site.readable for message in out)


def test_each_unusable_record_is_one_dead_letter(site, delivery, tmp_path):
    bad = [{"key": key, "value": value} for key, (value, _) in UNUSABLE.items()]
    odd = [
        {"key": key, "value": document(1, text)} for key, text in (ODD_PROSE | NOT_PROSE).items()
    ]
    messages = among_neighbours([*bad, *odd, {"key": None, "value": None}])
    site.send(*messages)
    with Filter(tmp_path, *site.arguments, "--delivery", delivery, "--max-document-bytes", 600_000):
        out = site.receive(len(messages))
    assert len(out) == len(messages)
    assert neighbours(site, out) == len(messages) // 2 + 1
    by_key = {message.key: message for message in out}
    for key, (value, reason) in (UNUSABLE | {None: (None, "no_text")}).items():
        letter = by_key[key]
        assert (letter.topic, letter.value, letter["reasons"]) == (site.dead, value, reason), key
        assert letter["route"] == "dead_letter"
        assert letter["detail"]
        assert "score" not in letter
    assert {by_key[key].topic for key in ODD_PROSE} == {site.readable}
    assert {by_key[key].topic for key in NOT_PROSE} == {site.unreadable}


def padded(size):
    empty = orjson.dumps({"text": PROSE, "padding": ""})
    return orjson.dumps({"text": PROSE, "padding": "x" * (size - len(empty))})


def test_a_message_that_outgrows_its_topic_is_compressed(site, delivery, tmp_path):
    # Each fits Kafka's default limit as it arrives. Only the first does with a verdict added.
    values = {b"a": padded(1_048_000), b"b": padded(1_048_480), b"c": b"x" * 1_048_480}
    site.send(*among_neighbours([{"key": key, "value": value} for key, value in values.items()]))
    with Filter(tmp_path, *site.arguments, "--delivery", delivery) as worker:
        out = site.receive(7)
        assert worker.metric("readgate_failures_total", kind="refused") == 0
    assert neighbours(site, out) == 4
    assert {each.key: (each.topic, each.value) for each in out if each.key in values} == {
        key: (site.dead if key == b"c" else site.readable, value) for key, value in values.items()
    }


@pytest.mark.parametrize("compression", ["uncompressed", "lz4"])
def test_a_message_that_cannot_be_made_to_fit_is_accounted_for(bare_site, compression, tmp_path):
    """The broker undoes our compression. Its lz4 cannot shrink what gzip could."""
    site = bare_site.create(bare_site.input)
    site.create(*site.outputs, config={"compression.type": compression})
    noise = base64.b64encode(random.Random(0).randbytes(800_000)).decode()
    outgrown = orjson.dumps({"text": PROSE, "padding": noise})[:1_048_398] + b'"}'
    site.send(*among_neighbours([{"key": b"b", "value": outgrown}]))
    with Filter(tmp_path, *site.arguments) as worker:
        worker.wait_until(lambda: site.committed() == 3, "all is committed")
    assert len({message["source"] for message in site.read(site.readable)}) == 2
    (pointer,) = site.read(site.dead)
    assert (pointer.key, pointer["reasons"], pointer["pointer"]) == (b"b", "too_large", "true")
    place = {"topic": site.input, "partition": 0, "offset": 1, "bytes": len(outgrown)}
    assert orjson.loads(pointer.value) == place


def test_a_roomier_dead_letter_topic_keeps_the_bytes(bare_site, tmp_path):
    site = bare_site
    site.create(site.input, site.unreadable, site.dead)
    site.create(site.readable, config={"max.message.bytes": "10000"})
    site.send(*[document(n) for n in range(200)], padded(20_000))
    with Filter(tmp_path, *site.arguments) as worker:
        out = site.receive(201)
        assert worker.metric("readgate_failures_total", kind="refused") == 0
    (letter,) = [message for message in out if message.topic == site.dead]
    assert (letter.value, letter["reasons"]) == (padded(20_000), "too_large")


def test_a_message_that_the_broker_objects_to_costs_only_itself(bare_site, delivery, tmp_path):
    site = bare_site
    site.create(site.input, config={"message.timestamp.after.max.ms": str(2**62)})
    site.create(site.readable, config={"cleanup.policy": "compact"})
    site.create(site.unreadable, site.dead)
    next_year = int(time.time() + 365 * 86400) * 1000
    keyless = {"key": None, "value": document("keyless")}
    early = {"key": b"early", "value": document("early"), "timestamp": next_year}
    site.send(*among_neighbours([keyless, early]))
    with Filter(tmp_path, *site.arguments, "--delivery", delivery) as worker:
        worker.wait_until(lambda: site.committed() == 5, "all is committed")
        out = site.receive(5)
    assert len({message["source"] for message in out if message.topic == site.readable}) == 3
    assert delivery == "at-least-once" or len(out) == 5
    letters = {message.key: message for message in out if message.topic == site.dead}
    assert (letters[None].value, letters[None]["reasons"]) == (keyless["value"], "refused")
    assert (letters[b"early"]["reasons"], letters[b"early"]["pointer"]) == ("refused", "true")
