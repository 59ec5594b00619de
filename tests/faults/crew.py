"""The worker processes of one group."""

from contextlib import ExitStack

from tests.faults.forked import ForkedFilter

SESSION_SECONDS = 3
# Azure Event Hubs' limit.
REQUEST_BYTES = 1_046_528
BROKER_PROPERTIES = {
    "auto.create.topics.enable": "false",
    "socket.request.max.bytes": REQUEST_BYTES,
    # Compaction and retention take effect within seconds.
    "log.initial.task.delay.ms": 0,
    "log.cleaner.backoff.ms": 500,
    "log.retention.check.interval.ms": 1000,
}


class Crew(ExitStack):
    def __init__(self, site, delivery, folder):
        super().__init__()
        self.delivery = delivery
        self._arguments = (*site.arguments, "--delivery", delivery)
        self._folder = folder

    def start(self, *flags, batch_size=50, session_seconds=SESSION_SECONDS, threads=1, **faults):
        """`faults` are the saboteur's variables."""
        arguments = (
            *self._arguments,
            *("--batch-size", batch_size, "--threads", threads),
            *("--kafka-option", f"session.timeout.ms={session_seconds * 1000}"),
            *("--kafka-option", "heartbeat.interval.ms=500"),
            *flags,
        )
        env = {name.upper(): str(value) for name, value in faults.items()}
        module = "tests.faults.saboteur" if faults else "stream_app"
        return self.enter_context(ForkedFilter(self._folder, *arguments, env=env, module=module))
