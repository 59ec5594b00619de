"""What the log keeps of an outage."""

import logging

from aiokafka.errors import ProducerFenced

from stream_app.streaming.worker import logs


def record(name, level, message, error=None):
    return logging.LogRecord(name, level, "", 0, message, (), error and (type(error), error, None))


def test_a_clients_errors_become_two_warnings_a_minute(monkeypatch):
    now = [0]
    monkeypatch.setattr(logs, "monotonic", lambda: now[0])
    limit = logs._RateLimit(logging.INFO)
    kept = []
    for now[0] in range(120):
        retries = [record("aiokafka.conn", logging.ERROR, f"retry {n}") for n in range(65)]
        kept += filter(limit.filter, [*retries, record("stream_app", logging.WARNING, "down")])
    assert [line.msg for line in kept] == ["retry 0", "retry 1", "down"] * 2
    assert {line.levelname for line in kept} == {"WARNING"}


def test_only_the_clients_abandoned_failures_are_left_out():
    limit = logs._RateLimit(logging.INFO)
    assert not limit.filter(record("asyncio", logging.ERROR, "abandoned", ProducerFenced()))
    assert limit.filter(record("asyncio", logging.ERROR, "abandoned", KeyError()))
