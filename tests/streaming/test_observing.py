"""Probes, metrics and logs."""

import socket

import orjson
import psutil
import pytest

from stream_app import Scorer
from tests.streaming.harness import SPAM, Filter, document


def test_metrics_and_logs_tell_what_was_done(site, tmp_path):
    good, spam = document(1), document(2, SPAM)
    site.send(good, good, good, spam, b"{")
    # Faust would read the first, and Kubernetes sets it for a Service named "web".
    with Filter(tmp_path, *site.arguments, env={"WEB_PORT": "tcp://web:80"}) as worker:
        worker.wait_delivered(5)
        out = site.read()
        metric = worker.metric
        assert metric("readgate_documents_total", route="readable") == 3
        assert metric("readgate_language_documents_total", route="readable", language="en") == 3
        assert metric("readgate_bytes_total", route="readable") == 3 * len(good)
        (reasons,) = [message["reasons"] for message in out if message.topic == site.unreadable]
        assert metric("readgate_bytes_total", reason=reasons.split(",")[0]) == len(spam)
        assert metric("readgate_documents_total", route="dead_letter", reason="invalid_json") == 1
        scores = [float(message["score"]) for message in out if "score" in message]
        assert metric("readgate_score_sum") == pytest.approx(sum(scores))
        assert metric("readgate_score_bucket", le="3.0") == sum(score <= 3 for score in scores)
        assert metric("readgate_model_info", version=Scorer.load().version) == 1
        assert metric("readgate_assigned_partitions") == 4
        for stage in ("read", "score", "wrap", "send", "commit"):
            worker.wait_until(lambda s=stage: metric("readgate_stage_seconds_sum", stage=s), stage)

        def lags():
            return [sample.value for sample in worker.samples() if sample.name == "readgate_lag"]

        worker.wait_until(lambda: lags() == [0] * 4, "there is no lag")
        assert worker.get("/healthz") == worker.get("/readyz") == (200, "ok\n")
        assert worker.get("/router/")[0] == 404
        sockets = psutil.Process(worker.process.pid).net_connections()
        assert {(s.family, s.laddr.ip) for s in sockets if s.status == "LISTEN"} == {
            (socket.AF_INET, "127.0.0.1")
        }
        assert worker.terminate() == 0
    lines = [orjson.loads(line) for line in worker.log.splitlines()]
    assert all({"time", "level", "logger", "message"} <= line.keys() for line in lines)
    own = [line["message"] for line in lines if line["logger"].startswith("stream_app")]
    assert (own[0], own[1], own[-1]) == ("started", "joined the group", "stopped")


def held_until(path, step):
    return {"module": "tests.faults.saboteur", "env": {f"HOLD_{step}_UNTIL": str(path)}}


def test_not_ready_until_the_model_is_loaded(site, tmp_path):
    release = tmp_path / "release"
    with Filter(
        tmp_path, *site.arguments, "--stuck-seconds", 2, **held_until(release, "LOADING")
    ) as worker:
        worker.wait_until(lambda: worker.get("/healthz")[0] == 200, "the server answers")
        worker.wait_until(
            lambda: worker.metric("readgate_seconds_without_progress") > 2, "time passes"
        )
        assert worker.get("/healthz")[0] == 200
        assert worker.get("/readyz") == (503, "the model is not loaded\n")
        release.touch()
        worker.wait_ready()


def test_a_stuck_loop_is_unhealthy_and_shows_its_lag(site, tmp_path):
    release = tmp_path / "release"
    site.send(*[document(n) for n in range(50)])
    flags = ("--stuck-seconds", 4, "--batch-size", 5)
    with Filter(tmp_path, *site.arguments, *flags, **held_until(release, "SCORING")) as worker:
        worker.wait_until(lambda: worker.metric("readgate_lag") == 50, "the lag is known")
        worker.wait_until(lambda: worker.get("/healthz")[0] == 503, "the probe fails")
        release.touch()
        worker.wait_delivered(50)
        worker.wait_until(lambda: worker.get("/healthz")[0] == 200, "the probe passes")


def test_a_stuck_worker_still_stops_when_told(site, tmp_path):
    site.send(document(1))
    stuck = held_until(tmp_path / "never", "SCORING")
    with Filter(tmp_path, *site.arguments, "--grace-seconds", 1, **stuck) as worker:
        worker.wait_until(lambda: worker.metric("readgate_lag") == 1, "the record is under way")
        worker.wait_until(lambda: "holding" in worker.output, "scoring has begun")
        assert worker.terminate() == 0
    assert "grace period is over" in worker.log
    assert site.committed() == 0
