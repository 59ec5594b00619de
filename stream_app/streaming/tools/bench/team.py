"""`readgate run` processes, watched from outside as an operator would."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import psutil
from prometheus_client.parser import text_string_to_metric_families

from stream_app.errors import ReadgateError
from stream_app.streaming.tools.bench.rig import Rig
from stream_app.streaming.worker.ports import free_port

_PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Setup:
    delivery: str = "at-least-once"
    workers: int = 1
    threads: int = 1


@dataclass(frozen=True)
class Reading:
    """Totals over the workers, but for memory, which is that of the largest."""

    time: float
    cpu_seconds: float
    resident_bytes: int
    documents: float
    stage_seconds: dict[str, float]
    all_assigned: bool


@dataclass(frozen=True)
class _Member:
    process: subprocess.Popen[bytes]
    port: int
    log: Path


class Team:
    def __init__(
        self, members: list[_Member], http: aiohttp.ClientSession, outputs: list[str]
    ) -> None:
        self.outputs = outputs
        self.start_seconds = 0.0
        self._members = members
        self._http = http

    async def read(self) -> Reading:
        cpu = documents = 0.0
        resident = 0
        stages: dict[str, float] = defaultdict(float)
        assigned = []
        for member in self._members:
            text = await self._get(member, "/metrics") or ""
            process = psutil.Process(member.process.pid)
            cpu += sum(process.cpu_times()[:2])
            resident = max(resident, process.memory_info().rss)
            for family in text_string_to_metric_families(text):
                for sample in family.samples:
                    if sample.name == "readgate_documents_total":
                        documents += sample.value
                    elif sample.name == "readgate_stage_seconds_sum":
                        stages[sample.labels["stage"]] += sample.value
                    elif sample.name == "readgate_assigned_partitions":
                        assigned.append(sample.value > 0)
        everyone = sum(assigned) == len(self._members)
        return Reading(time.monotonic(), cpu, resident, documents, stages, everyone)

    async def read_when(self, condition: Callable[[Reading], bool]) -> Reading:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while not condition(reading := await self.read()):
                await asyncio.sleep(0.25)
        return reading

    async def wait_ready(self) -> None:
        began = time.monotonic()
        async with asyncio.timeout(_PATIENCE_SECONDS):
            for member in self._members:
                while await self._get(member, "/readyz") is None:
                    await asyncio.sleep(0.02)
        self.start_seconds = time.monotonic() - began

    async def _get(self, member: _Member, path: str) -> str | None:
        if member.process.poll() is not None:
            last_words = member.log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise ReadgateError(f"a worker ended: {last_words}")
        try:
            async with self._http.get(f"http://127.0.0.1:{member.port}{path}") as response:
                return await response.text() if response.ok else None
        except aiohttp.ClientConnectionError:
            return None


@asynccontextmanager
async def start_team(rig: Rig, setup: Setup, topic: str) -> AsyncIterator[Team]:
    # The operator's own variables could point a worker at their real topics.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("READGATE_") or name == "READGATE_CACHE_DIR"
    } | dict(rig.environment)
    async with AsyncExitStack() as stack:
        outputs = await stack.enter_async_context(rig.topics(3))
        command = [sys.executable, "-m", "stream_app", "run", f"--input-topic={topic}"]
        command += [f"--group={outputs[0]}", f"--readable-topic={outputs[0]}"]
        command += [f"--unreadable-topic={outputs[1]}", f"--dead-letter-topic={outputs[2]}"]
        command += [f"--delivery={setup.delivery}", f"--threads={setup.threads}"]
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        members = []
        for _ in range(setup.workers):
            port = free_port()
            log = Path(folder, f"{port}.log")
            process = subprocess.Popen(
                [*command, f"--http-port={port}"],
                env=environment,
                stderr=stack.enter_context(log.open("wb")),
            )
            stack.enter_context(process)
            stack.callback(process.terminate)
            members.append(_Member(process, port, log))
        team = Team(members, await stack.enter_async_context(aiohttp.ClientSession()), outputs)
        await team.wait_ready()
        yield team
