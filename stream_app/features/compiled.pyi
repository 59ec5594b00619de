from collections.abc import Iterable

from typing_extensions import disjoint_base

from stream_app.analysis.layout import Analysis
from stream_app.features.group import Matrix, Ranges

@disjoint_base
class CompiledGroup:
    @property
    def names(self) -> tuple[str, ...]: ...
    def __init__(self, labels: Iterable[object] = ()) -> None: ...
    def fill(self, analysis: Analysis, ranges: Ranges, out: Matrix) -> None: ...
