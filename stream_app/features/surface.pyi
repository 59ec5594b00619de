from stream_app.analysis.layout import Analysis
from stream_app.features.group import Matrix, Ranges

LONG_WORD: int
AMPLE_WORDS: int

NAMES: list[str]

class SurfaceFeatures:
    names: tuple[str, ...]
    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None: ...
