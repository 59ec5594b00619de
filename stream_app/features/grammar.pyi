from stream_app.features.compiled import CompiledGroup

class GrammarFeatures(CompiledGroup):
    def __init__(self) -> None: ...
