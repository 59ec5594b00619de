"""A worker's peak memory on costly backlogs: python -m benchmarks.backlogs [CASE...]

Starts Apache Kafka on this machine. Each worker may allocate what the pod may hold. Linux only.
"""

import asyncio
import os
import re
import resource
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import click
import orjson
from aiokafka import codec
from aiokafka.conn import create_conn
from aiokafka.protocol.produce import ProduceRequest
from aiokafka.record.util import calc_crc32c, encode_varint
from cramjam import zstd

from stream_app.streaming.kafka import unpacking
from stream_app.streaming.kafka.cluster import check_cluster
from stream_app.streaming.kafka.connection import Connection
from stream_app.streaming.kafka.records import HEADER
from stream_app.streaming.kafka.topics import NewTopics
from stream_app.streaming.tools.brokers.apache import ApacheKafka
from stream_app.streaming.tools.demo import SAMPLE
from stream_app.streaming.worker.ports import free_port

_POD_BYTES = 1536 << 20
_PATIENCE_SECONDS = 600
_MB = 1_000_000
_PROSE = orjson.loads(SAMPLE.read_bytes().splitlines()[0])["text"] + "\n\n"
_ENCODERS: dict[int, Callable[[bytes], bytes]] = {
    unpacking.NONE: bytes,
    unpacking.GZIP: codec.gzip_encode,
    unpacking.SNAPPY: lambda data: bytes(codec.snappy_encode(data, xerial_compatible=False)),
    unpacking.LZ4: codec.lz4_encode,
}


@dataclass(frozen=True)
class Case:
    """A value is its pieces, so that none of gigabytes is ever held."""

    value: Callable[[], list[bytes]]
    batches: int = 200
    records_a_batch: int = 1
    codec: int = unpacking.ZSTD
    partitions: int = 1
    pages: int = 1
    header_bytes: int = 0
    flags: tuple[str, ...] = ()


