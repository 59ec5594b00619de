"""Dotted paths into a record, blind to the case of its keys."""

from typing import Any


def folded(record: dict[str, Any]) -> dict[str, Any]:
    """The record with lower-case keys. Of "Text" and "text", the second stays."""
    if "".join(record).islower():
        return record
    changed = {key.lower(): value for key, value in record.items()}
    return changed | {key: value for key, value in record.items() if key in changed}


def value_at(node: Any, path: str) -> Any:
    """The value at a path such as `data.0.body`, or None. A key may itself hold dots."""
    if isinstance(node, list):
        step, _, rest = path.partition(".")
        if not step.isdecimal():
            return [found for item in node if (found := _in_object(item, path)) is not None] or None
        item = node[int(step)] if int(step) < len(node) else None
        return value_at(item, rest) if rest else item
    return _in_object(node, path)


def _in_object(node: Any, path: str) -> Any:
    if not isinstance(node, dict):
        return None
    if path in node:
        return node[path]
    step, _, rest = path.partition(".")
    if step not in node:
        node, path, step = folded(node), path.lower(), step.lower()
        if path in node:
            return node[path]
    return value_at(node.get(step), rest) if rest else None
