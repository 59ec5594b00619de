"""Which filter is timed against which, on what. A new ratio is one more line here."""

from itertools import pairwise

from benchmarks.inputs import EXTRACTED, HTML, LONG, PACKS, WHOLE, Inputs, cut
from benchmarks.scoring.turns import Entry

OURS, CLEAN, FULL = "readgate", "readgate --clean", "readgate --profile full"
_MARKDOWN, _COHERENCE = f"{CLEAN} --markdown", "readgate --coherence"
_ALL = "readgate --languages all"
OPTIONS = {
    OURS: {},
    CLEAN: {"clean": True},
    _MARKDOWN: {"clean": True, "markdown": True},
    _COHERENCE: {"coherence": True},
    FULL: {"profile": "full"},
    _ALL: {"languages": "all"},
    **{f"{OURS} --threads {n}": {"threads": n} for n in (1, 2)},
    **{f"{CLEAN} --threads {n}": {"clean": True, "threads": n} for n in (1, 2)},
}
_SIZES = {f"Texts of {size:,} characters": size for size in (200, 2000, 20_000, 200_000, 2_000_000)}
_SOME_HTML, _LONG_HTML = "HTML, every tenth page", "HTML, those pages ten times as long"


def _on(input: str, filter: str, *others: str) -> list[tuple[Entry, Entry]]:
    return [(Entry(input, filter), Entry(input, other)) for other in others]


# Each part is one race, and gives the table of its name.
PARTS = {
    "peers": [
        *_on(HTML, CLEAN, "trafilatura", "Resiliparse", "turbohtml", _MARKDOWN, OURS),
        *_on(EXTRACTED, OURS, "datatrove", "fastText", "KenLM", _COHERENCE, FULL),
        *_on(LONG, OURS, "fastText"),
        *_on(WHOLE, OURS, "fastText", CLEAN),
    ],
    "threads": [
        *_on(EXTRACTED, f"{OURS} --threads 2", f"{OURS} --threads 1"),
        *_on(HTML, f"{CLEAN} --threads 2", f"{CLEAN} --threads 1"),
    ],
    "sizes": [
        *((Entry(long, OURS), Entry(short, OURS)) for short, long in pairwise(_SIZES)),
        (Entry(_LONG_HTML, CLEAN), Entry(_SOME_HTML, CLEAN)),
    ],
    "languages": [(Entry(code, _ALL), Entry("en", OURS)) for code in ("en", *PACKS)],
}
# Only these are sized. On HTML, the default and --clean differ by less than two runs do.
SIZED = (Entry(EXTRACTED, OURS), Entry(WHOLE, CLEAN), Entry(HTML, CLEAN))


def resized(inputs: Inputs) -> Inputs:
    """One stream of text is cut into documents of each size, and pages are repeated."""
    stream, longest = "\n".join(inputs[EXTRACTED]), max(_SIZES.values())
    stream = (stream * (longest // len(stream) + 1))[:longest]
    pages = inputs.get(HTML, [])[::10]
    texts = {name: cut(stream, size) for name, size in _SIZES.items()}
    return texts | {_SOME_HTML: pages, _LONG_HTML: [page * 10 for page in pages]}
