from stream_app.features.compiled import CompiledGroup

SLOT_BITS: int
PRIOR: int

class SpliceFeatures(CompiledGroup): ...
