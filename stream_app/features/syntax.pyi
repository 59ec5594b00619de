from typing_extensions import disjoint_base

from stream_app.analysis.layout import Analysis
from stream_app.analysis.syntax.arrays import Arrays
from stream_app.features.group import Matrix, Ranges

@disjoint_base
class SyntaxFeatures:
    names: tuple[str, ...]
    def __init__(self, arrays: Arrays) -> None: ...
    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None: ...
