from stream_app.analysis.layout import Analysis
from stream_app.features.group import Matrix, Ranges

SLOT_BITS: int
NEAR: int

NAMES: list[str]

class RepetitionFeatures:
    names: tuple[str, ...]
    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None: ...
