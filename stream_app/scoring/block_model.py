"""Loads the block model of a bundle."""

from functools import cache

import numpy as np
import orjson

from stream_app.documents import Document
from stream_app.errors import ReadgateError
from stream_app.pages.choosing import TOO_LARGE, Chooser
from stream_app.pages.classifier import BlockModel, Tuning
from stream_app.pages.features.context import NAMES
from stream_app.pages.features.description import NAME_BUCKETS, WORD_BUCKETS
from stream_app.pages.recurrence import STATE

from .bundle import Bundle
from .named_inputs import NamedInputs

TABLES, SETTINGS = "blocks.npz", "blocks.json"
ENCODER, HEAD = "blocks-encoder.onnx", "blocks-head.onnx"
FILES = TABLES, SETTINGS, ENCODER, HEAD


def load_block_model(bundle: Bundle | None = None) -> BlockModel:
    bundle = bundle or Bundle.open()
    with bundle.parsing(TABLES):
        tables = bundle.arrays(TABLES)
        words = tables["words"].astype(np.int8, casting="no").reshape(WORD_BUCKETS, 5)
        names = tables["names"].astype(np.int8, casting="no").reshape(NAME_BUCKETS, 8)
        gru = np.array(tables["recurrent"], np.float32, order="C").reshape(2, STATE, 3 * STATE)
    with bundle.parsing(SETTINGS):
        settings = orjson.loads(bundle.read(SETTINGS))
        tuning = Tuning(**{name: float(value) for name, value in settings["tuning"].items()})
        passed = int(settings["dense_units"])
        encoder = NamedInputs(bundle, ENCODER, settings["inputs"], list(NAMES), passed + 6 * STATE)
    # The head reads what the encoder passes on and the two states, which have no names.
    units = [str(unit) for unit in range(passed + 2 * STATE)]
    head = NamedInputs(bundle, HEAD, units, units, 1)
    return BlockModel(words, names, encoder, gru, head, tuning)


@cache
def _shipped() -> Chooser:
    return Chooser(load_block_model())


def main_text(document: Document) -> str:
    """What scoring without `--clean` would score, by the shipped block model."""
    if document.form == "text" and not document.pages:
        return document.text
    (page,) = _shipped().pages([document])
    if page is None:
        raise ReadgateError(f"a page is {TOO_LARGE}")
    return page.prose().text
