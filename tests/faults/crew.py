"""The worker processes of one group."""

from contextlib import ExitStack

from tests.streaming.harness import Filter

SESSION_SECONDS = 3


class Crew(ExitStack):
    def __init__(self, site, delivery, folder, worker_class=Filter):
        super().__init__()
        self.delivery = delivery
        self._arguments = (*site.arguments, "--delivery", delivery)
        self._folder = folder
        self._worker_class = worker_class

    def start(self, *, batch_size=50, session_seconds=SESSION_SECONDS, threads=1, **faults):
        """`faults` are the saboteur's variables."""
        tuning = (
            *("--batch-size", batch_size, "--threads", threads),
            *("--kafka-option", f"session.timeout.ms={session_seconds * 1000}"),
            *("--kafka-option", "heartbeat.interval.ms=300"),
        )
        env = {name.upper(): str(value) for name, value in faults.items()}
        module = "tests.faults.saboteur" if faults else "stream_app"
        worker = self._worker_class(self._folder, *self._arguments, *tuning, env=env, module=module)
        return self.enter_context(worker)
