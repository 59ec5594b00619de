"""What a bundle's manifest records of each readability regressor."""

from typing import Any

import numpy as np

from model_export.data.labelled import BAD, GOOD
from stream_app.scoring.manifest import Manifest

from .arrays import Floats
from .metrics import correlation, share


def agreement(scores: Floats, labels: Floats, groups: Any) -> dict[str, Any]:
    """A text without a score counts as rejected, and is left out of the correlation."""
    scored, passed = ~np.isnan(scores), scores >= Manifest.threshold
    figures = {
        "pearson": correlation(scores[scored], labels[scored], groups[scored]),
        "kept": share(passed[labels >= GOOD], groups[labels >= GOOD]),
        "caught": share(~passed[labels <= BAD], groups[labels <= BAD]),
    }
    return {
        "texts": len(scores),
        **{name: figure.value for name, figure in figures.items()},
        "intervals": {name: figure.interval for name, figure in figures.items()},
    }
