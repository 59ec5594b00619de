from stream_app.analysis.layout import Analysis
from stream_app.features.group import Matrix, Ranges

EXPECTED_PAIR: int
JOLT: int
FORESEEN: int

NAMES: list[str]

class FluencyFeatures:
    names: tuple[str, ...]
    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None: ...
