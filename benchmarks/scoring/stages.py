"""CPU time of each stage, measured in this process."""

import contextlib
import os
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.scoring import corpus
from benchmarks.scoring.command import Bench
from benchmarks.scoring.tables import figure, grid, spread
from stream_app import Scorer
from stream_app.cli.verdict_output import print_json
from stream_app.corpus.batches import ScoredBatch
from stream_app.documents import MessageReader, read_files
from stream_app.features.screening import screen
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.cascade import Cascade
from stream_app.scoring.pipeline import Pipeline, batches
from stream_app.scoring.readability import ReadabilityModel
from stream_app.scoring.windows import Windows

_WHOLE = "`Scorer.score_batch`: all of the above but reading, with reasons and verdicts"


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()

    @contextlib.contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        start = time.process_time()
        yield
        self.seconds[stage] += time.process_time() - start


def stages(bench: Bench) -> str:
    texts = bench.inputs.extracted
    path = corpus.write(bench.folder / "stages.jsonl", texts)
    pipeline = Pipeline(Bundle.open())
    model, scorer = ReadabilityModel(pipeline.bundle, "fast", pipeline.names), Scorer.load()
    cascade = Cascade(pipeline, model, "fast")
    runs = [_one_run(path, pipeline, cascade, scorer) for _ in range(bench.rounds + 1)][1:]
    tokens = sum(len(pipeline.analyse(texts[part]).tokens) for part in batches(texts))
    rows = [
        [
            stage,
            spread([run[stage] * 1e6 / len(texts) for run in runs]),
            figure(statistics.median(run[stage] for run in runs) * 1e9 / tokens),
        ]
        for stage in runs[0]
    ]
    return grid(["Stage", "CPU µs a document", "ns a token"], rows)


def _one_run(path: Path, pipeline: Pipeline, cascade: Cascade, scorer: Scorer) -> Counter[str]:
    timed = Stopwatch()
    with timed("Read and parse JSON Lines"):
        records = list(read_files([path], MessageReader(), progress=False))
        documents = [record.document for record in records]
    texts = [document.text for document in documents]
    for part in batches(texts):
        _time_batch(texts[part], pipeline, cascade, timed)
    with timed(_WHOLE):
        verdicts = scorer.score_batch(texts)
    with (
        Path(os.devnull).open("w") as sink,
        contextlib.redirect_stdout(sink),
        timed("Write verdicts"),
    ):
        print_json(ScoredBatch(records, verdicts))
    return timed.seconds


def _time_batch(texts: list[str], pipeline: Pipeline, cascade: Cascade, timed: Stopwatch) -> None:
    with timed("Tokenise"):
        analysis = pipeline.tokeniser.analyse(texts)
    with timed("Look up n-grams"):
        pipeline.ngrams.annotate(analysis)
    with timed("Screen and cut into windows"):
        ranges = Windows(analysis, screen(analysis) == 0).ranges
    if not len(ranges):
        return
    with timed("Quick features"):
        quick = pipeline.quick_features(analysis, ranges)
    with timed("Quick regressor"):
        doubtful = cascade.settle(quick)[1]
    with timed("Doubtful windows: parse and find errors"):
        pipeline.parse(analysis, ranges[doubtful])
    with timed("Doubtful windows: other features"):
        features = pipeline.features(analysis, ranges[doubtful], quick[doubtful])
    with timed("Doubtful windows: regressor"):
        if len(features):
            cascade.model.scores(features)
