from typing import TypeVar, final

_Entry = TypeVar("_Entry", bound=tuple[int, int, int, int, str, int | None])

PARAGRAPH_BREAK: str

@final
class Container:
    parent: Container | None
    is_item: bool
    list: int
    number: int

@final
class Block:
    kind: str
    text: str
    source_start: int
    source_end: int
    gap: str
    level: int
    group: int
    container: Container | None
    is_pull_quote: bool
    cut: str | None
    def __init__(
        self,
        kind: str,
        text: str,
        source_start: int,
        source_end: int,
        gap: str = ...,
        cut: str | None = None,
    ) -> None: ...
    def with_cut(self, reason: str | None) -> Block: ...

@final
class Text:
    text: str
    blocks: list[Block]
    starts: list[int]
    ends: list[int]
    def __init__(
        self, text: str, blocks: list[Block], starts: list[int], ends: list[int]
    ) -> None: ...
    @staticmethod
    def whole(source: str, blocks: list[Block]) -> Text: ...
    @staticmethod
    def join(blocks: list[Block], left_out: set[Block] | None = None) -> Text: ...
    def entries(self, kind: type[_Entry]) -> list[_Entry]: ...

def has_structure(blocks: list[Block]) -> bool: ...
def length_of(text: str) -> int: ...
def size_of(blocks: list[Block]) -> int: ...
