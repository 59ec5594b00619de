"""All that the block model learns from."""

import random
from pathlib import Path

from model_export.content.example import Example
from model_export.content.real_pages import RECIPES, other_forms
from model_export.content.stories import stories
from model_export.content.whole_texts import texts


def examples_from(pages: list[Example], data: Path, seed: int = 0) -> list[Example]:
    """The pages in all their forms, and what is made up from them and from the data's texts."""
    rng = random.Random(seed)
    complete = [page for page in pages if page.set != RECIPES]
    retold = list(stories(pages, rng))
    examples = [*pages, *retold, *texts(data, complete, rng)]
    # Without its markup, a whole next article cannot be told from a later chapter.
    retold = [each for each in retold if each.kind not in ("followed", "whole")]
    for page in pages + [each for each in retold if rng.random() < 0.5]:
        examples += other_forms(page, rng)
    return [example for example in examples if example.blocks]
