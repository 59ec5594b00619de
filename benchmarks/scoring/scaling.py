"""How the rate changes with a document's language and size, and with threads."""

import statistics
import time

from benchmarks.scoring import corpus, turns
from benchmarks.scoring.command import Bench
from benchmarks.scoring.tables import figure, grid, spread
from benchmarks.scoring.turns import Entry, megabytes_a_second, times_as_fast
from stream_app import Scorer

_SIZES = (200, 2_000, 20_000, 200_000, 2_000_000)
_THREAD_MEGABYTES = {"text": 15, "html": 60}


def languages(bench: Bench) -> str:
    """By characters, since a Russian letter takes two bytes."""
    texts = bench.inputs.languages
    english_alone, every = Scorer.load(), Scorer.load(languages=list(texts))
    loads = {
        code: [
            load._replace(megabytes=sum(map(len, own)) * 2 / 1e6)
            for load in turns.loads(bench.folder / code, own, passes=2)
        ]
        for code, own in texts.items()
    }
    entries = {code: Entry(turns.readgate(every), own) for code, own in loads.items()}
    entries[""] = Entry(turns.readgate(english_alone), loads["en"])
    results = turns.race(entries, bench.rounds)
    default = results.pop("")
    rows = [
        [code, spread(megabytes_a_second(work)), spread(times_as_fast(work, default))]
        for code, work in results.items()
    ]
    heading = ["With all nine loaded", "Million characters a CPU second", "Times English alone"]
    return grid(heading, rows)


def sizes(bench: Bench) -> str:
    """The same stream of text, cut into documents of each size."""
    stream, score = "\n".join(bench.inputs.extracted), turns.readgate(Scorer.load())
    stream = (stream * (_SIZES[-1] // len(stream) + 1))[: _SIZES[-1]]
    entries = {
        size: Entry(score, turns.loads(bench.folder / str(size), corpus.cut(stream, size)))
        for size in _SIZES
    }
    rows = [
        [
            f"{size:,}",
            figure(1e6 / statistics.median(turns.documents_a_second(work))),
            spread(megabytes_a_second(work)),
        ]
        for size, work in turns.race(entries, bench.rounds).items()
    ]
    return grid(["Characters", "CPU µs a document", "MB a CPU second"], rows)


def threads(bench: Bench) -> str:
    scorer, rows = Scorer.load(), []
    kinds = {
        "Extracted text": ("text", bench.inputs.extracted),
        "HTML": ("html", bench.inputs.html),
    }
    for kind, (field, texts) in kinds.items():
        if not texts:
            continue
        passes = int(_THREAD_MEGABYTES[field] / corpus.megabytes(texts)) + 1
        loads = turns.loads(bench.folder / kind, texts, field=field, passes=passes)
        entries = {
            count: Entry(turns.readgate(scorer, threads=count, clock=time.perf_counter), loads)
            for count in (1, 2)
        }
        one, two = turns.race(entries, bench.rounds).values()
        rows.append([kind, spread(megabytes_a_second(two)), spread(times_as_fast(two, one))])
    return grid(["Two threads on", "MB a second, by the clock", "Times one thread"], rows)
