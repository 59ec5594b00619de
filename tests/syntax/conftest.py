from math import prod

import numpy as np
import pytest

from stream_app.analysis.syntax import chunker, clauses, entries, tagger, usage
from stream_app.analysis.syntax.annotator import ErrorFinder, Syntax
from stream_app.analysis.syntax.codes import CHUNK_COUNT, TAG_COUNT
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.scoring.bundle import SYNTAX, Bundle


@pytest.fixture(scope="session")
def shipped():
    """The shipped bundle's lexicon and syntax arrays."""
    bundle = Bundle.open()
    return bundle.lexicon, bundle.arrays(SYNTAX)


@pytest.fixture(scope="session")
def random_arrays(shipped):
    """Weights large enough that sums saturate and tie, and that every tag and chunk turns up."""
    rng, vocabulary = np.random.default_rng(0), len(shipped[0].words)
    count = entries.entry_count(vocabulary)

    def weights(rows, columns, highest=60):
        return rng.integers(-60, highest, (rows, columns), np.int8)

    return {
        "endings": rng.integers(0, entries.ENDINGS, entries.ENDING_KEYS, np.uint8),
        "word_classes": rng.integers(0, entries.WORD_CLASSES, count, np.uint16),
        "word_kinds": rng.integers(0, entries.WORD_KINDS, count, np.uint8),
        "sure_tags": rng.integers(-TAG_COUNT, TAG_COUNT, count).clip(0).astype(np.uint8),
        "word_traits": rng.integers(0, 64, (2, vocabulary), np.uint8).min(axis=0),
        "entry_weights": weights(count, TAG_COUNT),
        "tag_weights": weights(sum(map(prod, tagger.TABLES)), TAG_COUNT, 45),
        "chunk_weights": weights(sum(map(prod, chunker.TABLES)), CHUNK_COUNT),
        "clause_weights": weights(sum(map(prod, clauses.TABLES)), 3),
        "usage_weights": weights(usage.ROWS, len(usage.KINDS), 30),
        "usage_margin": np.ones(1, np.uint8),
        "tag_transitions": weights(TAG_COUNT**3, 2, 100),
    }


def _annotator(lexicon, arrays):
    tokeniser, stages = Tokeniser(lexicon), (Syntax(arrays, lexicon), ErrorFinder(arrays, lexicon))

    def annotate(texts):
        analysis = tokeniser.analyse(texts)
        for stage in stages:
            stage.annotate(analysis)
        return analysis

    return annotate


@pytest.fixture(scope="session")
def annotate(shipped):
    return _annotator(*shipped)


@pytest.fixture(scope="session", params=["shipped", "random"])
def model(request, shipped, random_arrays):
    """(arrays, a function that annotates texts with them)."""
    arrays = shipped[1] if request.param == "shipped" else random_arrays
    return arrays, _annotator(shipped[0], arrays)
