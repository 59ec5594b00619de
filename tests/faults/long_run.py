"""The long fault run: python -m tests.faults.long_run

Three brokers and three workers under steady load. Workers are killed at random moments, and every
so often the broker that leads an input partition is killed and later restarted.
"""

import random
import sys
import tempfile
import time
from collections import Counter

import click

from stream_app.streaming.tools.brokers.apache import ApacheKafka
from tests.faults.crew import Crew
from tests.faults.forked import ForkedFilter
from tests.faults.ledger import Ledger
from tests.streaming.client import Site

_WORKERS = 3
_KILLS_PER_LEADER = 20
_KILLS_PER_SIGTERM = 10


def run(kafka, delivery, kills, rng, folder):
    site = Site(kafka.brokers).create(partitions=6)
    ledger = Ledger(site)
    faults = Counter()
    with Crew(site, delivery, folder, ForkedFilter) as crew:

        def recruit():
            # Slow batches keep work under way at nearly every moment.
            return crew.start(batch_size=200, batch_seconds=0.02, threads=rng.choice((1, 2)))

        workers = [recruit() for _ in range(_WORKERS)]
        down = None
        with ledger.feeding(300):
            for kill in range(kills):
                victim = workers.pop(0)
                victim.wait_delivered(1)
                time.sleep(rng.uniform(0, 0.5))
                if kill % _KILLS_PER_LEADER == 5:
                    down = leader(site, rng)
                    kafka.kill(down)
                    faults["leaders lost"] += 1
                    ledger.wait_for_progress(300)
                elif kill % _KILLS_PER_LEADER == 10:
                    kafka.start(down)
                    down = None
                victim.kill()
                workers.append(recruit())
                faults["workers killed"] += 1
                if kill % _KILLS_PER_SIGTERM == 2:
                    assert workers.pop(0).wait_ready().terminate() == 0
                    workers.append(recruit())
                    faults["workers terminated"] += 1
                click.echo(f"{delivery}: kill {kill + 1} of {kills}", err=True)
        if down is not None:
            kafka.start(down)
        audit = ledger.audit()
    written = len(site.read(isolation="read_uncommitted"))
    aborted = written - (audit.sent - audit.lost + audit.repeated)
    click.echo(f"{delivery}: {dict(faults)}, {audit}, {aborted} written and aborted")
    return audit.holds(delivery)


def leader(site, rng):
    partitions = site.topics()[site.input].partitions.values()
    return rng.choice([partition.leader for partition in partitions if partition.leader >= 0])


@click.command()
@click.option("--kills", default=60, show_default=True, help="Workers to kill in each mode.")
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--delivery",
    type=click.Choice(["at-least-once", "exactly-once"]),
    multiple=True,
    default=["at-least-once", "exactly-once"],
)
def main(kills, seed, delivery):
    """Exit 1 unless every document is accounted for."""
    with ApacheKafka(3) as kafka, tempfile.TemporaryDirectory() as folder:
        results = [run(kafka, mode, kills, random.Random(seed), folder) for mode in delivery]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
