"""Trains the chunker and the clause finder, each on what the stages before it predict."""

import numpy as np
from numpy.typing import NDArray

from model_export.syntax.linear import fit_tables, quantised
from stream_app.analysis.layout import Analysis
from stream_app.analysis.syntax import chunker, clauses
from stream_app.analysis.syntax.codes import CHUNK_COUNT, Chunk, Role


def train_chunker(analysis: Analysis, gold: NDArray[np.void]) -> NDArray[np.int8]:
    analysis.tokens["chunk"] = gold["chunk"]
    rows = chunker.features(analysis)
    return quantised(fit_tables(chunker.TABLES, rows, gold["chunk"], CHUNK_COUNT, rate=0.2))


def train_clause_finder(analysis: Analysis, gold: NDArray[np.void]) -> NDArray[np.int8]:
    first, head, rows = clauses.features(analysis)
    inner = ~np.isin(first, analysis.sentences["first"])
    starts = fit_tables(clauses.TABLES, rows[inner], gold["clause"][first[inner]], 2)
    nominal = analysis.tokens["chunk"][first] == Chunk.B_NP
    labels = gold["role"][head[nominal]].clip(Role.OTHER) - Role.OTHER
    roles = fit_tables(clauses.TABLES, rows[nominal], labels, 3)
    return quantised(np.hstack([odds[:, 1:] - odds[:, :1] for odds in (starts, roles)]))
