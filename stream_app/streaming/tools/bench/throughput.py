"""Full load: workers draining a backlog."""

from dataclasses import dataclass

from stream_app.errors import ReadgateError
from stream_app.streaming.tools.bench.rig import Backlog, Rig
from stream_app.streaming.tools.bench.team import Setup, start_team

# Near its end a backlog no longer keeps every worker busy.
_USABLE_SHARE = 0.9
_MAX_BACKLOG_BYTES = 2 << 30


@dataclass(frozen=True)
class Throughput:
    """`cpu_seconds` and `stage_seconds` are for one message."""

    per_second: float
    cpu_seconds: float
    stage_seconds: dict[str, float]
    resident_bytes: int
    start_seconds: float


def backlog_for(rig: Rig, setup: Setup, scoring_seconds: float, seconds: float) -> int:
    """Enough for `seconds` at the speed of scoring alone, and for the workers to settle."""
    wanted = int((seconds + 2) * setup.workers * setup.threads / scoring_seconds) + 2000
    return min(wanted, int(_MAX_BACKLOG_BYTES / rig.mean_bytes))


async def measure_throughput(
    rig: Rig, setup: Setup, backlog: Backlog, seconds: float
) -> Throughput:
    usable = _USABLE_SHARE * backlog.count
    async with start_team(rig, setup, backlog.topic) as team:
        assigned = await team.read_when(lambda now: now.all_assigned)
        first = await team.read_when(lambda now: now.documents > min(assigned.documents, usable))
        if first.documents >= usable:
            raise ReadgateError(
                "the backlog ran out before all workers had joined: raise --seconds"
            )
        last = await team.read_when(
            lambda now: (
                now.documents >= usable
                or (now.time >= first.time + seconds and now.documents > first.documents)
            )
        )
    documents = last.documents - first.documents
    return Throughput(
        documents / (last.time - first.time),
        (last.cpu_seconds - first.cpu_seconds) / documents,
        {
            stage: (spent - first.stage_seconds[stage]) / documents
            for stage, spent in last.stage_seconds.items()
        },
        last.resident_bytes,
        team.start_seconds,
    )
