"""The analysis of a batch: flat arrays that compiled stages fill and Python can read."""

import numpy as np

TOKEN = np.dtype(
    [(name, "u4") for name in ("start", "end", "form", "suffix")]
    + [(name, "u2") for name in ("word", "listed", "shape", "surprisal")]
    + [
        (name, "u1")
        for name in ("order", "tag", "chunk", "clause", "role", "error", "rarity", "error_odds")
    ]
)
SENTENCE = np.dtype([(name, "i4") for name in ("first", "end", "document", "ending")])


cdef void* address(array) except? NULL:
    cdef unsigned char[::1] raw = array.view(np.uint8)
    return &raw[0] if raw.shape[0] else NULL


cdef class Analysis:
    def __init__(self, texts, tokens, sentences, documents):
        if tokens.dtype != TOKEN or sentences.dtype != SENTENCE:
            raise TypeError("an analysis takes arrays of TOKEN and SENTENCE")
        self.texts = texts
        self.tokens = tokens
        self.sentences = sentences
        self.documents = documents
        self.token = <Token*>address(tokens)
        self.sentence = <Sentence*>address(sentences)
        self.token_count = len(tokens)
        self.sentence_count = len(sentences)
