from stream_app.analysis.layout import Analysis
from stream_app.analysis.segmenter import CharacterTable
from stream_app.features.group import Matrix, Ranges

BINS: int
SLOT_BITS: int
PROBE: int
REACH: int
MOST_COPIES: int
CLUSTER: int
LENGTHS: list[int]
KIND_NAMES: list[str]
RUN_NAMES: list[str]
NAMES: list[str]

class CharacterFeatures(CharacterTable):
    names: tuple[str, ...]
    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None: ...
