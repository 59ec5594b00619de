"""Real `readgate` processes, and the tools that tests need."""

import os
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import orjson
import pytest
from prometheus_client.parser import text_string_to_metric_families

from stream_app.streaming.tools.brokers.apache import ApacheKafka
from stream_app.streaming.tools.brokers.jars import missing_tools
from stream_app.streaming.worker.ports import free_port

# Only a failing test waits this long, so it can be generous to a busy machine.
PATIENCE = float(os.environ.get("TEST_PATIENCE_SECONDS", 240))
ROOT = Path(__file__).parents[2]

PROSE = (
    "The ferry leaves the harbour at seven and reaches the island an hour later. In winter the "
    "crossing is often rough, so most people who live there keep enough food for a week. When a "
    "storm stops the boat, the school closes and the teacher sends the lessons by radio."
)
SPAM = (
    "cheap tyres best tyres tyre deals buy tyres online tyres near me tyre sale discount tyres "
    "budget tyres tyre prices free fitting tyres cheap tyre shop best price tyres tyre offers"
)


def document(id, text=PROSE):
    return orjson.dumps({"id": id, "text": text})


def require(missing, purpose):
    if missing:
        complaint = f"{purpose} needs {', '.join(missing)}"
        if os.environ.get("CI", "").lower() in ("true", "1"):
            pytest.fail(complaint)
        pytest.skip(complaint)


def apache_kafka(*arguments, **settings):
    require(missing_tools(), "Apache Kafka")
    return ApacheKafka(*arguments, **settings)


def wait_until(condition, what, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting until {what}"
        time.sleep(0.1)
    return result


def environment(extra=None):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("READGATE_") or name == "READGATE_CACHE_DIR"
    }
    return inherited | (extra or {})


def readgate(*arguments, env=None, input=None):
    return subprocess.run(
        [sys.executable, "-m", "stream_app", *map(str, arguments)],
        env=environment(env),
        input=input,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


def refusal(*arguments, env=None):
    """The single line with which `readgate run` ends."""
    result = readgate("run", "--http-port", 0, *arguments, env=env)
    assert result.returncode == 1, result.stderr
    assert len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr


class Filter:
    """A `readgate run` process. Leaving the context kills it."""

    def __init__(self, folder, *arguments, env=None, module="stream_app", port=None, cwd=ROOT):
        self.port = port or free_port()
        self._log = Path(folder, f"worker-{self.port}.log")
        self._out = self._log.with_suffix(".out")
        arguments = ["run", *map(str, arguments)]
        if port is None:
            arguments += ["--http-port", str(self.port)]
        self.process = self._spawn(module, arguments, environment(env), cwd)

    def _spawn(self, module, arguments, env, cwd):
        with self._log.open("wb") as log, self._out.open("wb") as out:
            command = [sys.executable, "-m", module, *arguments]
            return subprocess.Popen(command, env=env, stdout=out, stderr=log, cwd=cwd)

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        self.kill()
        if kind is not None:
            print(f"--- worker on port {self.port}\n{self.log[-5000:]}")

    @property
    def log(self):
        return self._log.read_text()

    def lines(self):
        """The log's finished lines, parsed."""
        return [orjson.loads(line) for line in self.log.split("\n")[:-1]]

    @property
    def output(self):
        return self._out.read_text()

    def get(self, path):
        """Status and body; status 0 while nothing answers."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(f"http://127.0.0.1:{self.port}{path}", timeout=30) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()
        except OSError:
            return 0, ""

    def samples(self):
        families = text_string_to_metric_families(self.get("/metrics")[1])
        return [sample for family in families for sample in family.samples]

    def metric(self, name, **labels):
        return sum(
            sample.value
            for sample in self.samples()
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def wait_until(self, condition, what):
        def holds():
            assert self.process.poll() is None, f"the worker ended:\n{self.log[-5000:]}"
            return condition()

        return wait_until(holds, what)

    def wait_ready(self):
        self.wait_until(lambda: self.get("/readyz")[0] == 200, "the worker is ready")
        return self

    def wait_delivered(self, count):
        self.wait_until(
            lambda: self.metric("readgate_documents_total") >= count, f"{count} are delivered"
        )

    def terminate(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()


def readgate_headers(headers):
    return {name: value.decode() for name, value in headers if name.startswith("readgate.")}
