from typing import Any

def json_form(
    verdict: object, layout: tuple[tuple[str, bool, tuple[str, ...]], ...]
) -> dict[str, Any]: ...
