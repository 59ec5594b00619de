"""Sentence vectors and terms, in plain Python."""

import numpy as np

from stream_app.analysis.layout import Reserved


def term(arrays, token):
    return int(arrays["stems"][token.word]) if token.word >= Reserved.FIRST_WORD else token.form


def embed(arrays, sentence):
    total = np.zeros(arrays["vectors"].shape[1])
    for token in sentence:
        row = arrays["rows"][token.word]
        if row >= 0:
            total += int(arrays["weights"][token.word] * 255) * arrays["vectors"][row].astype(float)
    return total / (np.linalg.norm(total) or 1)