def prose(size: int, end: str = "") -> Callable[[], list[bytes]]:
    return lambda: [orjson.dumps({"text": _PROSE * (size // (len(_PROSE) + 2)) + end})]


def padded(megabytes: int) -> Callable[[], list[bytes]]:
    return lambda: [
        orjson.dumps({"text": _PROSE})[:-1],
        b',"x":"',
        *[b"x" * _MB] * megabytes,
        b'"}',
    ]


def listing(pages: int) -> Callable[[], list[bytes]]:
    return lambda: [orjson.dumps({"data": [{"text": "a"}] * pages})]


_TEXT = ("--emit", "text")
CASES = {
    "200 texts of 8 MB, zstd": Case(prose(8 * _MB)),
    "200 records of 8 MB, gzip": Case(padded(8), codec=unpacking.GZIP),
    "200 records of 8 MB, lz4": Case(padded(8), codec=unpacking.LZ4),
    "200 records of 8 MB, snappy": Case(padded(8), codec=unpacking.SNAPPY),
    "200 records of 8 MB in one batch": Case(padded(8), 1, 200),
    "300 partitions of 4 MB, uncompressed": Case(padded(4), 300, 1, unpacking.NONE, 300),
    "A record of 2 GB": Case(padded(2000), 1),
    "12 texts of 32 MB with an emoji, as text": Case(
        prose(32 * _MB, "😀"), 12, partitions=4, flags=_TEXT
    ),
    "4 messages of 49,000 pages and a 300 KB header, as text": Case(
        listing(49_000), 1, 4, pages=49_000, header_bytes=300_000, flags=_TEXT
    ),
}


def _varint(number: int) -> bytes:
    written = bytearray()
    encode_varint(number, written.append)
    return bytes(written)


def _records(case: Case) -> Iterable[bytes]:
    value = case.value()
    size = sum(map(len, value))
    headers = b"\x02\x02h" + _varint(case.header_bytes) + bytes(case.header_bytes)
    for number in range(case.records_a_batch):
        head = b"\0\0" + _varint(number) + _varint(-1) + _varint(size)
        yield from (_varint(len(head) + size + len(headers)), head, *value, headers)


def _batch(case: Case) -> bytes:
    if case.codec == unpacking.ZSTD:
        compressor = zstd.Compressor()
        for piece in _records(case):
            compressor.compress(piece)
        records = bytes(compressor.finish())
    else:
        records = _ENCODERS[case.codec](b"".join(_records(case)))
    now, count = int(time.time() * 1000), case.records_a_batch
    checked = HEADER.pack(case.codec, count - 1, now, now, -1, -1, -1, count) + records
    rest = bytes(4) + b"\x02" + calc_crc32c(checked).to_bytes(4) + checked
    return bytes(8) + len(rest).to_bytes(4) + rest


async def _publish(brokers: str, topic: str, case: Case) -> None:
    await check_cluster(Connection(brokers), [topic], NewTopics(case.partitions))
    host, _, port = brokers.partition(":")
    link = await create_conn(host, int(port), request_timeout_ms=_PATIENCE_SECONDS * 1000)
    batch = _batch(case)
    for number in range(case.batches):
        request = ProduceRequest(None, -1, 60_000, [(topic, [(number % case.partitions, batch)])])
        for _ in range(100):  # A new partition is listed before its leader serves it.
            if not (code := (await link.send(request)).topics[0][1][0][1]):
                break
            await asyncio.sleep(0.2)
        else:
            raise click.ClickException(f"the broker refuses the batch with code {code}")
    link.close()


def _delivered(port: int) -> dict[str, int]:
    """Documents by route."""
    routes: dict[str, int] = {}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with suppress(OSError), direct.open(f"http://127.0.0.1:{port}/metrics") as page:
        counts = re.findall(r'readgate_documents_total.*route="(\w+)"} (.+)', page.read().decode())
        for route, count in counts:
            routes[route] = routes.get(route, 0) + int(float(count))
    return {route: count for route, count in routes.items() if count}


def measure(brokers: str, topic: str, case: Case) -> tuple[str, int]:
    """The outcome, and the peak of resident megabytes."""
    asyncio.run(_publish(brokers, topic, case))
    port = free_port()
    command = [sys.executable, "-m", "stream_app", "run", "--brokers", brokers, *case.flags]
    command += ["--input-topic", topic, "--group", topic, "--http-port", str(port)]
    worker = subprocess.Popen([*command, "--log-level", "warning"])
    resource.prlimit(worker.pid, resource.RLIMIT_DATA, (_POD_BYTES, _POD_BYTES))
    expected = case.batches * case.records_a_batch * case.pages
    deadline, peak, routes = time.monotonic() + _PATIENCE_SECONDS, 0, dict[str, int]()
    try:
        while sum(routes.values()) < expected:
            time.sleep(0.5)
            routes = _delivered(port)
            status = Path(f"/proc/{worker.pid}/status").read_text()
            if time.monotonic() > deadline or not (mark := re.search(r"VmHWM:\s+(\d+)", status)):
                return "unfinished", peak
            peak = int(mark[1]) * 1024 // _MB
    finally:
        worker.kill()
        worker.wait()
    return ", ".join(f"{count:,} `{route}`" for route, count in routes.items()), peak


@click.command()
@click.argument("names", nargs=-1, metavar="[CASE]...")
def main(names: tuple[str, ...]) -> None:
    """A CASE is any part of a row's name."""
    click.echo("| Backlog | Outcome | Peak resident MB |\n| --- | --- | --- |")
    with ApacheKafka(properties={"message.max.bytes": 5 * _MB}) as kafka:
        for name, case in CASES.items():
            if not names or any(part in name for part in names):
                outcome, peak = measure(kafka.brokers, f"backlog-{os.urandom(4).hex()}", case)
                click.echo(f"| {name} | {outcome} | {peak} |")


if __name__ == "__main__":
    main()
