"""How each sentence ties to those before it: by topic, by words, and by the order model."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.discourse.links import Link, LinkModel
from stream_app.analysis.discourse.lsa import LsaSpace, similarities
from stream_app.analysis.discourse.pairs import REACH
from stream_app.analysis.layout import Analysis
from stream_app.features.runs import Runs

# The paper compares all sentences with more than five between them; we look back no further than
# LSA_REACH, which keeps the work linear.
DISTANT = 7
LSA_REACH = 32
# A cut between two sentences is judged by the pairs that span it and are at most this far apart.
CUT_REACH = 4
NO_TIE = -99
# Sentences of this many tokens or more have a full say; shorter ones are poor evidence.
FULL_SENTENCE = 20

Values = NDArray[np.float32]


class Ties(NamedTuple):
    """Arrays (sentences, lags), of which column k compares with the sentence k + 1 before.

    They lie in memory column by column: NumPy is slow along many short rows.
    """

    inside: NDArray[np.bool_]  # whether that one is in the same document
    topic: Values
    overlap: Values
    related: Values  # log odds that the two are of one text
    distances: Values  # log probabilities (Link, sentences, lags) of their distance, if they are


def find_ties(analysis: Analysis, space: LsaSpace, model: LinkModel) -> Ties:
    vectors = space.embed(analysis)
    logits = model.link(analysis, vectors)
    documents = analysis.sentences["document"]
    position = np.arange(len(documents)) - np.searchsorted(documents, documents)
    distances = logits[: Link.UNRELATED]
    peak = distances.max(axis=0)
    total = peak + np.log(np.exp(distances - peak).sum(axis=0))
    return Ties(
        inside=(position > np.arange(LSA_REACH)[:, None]).T,
        topic=similarities(analysis, vectors, LSA_REACH),
        overlap=logits[Link.WORD_OVERLAP],
        related=total - np.float32(np.log(len(distances))) - logits[Link.UNRELATED],
        distances=distances - total,
    )


def _take(values: NDArray[Any], rows: NDArray[np.intp]) -> NDArray[Any]:
    """Gives `values[..., rows, :]`, still column by column."""
    return values.swapaxes(-1, -2).take(rows, axis=-1).swapaxes(-1, -2)


def cut_strengths(ties: Ties) -> Values:
    """Says how related the text before each sentence is to the text from it on; 0 at the start."""
    inside = ties.inside[:, :CUT_REACH]
    related = ties.related[:, :CUT_REACH] * inside
    total, count = np.zeros((2, len(inside)), np.float32)
    for ahead in range(min(CUT_REACH, len(inside))):
        total[: len(inside) - ahead] += related[ahead:, ahead:].sum(axis=1)
        count[: len(inside) - ahead] += inside[ahead:, ahead:].sum(axis=1)
    return np.divide(total, np.maximum(count, 1), dtype=np.float32)


def bridges(values: Values, inside: NDArray[np.bool_]) -> Values:
    """Finds the strongest tie from a sentence before each one to it or a later one."""
    ties = np.where(inside, values, NO_TIE)
    best, tail = np.full((2, len(values)), NO_TIE, np.float32)
    for ahead in reversed(range(min(values.shape))):
        np.maximum(tail, ties[:, ahead], out=tail)
        reached = best[: len(best) - ahead]
        np.maximum(reached, tail[ahead:], out=reached)
    return best


def belonging(ties: Ties) -> Values:
    """Says how related each sentence is to its neighbours on both sides."""
    inside = ties.inside[:, :CUT_REACH]
    related = ties.related[:, :CUT_REACH] * inside
    total, count = related.sum(axis=1), inside.sum(axis=1, dtype=np.float32)
    for lag in range(1, CUT_REACH + 1):
        total[:-lag] += related[lag:, lag - 1]
        count[:-lag] += inside[lag:, lag - 1]
    return total / np.maximum(count, 1)


def joint_strengths(ties: Ties) -> Values:
    """A joint is weak if a sentence, alone or with its successors, is unlike those before."""
    inside = ties.inside[:, :CUT_REACH]
    alone = (ties.related[:, :CUT_REACH] * inside).sum(axis=1) / np.maximum(inside.sum(axis=1), 1)
    strengths = (ties.related[:, 0] + alone + cut_strengths(ties)) / 3
    return np.where(inside[:, 0], strengths, np.inf).astype(np.float32)


def features(ties: Ties, windows: Runs, sizes: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """Gives one value a window, whose first sentences are also compared with those before it."""
    rows = windows.sentences
    taken = Ties(*(_take(values, rows) for values in ties))
    inside = taken.inside
    near, follows = inside[:, :REACH], inside[:, 0]
    mass = follows * sizes[rows].astype(np.float32)

    def pair_mean(values: Values, lags: slice = slice(0, REACH)) -> NDArray[Any]:
        counted = inside[:, lags]
        count = counted.sum(axis=1, dtype=np.float32)
        return windows.mean((values[:, lags] * counted).sum(axis=1) / np.maximum(count, 1), count)

    topic, distant = taken.topic, slice(DISTANT - 1, LSA_REACH)
    furthest = np.where(inside[:, distant], topic[:, distant], -1).max(axis=1)
    columns = {
        "max_lsa": windows.extreme(np.fmax, furthest, inside[:, DISTANT - 1]),
        "topic_distant": pair_mean(topic, distant),
    }
    for name, values in (
        ("topic", topic[:, :REACH]),
        ("overlap", taken.overlap),
        ("related", taken.related),
    ):
        adjacent, best = values[:, 0], np.where(near, values, NO_TIE).max(axis=1)
        columns[f"{name}_adjacent"] = mean = windows.mean(adjacent, mass)
        spread = windows.mean((adjacent - mean[windows.owners]) ** 2, mass)
        columns[f"{name}_adjacent_spread"] = np.sqrt(spread)
        columns[f"{name}_adjacent_min"] = windows.extreme(np.fmin, adjacent, follows)
        columns[f"{name}_adjacent_none"] = windows.mean(adjacent <= 0, mass)
        columns[f"{name}_near"] = pair_mean(values)
        columns[f"{name}_drift"] = pair_mean(values, slice(0, 1)) - columns[f"{name}_near"]
        columns[f"{name}_best"] = windows.mean(best, mass)
        columns[f"{name}_best_min"] = windows.extreme(np.fmin, best, follows)
        columns[f"{name}_best_max"] = windows.extreme(np.fmax, best, follows)

    cuts, belongs = cut_strengths(ties)[rows], belonging(ties)[rows]
    columns["related_cut_min"] = windows.extreme(np.fmin, cuts, follows)
    columns["related_cut_none"] = windows.mean(cuts < 0, follows)
    columns["related_sentence_min"] = windows.reduce(np.minimum, belongs)
    columns["related_sentence_none"] = windows.mean(belongs < 0, sizes[rows])

    weight = np.minimum(sizes / FULL_SENTENCE, 1).astype(np.float32)
    padded = np.append(np.zeros(REACH, np.float32), weight)
    pair_weight = (padded[rows + REACH - 1 - np.arange(REACH)[:, None]] * weight[rows]).T * near
    total = pair_weight.sum(axis=1)
    for name, values, weak in (
        ("topic", ties.topic[:, :REACH], 0.3),
        ("overlap", ties.overlap, 0.05),
        ("related", ties.related, 1.0),
    ):
        bridge = bridges(values, ties.inside[:, :REACH])[rows]
        columns[f"{name}_bridge"] = windows.mean(bridge, mass)
        columns[f"{name}_bridge_min"] = windows.extreme(np.fmin, bridge, follows & (total > 1))
        columns[f"{name}_bridge_weak"] = windows.mean(bridge < weak, mass)
        pairs = _take(values, rows)
        for kind, part in ("", pairs), ("_weak", pairs < weak / 2):
            sums = (part * pair_weight).sum(axis=1)
            columns[f"{name}_pairs{kind}"] = windows.mean(sums / np.maximum(total, 1e-6), total)
    columns["related_breaks"] = np.log1p(
        windows.reduce(np.add, np.maximum(0.5 - cuts, 0) * pair_weight[:, 0])
    )
    columns["related_strays"] = np.log1p(
        windows.reduce(np.add, np.maximum(0.5 - belongs, 0) * weight[rows])
    )

    # How much likelier the order model finds each distance where it is than at a random pair.
    distances, evidence = taken.distances, np.zeros(len(windows.sizes))
    for name, after, before, lags in (
        ("next", distances[Link.NEXT], distances[Link.PREVIOUS], slice(0, 1)),
        ("second", distances[Link.SECOND_NEXT], distances[Link.SECOND_PREVIOUS], slice(1, 2)),
        ("far", distances[Link.FAR_AFTER], distances[Link.FAR_BEFORE], slice(2, REACH)),
    ):
        pairs = windows.mean(inside[:, lags].sum(axis=1), follows)
        columns[f"order_{name}"] = fit = pair_mean(after, lags)
        columns[f"order_{name}_gain"] = gain = (fit - pair_mean(after + before) / 2) * (pairs > 0)
        columns[f"order_{name}_direction"] = fit - pair_mean(before, lags)
        evidence += gain * np.sqrt(pairs)
    columns["order_evidence"] = evidence
    columns["thread_sentences"] = np.log(windows.sizes)
    columns["order_next_min"] = windows.extreme(np.fmin, distances[Link.NEXT, :, 0], follows)
    return columns
