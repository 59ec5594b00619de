from typing_extensions import disjoint_base

from stream_app.analysis.discourse.lsa import LsaSpace
from stream_app.analysis.layout import Analysis
from stream_app.features.group import Matrix, Ranges

@disjoint_base
class EntityGrid:
    @property
    def names(self) -> tuple[str, ...]: ...
    def __init__(self, space: LsaSpace) -> None: ...
    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None: ...
