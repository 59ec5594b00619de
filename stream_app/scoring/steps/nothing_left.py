"""Closes the verdicts of documents that hold nothing for an extractor."""

import numpy as np

from .step import Batch, Step

_BOILERPLATE = "boilerplate"


class NothingLeft(Step):
    """A document that was emptied kept its text until now, so that other steps could say why."""

    def run(self, batch: Batch) -> None:
        for place in batch.emptied:
            verdict = batch.verdicts[place]
            if verdict.route == "dead_letter":
                continue
            verdict.text, verdict.score, verdict.rating = "", None, None
            if not verdict.reasons:
                verdict.reject(_BOILERPLATE)
            if verdict.kept_blocks is not None:
                verdict.kept_blocks = []
        if batch.emptied and batch.scored:
            batch.withdraw(np.isin(batch.windows.documents, list(batch.emptied)))
