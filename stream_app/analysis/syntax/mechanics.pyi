from enum import IntEnum

from typing_extensions import disjoint_base

from stream_app.analysis.arrays import Arrays
from stream_app.analysis.layout import Analysis
from stream_app.analysis.lexicon import Lexicon

class Trait(IntEnum):
    TAKES_A = 1
    TAKES_AN = 2
    MISSPELT = 4
    MAY_REPEAT = 8
    NEEDS_CAPITAL = 16
    OFTEN_MEANT = 32

@disjoint_base
class Mechanics:
    def __init__(self, arrays: Arrays, lexicon: Lexicon) -> None: ...
    def annotate(self, analysis: Analysis) -> None: ...
