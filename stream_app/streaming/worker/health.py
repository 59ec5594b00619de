"""What /healthz and /readyz report."""

from time import monotonic


class Health:
    def __init__(self, stuck_seconds: float) -> None:
        self.model_loaded = False
        self.joined = False
        self._stuck_seconds = stuck_seconds
        self._last_progress = monotonic()

    def progressed(self) -> None:
        """A batch was delivered, or there was nothing to do."""
        self._last_progress = monotonic()

    def seconds_without_progress(self) -> float:
        return monotonic() - self._last_progress

    def why_unhealthy(self) -> str | None:
        # The first load fills the cache and may be slow; a restart would only begin it again.
        if not self.model_loaded:
            return None
        waited = self.seconds_without_progress()
        return f"no progress for {waited:.0f} s" if waited > self._stuck_seconds else None

    def why_unready(self) -> str | None:
        if not self.model_loaded:
            return "the model is not loaded"
        return None if self.joined else "the group is not joined"
