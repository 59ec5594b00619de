"""Learns which pronoun stands for each noun and name from running text, which needs no labels.

In "the pilot lost her way", a possessive after a subject and its verb mostly means that subject.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from model_export.data.prose import corpus_passages
from model_export.learning.arrays import Arrays, Integers
from model_export.learning.tokens import shallow_parser
from model_export.learning.trained import Trained
from stream_app.analysis.discourse.entities import STEPS_PER_NAT, Kind
from stream_app.analysis.discourse.lsa import WORD_IDS
from stream_app.analysis.layout import Analysis
from stream_app.analysis.syntax.codes import Role, Tag
from stream_app.features.coherence import ENTITIES_FILE
from stream_app.scoring.bundle import SYNTAX, Bundle
from stream_app.scoring.pipeline import batches

from .lsa import PRONOUNS

# Characters a passage, and passages a genre.
PASSAGES = 1200, 40_000
# Tokens from the subject to its possessive.
FURTHEST = 8
# What a word is taken to be before it is seen, as counts of he, she, it and they.
NOUN_PRIOR, NAME_PRIOR = (0.1, 0.05, 1.7, 0.15), (0.7, 0.5, 0.7, 0.1)


def train_entities(data: Path, draft: Bundle) -> Trained:
    analyse = shallow_parser(draft.lexicon, draft.arrays(SYNTAX))
    texts = corpus_passages(data, *PASSAGES)
    analyses = (analyse(texts[batch]) for batch in batches(texts))
    return Trained({ENTITIES_FILE: train_agreement(analyses, draft.lexicon.ids)})


def train_agreement(analyses: Iterable[Analysis], ids: Mapping[str, int]) -> Arrays:
    pronouns = np.full(WORD_IDS, Kind.SPEAKER, np.uint8)
    for base in "he", "she", "it", "they":
        forms = [base, *PRONOUNS[base].split()]
        pronouns[[ids[form] for form in forms if form in ids]] = Kind[base.upper()]
    counts, name_lead = np.zeros((WORD_IDS, Kind.SPEAKER)), np.zeros(WORD_IDS)
    for analysis in analyses:
        words, tags = analysis.tokens["word"], analysis.tokens["tag"]
        name_lead += np.bincount(words[tags == Tag.NNP], minlength=WORD_IDS)
        name_lead -= np.bincount(words[tags == Tag.NN], minlength=WORD_IDS)
        subjects, possessives = _owners(analysis)
        kinds = pronouns[words[possessives]]
        third = kinds < Kind.SPEAKER
        np.add.at(counts, (words[subjects[third]], kinds[third]), 1)
    counts += np.where(name_lead[:, None] > 0, NAME_PRIOR, NOUN_PRIOR)
    steps = STEPS_PER_NAT * np.log(counts / counts.sum(axis=1, keepdims=True))
    return {"pronouns": pronouns, "agreement": np.rint(steps.clip(-128)).astype(np.int8)}


def _owners(analysis: Analysis) -> tuple[Integers, Integers]:
    """Singular subjects, a name by its first word, and the possessives that follow each."""
    tags, positions = analysis.tokens["tag"], np.arange(len(analysis.tokens))
    possessives = np.flatnonzero(tags == Tag.PRP_POSSESSIVE)
    is_subject = analysis.tokens["role"] == Role.SUBJECT
    subjects = np.maximum.accumulate(positions * is_subject)[possessives]
    opening = np.zeros_like(positions)
    opening[analysis.sentences["first"]] = analysis.sentences["first"]
    opening = np.maximum.accumulate(opening)
    kept = (
        is_subject[subjects]
        & np.isin(tags[subjects], (Tag.NN, Tag.NNP))
        & (subjects >= np.maximum(opening[possessives], possessives - FURTHEST))
    )
    goes_on = (tags == Tag.NNP) & (np.roll(tags, 1) == Tag.NNP) & (opening < positions)
    return np.maximum.accumulate(positions * ~goes_on)[subjects[kept]], possessives[kept]
