from collections.abc import Sequence

from stream_app.documents.blocks.builder import Blocks
from stream_app.documents.document import Document

MAX_MARKS: int

def read_blocks(documents: Sequence[Document]) -> Blocks: ...
