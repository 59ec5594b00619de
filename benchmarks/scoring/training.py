"""What readgate learns from: fastText must get the same, and neither may be timed on it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from model_export.data.folder import MIXED, free_ids, mixed_file
from model_export.data.json_lines import read_json_lines

Rows = list[dict[str, Any]]

# Some pages are in two files under different ids, and cut to different lengths.
_OPENING = 200


def unseen(texts: Sequence[str], data: Path) -> list[str]:
    """The texts that open like no document that any model may have learnt from."""
    trained = free_ids(data) | {row["group"] for row in read_json_lines(mixed_file(data))}
    seen = {
        row["text"][:_OPENING]
        for path in (*data.glob("crawl/*.jsonl.zst"), *data.glob("web/*.jsonl.zst"))
        if ".evalonly." not in path.name
        for row in read_json_lines(path)
        if path.parent.name == "web" or row["id"] in trained
    }
    return [text for text in texts if text[:_OPENING] not in seen]


def recipe_rows(data: Path) -> Rows:
    """Every example of the shipped recipe, with its weight and fold. The mixed set is measured."""
    from model_export.readability.recipe import shipped_recipe

    recipe = shipped_recipe(data)
    return [
        {
            "text": example.text,
            "label": example.score,
            "weight": example.weight,
            "fold": recipe.fold_of_group.get(example.group),
            "measured": example.kind == MIXED,
        }
        for example in recipe.training
    ]


def stand_in_rows(texts: Sequence[str]) -> Rows:
    """For a run without labels: fastText's speed does not depend on what its labels mean."""
    return [
        {"text": text, "label": place % 5 + 1, "weight": 0, "measured": False}
        for place, text in enumerate(texts)
    ]
