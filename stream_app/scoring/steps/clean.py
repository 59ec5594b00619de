"""The loop of --clean: score, trim, and score again what is left."""

from collections.abc import Sequence

from .step import Batch, Step
from .trim import Trimmer

# What is left of a trimmed text can still fail narrowly, and then is cut again.
_TRIMS = 3


class Clean(Step):
    """`closing` writes a document's verdict, once nothing more is cut from it."""

    def __init__(self, scoring: Sequence[Step], trimmer: Trimmer, closing: Sequence[Step]) -> None:
        self._scoring, self._trimmer, self._closing = scoring, trimmer, closing
        self.fields = [name for step in closing for name in step.fields]
        self.feature_names = [name for step in closing for name in step.feature_names]

    def run(self, batch: Batch) -> None:
        for verdict in batch.verdicts:
            verdict.doubtful_spans = []
        for trims_left in range(_TRIMS, -1, -1):
            batch.is_cleaned = True
            batch.run(self._scoring)
            trimmed = self._trimmer.trim(batch) if trims_left else {}
            if trimmed:
                batch.unfinished[list(trimmed)] = True
                batch.withdraw(batch.unfinished[batch.windows.documents])
            batch.run(self._closing)
            if not trimmed:
                return
            # The caller still holds the first batch, and would keep its older texts alive.
            batch.pages, batch.texts, batch = {}, [], batch.part(list(trimmed))
            for at, rest in enumerate(trimmed.values()):
                batch.judge(at, rest, rest.prose())
