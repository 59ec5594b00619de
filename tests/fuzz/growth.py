"""Looks for texts whose cost grows faster than their length: python -m tests.fuzz.growth

It repeats each unit of `cases`, and then so many random patterns of them as its argument says.
"""

import sys
import time
from random import Random

from stream_app import Scorer
from tests.fuzz.cases import UNITS
from tests.scoring.prose import GOOD, PARAGRAPHS

SMALL, TIMES = 8_000, 16
# Quadratic cost would make a character 16 times dearer; leaving the processor's cache, up to 2.
LIMIT = 4


def patterns(count, random):
    """Each is a list of units, which take equal stretches of the text in turn."""
    yield from ([unit] for unit in [*UNITS, GOOD])
    for _ in range(count):
        yield [
            "".join(random.choices(UNITS, k=random.randint(1, 3)))
            for _ in range(random.choice([1, 1, 2, 3]))
        ]


def seconds(scorer, pattern, length):
    stretches = (unit * (length // len(pattern) // len(unit)) for unit in pattern)
    # The prose gets the rest past the screening, and so to every stage.
    text = f"{PARAGRAPHS[0]} {''.join(stretches)}"
    start = time.process_time()
    scorer.score(text)
    return time.process_time() - start


def main(count=100):
    scorer = Scorer.load(coherence=True, explain=True, salvage=True)
    scorer.score(GOOD)
    worst = 0
    for pattern in patterns(count, Random(0)):
        small, large = (seconds(scorer, pattern, length) for length in (SMALL, SMALL * TIMES))
        growth = large / small / TIMES
        worst = max(worst, growth)
        print(f"{growth:4.1f} times the cost a character, {large:6.3f} s: {pattern!a:.60}")
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
