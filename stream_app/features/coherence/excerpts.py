"""Parts of an analysis."""

import numpy as np

from stream_app.analysis.layout import SENTENCE, TOKEN, Analysis

# Describing it yields the names of the features.
NO_TEXT = Analysis([], np.empty(0, TOKEN), np.empty(0, SENTENCE), np.empty((0, 2), np.int32))


def excerpt(analysis: Analysis, first: int, end: int) -> Analysis:
    """These sentences alone, numbered from 0."""
    sentences = analysis.sentences[first:end].copy()
    tokens = analysis.tokens[sentences["first"][0] : sentences["end"][-1]]
    sentences["end"] -= sentences["first"][0]
    sentences["first"] -= sentences["first"][0]
    documents = np.clip(analysis.documents - first, 0, len(sentences))
    return Analysis(analysis.texts, tokens, sentences, documents)
