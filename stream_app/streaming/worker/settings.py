"""What a worker reads, where it writes, and how."""

from dataclasses import dataclass, field
from typing import Literal

from stream_app.errors import ReadgateError
from stream_app.streaming.kafka.topics import NewTopics, Topics


@dataclass(frozen=True)
class WorkerSettings:
    topics: Topics = field(default_factory=Topics)
    group: str = "readgate"
    delivery: Literal["at-least-once", "exactly-once"] = "at-least-once"
    commit_seconds: float = 0.0
    emit: Literal["original", "text"] = "original"
    compression: str | None = None
    max_message_bytes: int | None = None
    create_topics: NewTopics | None = None
    batch_size: int = 500
    threads: int = 1
    http_host: str = "127.0.0.1"
    http_port: int = 6066
    stuck_seconds: float = 120.0
    grace_seconds: float = 20.0

    def __post_init__(self) -> None:
        if not self.group.strip():
            raise ReadgateError("--group must not be empty")
