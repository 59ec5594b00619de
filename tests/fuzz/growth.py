"""Looks for texts whose cost grows faster than their length: python -m tests.fuzz.growth"""

import sys
import time

from stream_app import Scorer
from tests.fuzz.cases import UNITS
from tests.scoring.prose import GOOD, PARAGRAPHS

SMALL, TIMES = 12_000, 16
# Quadratic cost would make a character 16 times dearer; leaving the processor's cache, up to 2.
LIMIT = 4


def seconds(scorer, unit, length):
    # The prose gets the rest past the screening, and so to every stage.
    text = f"{PARAGRAPHS[0]} {unit * (length // len(unit))}"
    start = time.process_time()
    scorer.score(text)
    return time.process_time() - start


def main():
    scorer = Scorer.load(coherence=True, explain=True, salvage=True)
    scorer.score(GOOD)
    worst = 0
    for unit in [*UNITS, GOOD]:
        small, large = (seconds(scorer, unit, length) for length in (SMALL, SMALL * TIMES))
        growth = large / small / TIMES
        worst = max(worst, growth)
        print(f"{unit[:22]!a:28} {large:6.3f} s, {growth:4.1f} times the cost a character")
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
