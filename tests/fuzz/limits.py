"""Gives `readgate score` records at the size limit: python -m tests.fuzz.limits [PATTERNS]

Each must get its verdict within the bounds below, start-up included. After the known worst cases
come so many random patterns of the units of `cases`.
"""

import sys
import tempfile
from pathlib import Path
from random import Random

import orjson

from benchmarks.scoring.footprint import watched
from stream_app.documents.message import DEFAULT_MAX_BYTES
from tests.fuzz.cases import UNITS
from tests.scoring.prose import GOOD, PARAGRAPHS

MOST_SECONDS, MOST_MEGABYTES = 5, 700
# Python keeps four bytes for each character of a text that holds an emoji.
OPENING = f"😀 {PARAGRAPHS[0]} "
WORST = [
    GOOD,
    "the dog ran off and hid for two day ",
    "Dog and the of for ran hid its wet.\n",
    "THE DOG RAN OFF AND HID FOR TWO DAY\n",
    "the goverment recieved teh leter ",
    "internationalisation\n",
    "1,2,3,a\n",
    "a",
]


def largest_record(unit, opening):
    """The unit is repeated up to the default size limit."""
    room = DEFAULT_MAX_BYTES - len(orjson.dumps({"text": opening}))
    return orjson.dumps({"text": opening + unit * (room // len(orjson.dumps(unit)[1:-1]))})


def records(count, random):
    patterns = ("".join(random.choices(UNITS, k=random.randint(1, 4))) for _ in range(count))
    # Dense patterns are refused at once, so these are thinned to just under the token limit too.
    for unit in [
        *WORST,
        *(f"{pattern} {'of the ' * random.randint(0, 9)}" for pattern in patterns),
    ]:
        yield unit, largest_record(unit, OPENING)
    for value in (b"0,", b"[],", b"{},", b'"ab",', b'{"text":"a"},'):
        yield value, b'{"data":[' + value * (DEFAULT_MAX_BYTES // len(value) - 8) + b"0]}"


def main(count=20):
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "record.jsonl")
        for unit, record in records(count, Random(0)):
            path.write_bytes(record)
            seconds, peak, verdict = watched(path)
            failures += seconds > MOST_SECONDS or peak > MOST_MEGABYTES
            outcome = verdict["score"] or verdict["reasons"][0]
            print(f"{seconds:4.1f} s {peak:5.0f} MB {outcome:>12}: {unit!a:.50}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
