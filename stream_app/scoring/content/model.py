"""The block model's files, and its choice of blocks."""

import numpy as np
from numpy.typing import NDArray

from stream_app.documents.blocks.builder import Blocks
from stream_app.errors import BundleError
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.onnx_model import OnnxModel

from .context import WIDTH, Context
from .description import NAME_BUCKETS, WORD_BUCKETS, Description

TABLES = "content.npz"
FIRST_NETWORK, SECOND_NETWORK = "content-first.onnx", "content-second.onnx"
FILES = TABLES, FIRST_NETWORK, SECOND_NETWORK
THRESHOLD = 0.5


class BlockModel:
    """Of a bundle, or of the shipped one if the bundle has none. Threads can share it."""

    def __init__(self, bundle: Bundle | None = None) -> None:
        if bundle is None or TABLES not in bundle.manifest.files:
            bundle = Bundle.open()
        self._first = OnnxModel(bundle.read(FIRST_NETWORK))
        self._second = OnnxModel(bundle.read(SECOND_NETWORK))
        tables = bundle.arrays(TABLES)
        with bundle.parsing(TABLES):
            self._words = tables["words"].astype(np.int8, casting="no").reshape(WORD_BUCKETS, 4)
            self._names = tables["names"].astype(np.int8, casting="no").reshape(NAME_BUCKETS, 2)
        if {self._first.inputs, self._second.inputs} != {WIDTH}:
            raise BundleError(f"the block model in {bundle.folder} does not take {WIDTH} inputs")

    def probabilities(self, blocks: Blocks) -> NDArray[np.float32]:
        """That each block is content."""
        if not len(blocks):
            return np.zeros(0, dtype=np.float32)
        described = Description(blocks)
        described.score(self._words, self._names)
        context = Context(described)
        context.add_answers(np.ascontiguousarray(self._first(context.rows)[:, -1]))
        return self._second(context.rows)[:, -1]

    def choose(self, blocks: Blocks) -> NDArray[np.bool_]:
        return self.probabilities(blocks) >= THRESHOLD
