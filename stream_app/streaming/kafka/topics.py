"""The topics that a worker reads and writes."""

import re
from dataclasses import dataclass

from stream_app.errors import ReadgateError

_TOPIC_NAME = re.compile(r"(?!\.\.?$)[A-Za-z0-9._-]{1,249}")


def check_topic_name(name: str) -> None:
    if not _TOPIC_NAME.fullmatch(name):
        raise ReadgateError(
            f"{name!r} is not a topic name: use 1 to 249 letters, digits, '.', '_' and '-'"
        )


@dataclass(frozen=True)
class Topics:
    inputs: tuple[str, ...] = ("documents",)
    readable: str = "documents.readable"
    unreadable: str = "documents.unreadable"
    dead_letter: str = "documents.dead-letter"

    def __post_init__(self) -> None:
        for name in self.names:
            check_topic_name(name)
        for name in self.outputs:
            if name in self.inputs:
                raise ReadgateError(
                    f"topic {name!r} is both input and output, so documents would circle forever"
                )

    @property
    def outputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.readable, self.unreadable, self.dead_letter)))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.inputs + self.outputs))


@dataclass(frozen=True)
class NewTopics:
    """The shape of topics that we create. -1 leaves the choice to the broker."""

    partitions: int = 12
    replication_factor: int = -1
