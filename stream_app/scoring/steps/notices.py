"""Sets aside the texts that are only a site's notice: fluent, but with nothing to extract."""

import numpy as np

from stream_app.features.notice_words import notice_logits
from stream_app.scoring.bundle import Bundle
from stream_app.scoring.options import Options

from .step import Batch, Step

NOTICE = "notice"
WEIGHTS_FILE = "notices.npz"


class Notices(Step):
    """It runs between screening and scoring, in any language."""

    def __init__(self, bundle: Bundle) -> None:
        arrays = bundle.arrays(WEIGHTS_FILE)
        with bundle.parsing(WEIGHTS_FILE):
            self._weights, self._bias = arrays["weights"], float(arrays["bias"])
            notice_logits([], self._weights, self._bias)

    def run(self, batch: Batch) -> None:
        notices = np.flatnonzero(notice_logits(batch.scored_texts, self._weights, self._bias) > 0)
        if not len(notices):
            return
        for at in notices.tolist():
            batch.scored[at].reject(NOTICE)
        chosen = np.zeros(len(batch.verdicts), dtype=bool)
        chosen[batch.windows.documents] = True
        batch.go_on_with(chosen)


def notice_steps(bundle: Bundle, options: Options) -> list[Step]:
    is_wanted = WEIGHTS_FILE in bundle.manifest.files and not options.keep_notices
    return [Notices(bundle)] if is_wanted else []
