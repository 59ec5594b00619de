"""Measures the marks of `--explain` on clean passages with one seam at a known place."""

from collections.abc import Sequence
from random import Random

from model_export.data.damage.pieces import sentences
from stream_app.scoring.coherence import CoherenceModel
from stream_app.scoring.pipeline import Pipeline
from stream_app.scoring.verdict import Span
from stream_app.scoring.windows import Windows


def measure_breaks(clean: Sequence[str], pipeline: Pipeline, seed: int = 0) -> dict[str, float]:
    """Each passage gives way, in its middle, to the end of another."""
    rng, model = Random(seed), CoherenceModel(pipeline.bundle, pipeline.names, with_tree=False)
    split = [sentences(text) for text in clean]
    rng.shuffle(split)
    heads = [" ".join(parts[: len(parts) // 2]) + " " for parts in split]
    tails = [" ".join(parts[len(parts) // 2 :]) for parts in split]

    def marks(texts: list[str]) -> list[list[Span]]:
        analysis = pipeline.analyse(texts)
        cut = Windows(analysis)
        assessment = model.assess(analysis, cut, pipeline.features(analysis, cut.ranges))
        return [assessment.breaks(place) for place in range(len(texts))]

    spliced = marks([head + tails[place - 1] for place, head in enumerate(heads)])
    hits = sum(
        any(span.start <= len(head) < span.end for span in spans)
        for head, spans in zip(heads, spliced, strict=True)
    )
    whole = marks([head + tail for head, tail in zip(heads, tails, strict=True)])
    return {
        "Seams marked": hits / len(heads),
        "Marks that are on the seam": hits / max(sum(map(len, spliced)), 1),
        "Unspliced passages with a mark": sum(map(bool, whole)) / len(heads),
    }
