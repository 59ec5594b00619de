"""The real command, with faults injected at exact places. Variables choose them."""

import itertools
import os
import signal
import time
from pathlib import Path

from aiokafka import AIOKafkaClient, AIOKafkaProducer, errors
from aiokafka.protocol.fetch import FetchRequest

from stream_app import Scorer
from stream_app.cli.main import main as readgate
from stream_app.streaming.kafka.sender import Sender
from stream_app.streaming.worker import delivery
from stream_app.streaming.worker.router import Router


def before(owner, name, action):
    original = getattr(owner, name)

    def replacement(*arguments, **keywords):
        action()
        return original(*arguments, **keywords)

    setattr(owner, name, replacement)


def hold_until(path):
    print("holding", flush=True)
    while not Path(path).exists():
        time.sleep(0.05)


def strike(point, number, batch):
    """Send ourselves a signal at `point` of that batch, or of the next to get so far."""
    calls = itertools.count(1)
    send = Sender.send
    struck = False

    def due():
        return next(calls) >= batch and not struck

    def signal_self():
        nonlocal struck
        struck = True
        print("struck", flush=True)
        os.kill(os.getpid(), number)

    async def send_in_parts(self, messages):
        if not due():
            return await send(self, messages)
        sent = {"before-send": 0, "mid-send": len(messages) // 2, "after-send": len(messages)}[
            point
        ]
        await send(self, messages[:sent])
        signal_self()
        return await send(self, messages[sent:])

    if point == "before-transaction-end":
        before(AIOKafkaProducer, "commit_transaction", lambda: due() and signal_self())
    else:
        Sender.send = send_in_parts


def commit_early():
    attempt = delivery.AtLeastOnce._attempt

    async def commit_then_attempt(self, batch):
        await self.group.commit(delivery._next_offsets(batch))
        await attempt(self, batch)

    delivery.AtLeastOnce._attempt = commit_then_attempt


def hold_large_records(path):
    route = Router.route

    def hold_then_route(self, records):
        if any(len(record.value) > 1 << 20 for record in records):
            hold_until(path)
        return route(self, records)

    Router.route = hold_then_route


def escape_fencing():
    """With a transactional id that no successor opens, only the group can stop a zombie."""
    open_sender = Sender.open
    Sender.open = lambda *arguments: open_sender(*arguments[:-1], f"{arguments[-1]}-{os.getpid()}")


def lag_as_a_follower(times):
    """The first fetches that would give records are told that their offsets are out of range."""
    send = AIOKafkaClient.send
    answers = itertools.count()

    async def send_to_a_follower(self, node, request, **keywords):
        response = await send(self, node, request, **keywords)
        if isinstance(request, FetchRequest):
            for _, partitions in response.topics:
                for n, (number, _, *rest) in enumerate(partitions):
                    if rest[-1] and next(answers) < times:
                        print("out of range", flush=True)
                        partitions[n] = (number, errors.OffsetOutOfRangeError.errno, *rest)
        return response

    AIOKafkaClient.send = send_to_a_follower


def main():
    setting = os.environ.get
    if setting("HOLD_LOADING_UNTIL"):
        before(Scorer, "load", lambda: hold_until(setting("HOLD_LOADING_UNTIL")))
    if setting("HOLD_SCORING_UNTIL"):
        before(Router, "route", lambda: hold_until(setting("HOLD_SCORING_UNTIL")))
    if setting("HOLD_LARGE_UNTIL"):
        hold_large_records(setting("HOLD_LARGE_UNTIL"))
    if setting("ESCAPE_FENCING"):
        escape_fencing()
    if setting("BATCH_SECONDS"):
        before(Router, "route", lambda: time.sleep(float(setting("BATCH_SECONDS"))))
    if setting("KILL_AT"):
        strike(setting("KILL_AT"), signal.SIGKILL, int(setting("AT_BATCH", 3)))
    if setting("FREEZE_AT"):
        strike(setting("FREEZE_AT"), signal.SIGSTOP, int(setting("AT_BATCH", 3)))
    if setting("COMMIT_EARLY"):
        commit_early()
    if setting("LAGGING_FETCHES"):
        lag_as_a_follower(int(setting("LAGGING_FETCHES")))
    readgate()


if __name__ == "__main__":
    main()
