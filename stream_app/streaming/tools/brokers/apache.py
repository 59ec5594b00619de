"""A throwaway Apache Kafka cluster on loopback. Run this module for one on port 9092."""

import base64
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import click

from stream_app.errors import ReadgateError
from stream_app.streaming.tools.brokers.jars import class_path
from stream_app.streaming.worker.ports import free_port

_START_SECONDS = 300
_READY = "Kafka Server started"


class ApacheKafka:
    """Its KRaft nodes are both broker and controller. Their data goes with the cluster.

    `listeners` maps further listeners' names to their protocols, on a cluster of one node.
    `quick_start` spares the optimising compiler, which suits tests and not benchmarks.
    """

    def __init__(
        self,
        nodes: int = 1,
        *,
        port: int | None = None,
        properties: Mapping[str, object] | None = None,
        listeners: Mapping[str, str] | None = None,
        format_arguments: Sequence[str] = (),
        quick_start: bool = True,
    ) -> None:
        self.nodes = range(nodes)
        self._ports = [port or free_port(), *(free_port() for _ in self.nodes[1:])]
        self._controller_ports = [free_port() for _ in self.nodes]
        self._properties = dict(properties or {})
        self._protocols = dict(listeners or {})
        self._listener_ports = {name: free_port() for name in self._protocols}
        self._format_arguments = format_arguments
        self._java = ["java", "-Xmx768m", "-cp", class_path()]
        if quick_start:
            self._java += ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms96m"]
        self._processes: dict[int, subprocess.Popen[bytes]] = {}

    @property
    def brokers(self) -> str:
        return ",".join(f"127.0.0.1:{port}" for port in self._ports)

    def listener(self, name: str) -> str:
        return f"127.0.0.1:{self._listener_ports[name]}"

    def __enter__(self) -> Self:
        self._scratch = tempfile.TemporaryDirectory(prefix="readgate-kafka-")
        try:
            self._format()
            self.start(*self.nodes)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for node in list(self._processes):
            self.kill(node)
        self._scratch.cleanup()

    def start(self, *nodes: int) -> None:
        for node in nodes:
            with self._file(node, "log").open("wb") as log:
                command = [*self._java, "kafka.Kafka", str(self._file(node, "properties"))]
                self._processes[node] = subprocess.Popen(command, stdout=log, stderr=log)
        deadline = time.monotonic() + _START_SECONDS
        for node in nodes:
            while _READY not in (output := self._file(node, "log").read_text(errors="replace")):
                if self._processes[node].poll() is not None or time.monotonic() > deadline:
                    raise ReadgateError(f"Apache Kafka did not start:\n{output[-3000:]}")
                time.sleep(0.2)

    def kill(self, node: int) -> None:
        process = self._processes.pop(node)
        process.kill()
        process.wait()

    def _file(self, node: int, suffix: str) -> Path:
        return Path(self._scratch.name, f"node-{node}.{suffix}")

    def _format(self) -> None:
        cluster_id = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
        for node in self.nodes:
            config = self._file(node, "properties")
            config.write_text("".join(f"{k}={v}\n" for k, v in self._configuration(node).items()))
            command = [*self._java, "kafka.tools.StorageTool", "format", f"--config={config}"]
            command += [f"--cluster-id={cluster_id}", *self._format_arguments]
            tool = subprocess.run(command, capture_output=True, text=True)
            if tool.returncode:
                raise ReadgateError(f"Apache Kafka cannot format its storage:\n{tool.stderr}")

    def _configuration(self, node: int) -> dict[str, object]:
        ports = {"PLAINTEXT": self._ports[node], **self._listener_ports}
        advertised = ",".join(f"{name}://127.0.0.1:{port}" for name, port in ports.items())
        protocols = {"PLAINTEXT": "PLAINTEXT", "CONTROLLER": "PLAINTEXT", **self._protocols}
        copies = min(3, len(self.nodes))
        return {
            "node.id": node,
            "process.roles": "broker,controller",
            "log.dirs": self._file(node, "data").as_posix(),
            "listeners": f"{advertised},CONTROLLER://127.0.0.1:{self._controller_ports[node]}",
            "advertised.listeners": advertised,
            "listener.security.protocol.map": ",".join(f"{k}:{v}" for k, v in protocols.items()),
            "inter.broker.listener.name": "PLAINTEXT",
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": ",".join(
                f"{voter}@127.0.0.1:{port}" for voter, port in enumerate(self._controller_ports)
            ),
            "num.partitions": 4,
            "default.replication.factor": copies,
            "min.insync.replicas": copies // 2 + 1,
            "offsets.topic.num.partitions": 3,
            "offsets.topic.replication.factor": copies,
            "transaction.state.log.num.partitions": 3,
            "transaction.state.log.replication.factor": copies,
            "transaction.state.log.min.isr": copies // 2 + 1,
            "log.cleaner.dedupe.buffer.size": 8 << 20,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 2000,
            **self._properties,
        }


@click.command()
@click.option("--port", default=9092, show_default=True, type=click.IntRange(1, 65535))
def main(port: int) -> None:
    """Run Apache Kafka on loopback until interrupted. Its data is then deleted."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise click.ClickException(f"port {port} is in use: choose another with --port") from None
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    click.echo("Starting Apache Kafka; the first time, Maven fetches it.", err=True)
    try:
        with suppress(KeyboardInterrupt), ApacheKafka(port=port, quick_start=False) as kafka:
            click.echo(f"Apache Kafka is listening on {kafka.brokers}. Ctrl-C stops it.")
            signal.pause()
    except ReadgateError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
