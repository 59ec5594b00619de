"""Measures the linking of pronouns against the coreference that people marked in GUM."""

import re
from collections.abc import Sequence

import numpy as np

from model_export.syntax.treebank import TreebankDocument, forms
from stream_app.analysis.discourse.entities import NEW, EntityLinker, Kind
from stream_app.analysis.discourse.lsa import LsaSpace
from stream_app.features.coherence import DISCOURSE_FILE, ENTITIES_FILE
from stream_app.scoring.pipeline import Pipeline
from stream_app.scoring.windows import Windows

_FIELD = re.compile(r"(?:^|\|)Entity=([^|]*)")
# "(7-person-..." opens a mention of entity 7, and any ")" closes the innermost one.
_BRACKET = re.compile(r"\((\d+)|\)")


def marked_entities(documents: Sequence[TreebankDocument]) -> list[int]:
    """For each word, the entity of the innermost mention around it, or -1."""
    found = []
    for tree in (tree for document in documents for tree in document.sentences):
        unclosed = [-1]
        for word in tree:
            entity = unclosed[-1]
            for opened in _BRACKET.findall("".join(_FIELD.findall(word.misc))):
                if opened:
                    unclosed.append(entity := int(opened))
                elif len(unclosed) > 1:
                    unclosed.pop()
            found.append(entity)
    return found


def measure_pronouns(documents: Sequence[TreebankDocument], pipeline: Pipeline) -> dict[str, float]:
    """A link is right if the pronoun and the entity's last mention before it are marked alike."""
    analysis, bundle = pipeline.tokeniser.analyse_tokenised(forms(documents)), pipeline.bundle
    pipeline.parsers[0].annotate(analysis)
    linker = EntityLinker(bundle.arrays(ENTITIES_FILE), LsaSpace(bundle.arrays(DISCOURSE_FILE)))
    mentions, _ = linker.link(analysis, Windows(analysis).ranges)
    marked = np.array(marked_entities(documents))[mentions["token"]]
    order = np.argsort(mentions["entity"], kind="stable")
    previous = np.empty_like(order)
    previous[order] = np.roll(order, 1)
    pronouns = mentions["kind"] < Kind.SPEAKER
    linked = np.flatnonzero(pronouns & (mentions["gap"] != NEW))

    def right(antecedents: np.ndarray) -> float:
        return float(((marked[antecedents] == marked[linked]) & (marked[linked] >= 0)).mean())

    return {
        "Pronouns": int(pronouns.sum()),
        "Linked": len(linked) / int(pronouns.sum()),
        "Links that are right": right(previous[linked]),
        "Right with the nearest mention": right(linked - 1),
    }
