"""An analysis as Python objects, for the references of the feature groups."""

from types import SimpleNamespace

from stream_app.analysis.layout import Shape


def sentences_of(analysis, first, end):
    """Each has `tokens` and `ending`. A token has Token's fields, its `size` and its `text`."""
    sentences = []
    for start, stop, document, ending in analysis.sentences[first:end].tolist():
        tokens = [
            SimpleNamespace(**dict(zip(analysis.tokens.dtype.names, row, strict=True)))
            for row in analysis.tokens[start:stop].tolist()
        ]
        for token in tokens:
            token.size = token.end - token.start
            token.text = analysis.texts[document][token.start : token.end]
        sentences.append(SimpleNamespace(tokens=tokens, ending=ending))
    return sentences


def tokens_of(sentences):
    return [token for sentence in sentences for token in sentence.tokens]


def words_of(tokens):
    return [token for token in tokens if token.shape & Shape.WORD]


def is_small(token):
    return bool(token.shape & Shape.WORD) and not token.shape & Shape.CAPITALISED


def mean(values):
    values = list(values)
    return sum(values) / len(values) if values else 0.0


def share(items, test):
    return mean(bool(test(item)) for item in items)
