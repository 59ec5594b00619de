from typing_extensions import disjoint_base

from stream_app.analysis.arrays import Arrays
from stream_app.features.compiled import CompiledGroup

@disjoint_base
class SyntaxFeatures(CompiledGroup):
    def __init__(self, arrays: Arrays) -> None: ...
