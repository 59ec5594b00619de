from stream_app.features.compiled import CompiledGroup

EXPECTED_PAIR: int
JOLT: int
FORESEEN: int

class FluencyFeatures(CompiledGroup): ...
