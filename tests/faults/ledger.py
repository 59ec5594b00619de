"""Numbers every document that goes in, and accounts for each one that comes out."""

import threading
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass

import orjson

from tests.streaming.harness import PATIENCE, PROSE, SPAM, wait_until


@dataclass
class Audit:
    sent: int
    lost: int
    repeated: int
    out_of_order: int
    altered: int

    def holds(self, delivery):
        repeats = self.repeated if delivery == "exactly-once" else 0
        return self.sent > 0 and not (self.lost or repeats or self.out_of_order or self.altered)


class Ledger:
    def __init__(self, site, padding=0):
        self.site = site
        self.sent = 0
        # Documents before this one are no longer looked for.
        self.first = 0
        self._padding = "x" * padding
        self._failures = []
        self.reconnect()

    def reconnect(self):
        """A producer's sequence numbers do not carry over to a recreated topic."""
        self._producer = self.site.producer(**{"message.timeout.ms": 0})

    def value(self, number):
        """Of every ten, seven are readable, two are not and one is unusable."""
        text = (PROSE,) * 7 + (SPAM, SPAM, None)
        return orjson.dumps({"id": number, "text": text[number % 10], "padding": self._padding})

    def publish(self, count):
        self._enqueue(count)
        self._confirm()

    @contextmanager
    def feeding(self, per_second, bursts=10):
        done = threading.Event()

        def feed():
            while not done.wait(1 / bursts):
                if len(self._producer) < 50_000:
                    self._enqueue(per_second // bursts)

        feeder = threading.Thread(target=feed)
        feeder.start()
        try:
            yield
        finally:
            done.set()
            feeder.join()
        self._confirm()

    def wait_for_progress(self, records=1):
        """Until the group has committed that many more."""
        start = wait_until(lambda: (now := self.site.committed()) is not None and [now], "offsets")[
            0
        ]
        wait_until(lambda: (self.site.committed() or 0) >= start + records, "the group moves on")

    def wait_until_committed(self):
        def caught_up():
            offsets, ends = self.site.offsets(), self.site.input_ends()
            return offsets and ends and all(offsets.get(n, 0) == end for n, end in ends.items())

        wait_until(caught_up, "all is committed", 2 * PATIENCE)

    def check(self, delivery):
        audit = self.audit()
        assert audit.holds(delivery), audit
        return audit

    def audit(self):
        """Waits until the group has committed everything, then reads the outputs."""
        self.wait_until_committed()
        out = self._settled_output()
        seen = Counter()
        latest = {}
        out_of_order = altered = 0
        for message in out:
            number = orjson.loads(message.value)["id"]
            altered += (message.key, message.value) != (self._key(number), self.value(number))
            # A repeat may come late, but no document may first appear after its successor.
            if not seen[number]:
                path = (message["source"].split(":")[1], message.topic, message.partition)
                out_of_order += number < latest.get(path, -1)
                latest[path] = number
            seen[number] += 1
        lost = sum(number not in seen for number in range(self.first, self.sent))
        return Audit(self.sent, lost, len(out) - len(seen), out_of_order, altered)

    def _settled_output(self):
        # A transaction's offsets can be visible a moment before its records are.
        def settled():
            return self.site.end_offsets("READ_COMMITTED") == self.site.end_offsets(
                "READ_UNCOMMITTED"
            )

        wait_until(settled, "no transaction is open")
        return self.site.read()

    def _key(self, number):
        """Each has its own, so that compaction removes none."""
        return b"key-%d" % number

    def _enqueue(self, count):
        for number in range(self.sent, self.sent + count):
            self._producer.produce(
                self.site.input, self.value(number), self._key(number), on_delivery=self._note
            )
        self.sent += count
        self._producer.poll(0)

    def _note(self, error, _message):
        if error is not None:
            self._failures.append(error)

    def _confirm(self):
        assert self._producer.flush(PATIENCE) == 0
        assert not self._failures, self._failures[:3]
