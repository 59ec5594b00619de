from collections.abc import Iterable

from typing_extensions import disjoint_base

@disjoint_base
class NearWords:
    def __init__(self, words: Iterable[str]) -> None: ...
    def __contains__(self, word: str, /) -> bool: ...
