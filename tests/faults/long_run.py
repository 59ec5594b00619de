"""The long fault run: python -m tests.faults.long_run

A group of up to seven workers for each delivery mode, under steady load. Workers die, freeze and
leave, brokers die, and the input topic and the offsets meet with mishaps.
"""

import random
import signal
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import click

from stream_app.streaming.tools.brokers.apache import ApacheKafka
from tests.faults import mishaps
from tests.faults.crew import BROKER_PROPERTIES, SESSION_SECONDS, Crew
from tests.faults.ledger import Ledger
from tests.streaming.client import Site
from tests.streaming.harness import PATIENCE, wait_until

_DOOMED_A_WAVE = 5
_PARTITIONS = 8


class Trial:
    """One group. A veteran serves throughout a round, while others come and go in waves."""

    def __init__(self, crew, ledger, seed):
        self.crew, self.ledger, self.site = crew, ledger, ledger.site
        self.faults = Counter()
        self._rng = random.Random(seed)
        last = "before-transaction-end" if crew.delivery == "exactly-once" else "after-send"
        self._steps = ("before-send", "mid-send", last)
        self._veteran = self._recruit()

    def wave(self):
        steps = self._rng.choices(self._steps, k=_DOOMED_A_WAVE)
        doomed = [self._recruit(kill_at=step) for step in steps]
        self._rng.choice((self._kill, self._terminate, self._freeze))()
        for worker in doomed:
            assert worker.process.wait(PATIENCE) == -signal.SIGKILL, worker.log
            self.faults["killed at a step of a batch"] += 1

    def outlast(self, fault):
        self.site.reconnect()
        self.ledger.wait_for_progress(20)
        assert self._veteran.process.poll() is None, self._veteran.log
        self.faults[fault] += 1

    def mishaps(self):
        """Each begins with all delivered, since the first two destroy what the input held."""
        ledger = self.ledger
        ledger.publish(60)
        ledger.wait_until_committed()
        assert self._veteran.terminate() == 0
        ledger.publish(60)
        mishaps.commit_beyond_the_end(self.site, 20)
        self._veteran = self._recruit()
        self._recover("offsets beyond the end")
        mishaps.recreate_input(ledger)
        ledger.publish(60)
        self._recover("input recreated")
        assert self._veteran.terminate() == 0
        mishaps.leave_an_emptied_marker(ledger)
        self._veteran = self._recruit()
        self._recover("abort marker emptied")

    def report(self):
        audit = self.ledger.audit()
        written = len(self.site.read(isolation="read_uncommitted"))
        aborted = written - (audit.sent - audit.lost + audit.repeated)
        click.echo(f"{self.crew.delivery}: {self.faults.total()} faults, {dict(self.faults)}")
        click.echo(f"{self.crew.delivery}: {audit}, {aborted} written and aborted")
        return audit.holds(self.crew.delivery)

    def _recruit(self, *flags, **fate):
        threads, at_batch = self._rng.choice((1, 2)), self._rng.choice((1, 1, 2))
        calm = ("--kafka-option", "fetch.max.wait.ms=500")
        return self.crew.start(*calm, *flags, threads=threads, at_batch=at_batch, **fate)

    def _at_work(self):
        worker = self._recruit()
        worker.wait_until(lambda: '"partitions":["' in worker.log, "it has partitions")
        time.sleep(self._rng.uniform(0, 0.5))
        return worker

    def _kill(self):
        self._at_work().kill()
        self.faults["killed at a random moment"] += 1

    def _terminate(self):
        assert self._at_work().terminate() == 0
        self.faults["terminated"] += 1

    def _freeze(self):
        name = f"zombie-{self.faults.total()}"
        named = ("--kafka-option", f"client.id={name}")
        worker = self._recruit(*named, freeze_at=self._rng.choice(self._steps))
        worker.wait_until(lambda: "struck" in worker.output, "the worker freezes")
        time.sleep(SESSION_SECONDS)
        wait_until(lambda: all(m.client_id != name for m in self.site.members()), "it is expelled")
        joins = worker.log.count("joined the group")
        worker.process.send_signal(signal.SIGCONT)
        worker.wait_until(lambda: worker.log.count("joined the group") > joins, "it joins again")
        worker.kill()
        self.faults["frozen past its session"] += 1

    def _recover(self, fault):
        self.ledger.wait_until_committed()
        self.ledger.publish(200)
        self.ledger.wait_until_committed()
        self.faults[fault] += 1


def play_round(kafka, trials, rate, waves_a_round, rng):
    def everyone(act):
        with ThreadPoolExecutor() as threads:
            list(threads.map(act, trials))

    def waves(count):
        everyone(lambda trial: [trial.wave() for _ in range(count)])

    everyone(Trial.mishaps)
    with ExitStack() as feeders:
        for trial in trials:
            feeders.enter_context(trial.ledger.feeding(rate, bursts=1))
        waves(waves_a_round - 1)
        running = set(kafka.nodes)
        if len(running) > 2:
            running.remove(down := leader(rng.choice(trials).site, rng))
            kafka.kill(down)
            everyone(lambda trial: trial.outlast("a leader lost"))
        waves(1)
        for node in running:
            kafka.kill(node)
        kafka.start(*kafka.nodes)
        everyone(lambda trial: trial.outlast("all brokers lost"))


def leader(site, rng):
    partitions = site.topics()[site.input].partitions.values()
    return rng.choice([partition.leader for partition in partitions if partition.leader >= 0])


@click.command()
@click.option("--faults", default=300, show_default=True, help="At least so many in each mode.")
@click.option("--rate", default=30, show_default=True, help="Documents a second in each mode.")
@click.option("--waves", default=10, show_default=True, help="Of six faults, between outages.")
@click.option("--brokers", default=3, show_default=True, help="1 is far lighter on the machine.")
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--delivery",
    type=click.Choice(["at-least-once", "exactly-once"]),
    multiple=True,
    default=["at-least-once", "exactly-once"],
)
def main(faults, rate, waves, brokers, seed, delivery):
    """Exit 1 unless every document is accounted for."""
    rng = random.Random(seed)
    with ExitStack() as stack:
        kafka = stack.enter_context(ApacheKafka(brokers, properties=BROKER_PROPERTIES))
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        trials = []
        for mode in delivery:
            site = Site(kafka.brokers).create(partitions=_PARTITIONS)
            trials.append(Trial(stack.enter_context(Crew(site, mode, folder)), Ledger(site), seed))
        while trials[0].faults.total() < faults:
            play_round(kafka, trials, rate, waves, rng)
            # Every report is printed before any ends the run.
            if False in [trial.report() for trial in trials]:
                sys.exit(1)


if __name__ == "__main__":
    main()
