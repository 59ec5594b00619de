from stream_app.analysis.layout import Analysis
from stream_app.analysis.syntax.arrays import Arrays
from stream_app.features.group import Matrix, Ranges

class SyntaxFeatures:
    names: tuple[str, ...]
    def __init__(self, arrays: Arrays) -> None: ...
    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None: ...
