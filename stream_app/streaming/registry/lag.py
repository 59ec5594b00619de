"""A registry's replica may hear of a schema only after a record that uses it has reached us."""

import logging
from collections import deque
from collections.abc import Callable
from time import sleep, time

from .client import Schema
from .errors import Missing

log = logging.getLogger(__name__)

_LAG_SECONDS = 30.0
_PAUSE_SECONDS = 0.5
# Binary junk can name another id in every record, so only a few old records are waited for in vain.
_VAIN_WAITS, _VAIN_WAITS_SECONDS = 2, 600.0
_MOST_REMEMBERED = 10_000


class Retries:
    """A missing schema is asked for again until the registry has had time to catch up."""

    def __init__(self) -> None:
        self._denials: dict[object, tuple[float, str]] = {}
        self._vain_waits = deque([float("-inf")] * _VAIN_WAITS, _VAIN_WAITS)

    def fetch(self, ask: Callable[[], Schema], key: object, timestamp_ms: int | None) -> Schema:
        """Nothing is waited for without the record's timestamp."""
        now = time()
        denied, why = self._denials.get(key, (float("-inf"), ""))
        # A timestamp in the far future says nothing of when the record was written.
        written = timestamp_ms / 1000 if timestamp_ms is not None else float("-inf")
        deadline = min(written, now) + _LAG_SECONDS if written < now + _LAG_SECONDS else 0.0
        if deadline <= denied and now < denied + _PAUSE_SECONDS:
            raise Missing(why)
        # A crawler may stamp a record with the time of its fetch, long before it is sent.
        patient = timestamp_ms is not None and not why
        if patient := patient and now > self._vain_waits[0] + _VAIN_WAITS_SECONDS:
            deadline = now + _LAG_SECONDS
        while True:
            asked = time()
            try:
                return ask()
            except Missing as missing:
                if asked >= deadline:
                    if patient:
                        self._vain_waits.append(asked)
                    if len(self._denials) >= _MOST_REMEMBERED:
                        self._denials.clear()
                    self._denials[key] = (asked, str(missing))
                    raise
                log.warning("waiting up to %d s for a schema: %s", _LAG_SECONDS, missing)
            sleep(_PAUSE_SECONDS)
