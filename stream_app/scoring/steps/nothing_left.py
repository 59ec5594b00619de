"""Closes the verdicts of documents that hold nothing for an extractor."""

import numpy as np

from stream_app.pages.choosing import BOILERPLATE

from .step import Batch, Step

# The reason of so small a share of the words, left over from a menu, is not that of the document.
_SMALL_SHARE = 0.2


class NothingLeft(Step):
    """A document that was emptied kept its text until now, so that other steps could say why."""

    def run(self, batch: Batch) -> None:
        emptied = batch.emptied
        for at in emptied:
            verdict = batch.verdicts[at]
            verdict.score = verdict.rating = None
            if not verdict.reasons:
                verdict.reject(BOILERPLATE)
            elif verdict.reasons == ["layout"] and batch.pages[at][0].kept_share < _SMALL_SHARE:
                verdict.reasons.insert(0, BOILERPLATE)
        if emptied and batch.scored:
            batch.withdraw(np.isin(batch.windows.documents, emptied))
