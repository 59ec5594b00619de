"""Vectors that are close for content words that are used near each other."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from model_export.data.corpora import genre_files, in_batches, modelled_texts
from model_export.learning.trained import Trained
from stream_app.analysis.layout import Listed, Reserved, Shape
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.features.meaning import DIMENSIONS, UNIT
from stream_app.scoring.bundle import VECTORS, Bundle

_REACH = 4
_CONTEXT_WORDS = 12_000


def train_vectors(data: Path, draft: Bundle) -> Trained:
    texts = modelled_texts(genre_files(data).values())
    return Trained({VECTORS: {"vectors": train_word_vectors(texts, draft.lexicon)}})


def train_word_vectors(texts: Iterable[str], lexicon: Lexicon) -> NDArray[np.int8]:
    """The main directions of positive pointwise mutual information, each row of length UNIT."""
    counts = _neighbour_counts(texts, lexicon).tocoo()
    contexts = counts.sum(axis=0) ** 0.75
    words = counts.sum(axis=1)
    information = np.log(counts.data * contexts.sum() / words[counts.row] / contexts[counts.col])
    # A pair seen once or twice is mostly chance.
    counts.data = np.maximum(information, 0) * counts.data / (counts.data + 1.5)
    matrix = normalize(counts.tocsr().astype(np.float32))
    left, values, _ = randomized_svd(matrix, DIMENSIONS + 1, n_iter=4, random_state=0)
    # The first direction is only how common a word is.
    vectors = normalize(left[:, 1:] * np.sqrt(values[1:])) * (words > 0)[:, None]
    return np.rint(vectors * int(UNIT)).astype(np.int8)


def _neighbour_counts(texts: Iterable[str], lexicon: Lexicon) -> sparse.csr_array:
    tokeniser, size = Tokeniser(lexicon), len(lexicon.words)
    counts = sparse.csr_array((size, size), dtype=np.float32)
    for batch in in_batches(texts, 4000):
        tokens = tokeniser.analyse(batch).tokens
        words = tokens["word"][
            (tokens["shape"] & int(Shape.WORD) > 0)
            & (tokens["listed"] & int(Listed.STOP) == 0)
            & (tokens["word"] >= int(Reserved.FIRST_WORD))
        ].astype(np.int32)
        left = np.concatenate([words[:-gap] for gap in range(1, _REACH + 1)])
        right = np.concatenate([words[gap:] for gap in range(1, _REACH + 1)])
        counts += sparse.csr_array(
            ((left != right).astype(np.float32), (left, right)), counts.shape
        )
    counts = (counts + counts.T)[:, :_CONTEXT_WORDS]
    counts.eliminate_zeros()
    return counts
