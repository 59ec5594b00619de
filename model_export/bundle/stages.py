"""The stages of a rebuild, in order. To add a model to the bundle, add its stage here."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from model_export.coherence.train import train_coherence
from model_export.content.train import train_content
from model_export.discourse.train import train_discourse
from model_export.doubt.train import train_doubt
from model_export.language.train import train_lexicon, train_ngrams
from model_export.language.word_vectors import train_vectors
from model_export.learning.trained import Trained
from model_export.notices.train import train_notices
from model_export.paper.train import train_paper
from model_export.readability.train import train_readability
from model_export.syntax.train import train_syntax
from stream_app.errors import ReadgateError
from stream_app.features.coherence import DISCOURSE_FILE
from stream_app.scoring import block_model, bundle, coherence
from stream_app.scoring.steps import doubt, notices


@dataclass(frozen=True)
class Stage:
    """`train` takes the data folder, a bundle of the stages that it `needs`, and its `options`."""

    train: Callable[..., Trained]
    needs: tuple[str, ...]
    # What it adds to a bundle, which is what reusing it takes from another.
    files: tuple[str, ...]
    metrics: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()
    options: tuple[str, ...] = ()


_INPUTS = ("features", "full_features", "quick_features", "defect_features")
_ANALYSERS = ("lexicon", "ngrams", "vectors", "syntax")

STAGES = {
    "lexicon": Stage(train_lexicon, (), (bundle.LEXICON,), fields=("normalises_form",)),
    "content": Stage(train_content, (), block_model.FILES),
    "ngrams": Stage(train_ngrams, ("lexicon",), (bundle.NGRAMS,), fields=("added_genres",)),
    "vectors": Stage(train_vectors, ("lexicon",), (bundle.VECTORS,)),
    "syntax": Stage(train_syntax, ("lexicon",), (bundle.SYNTAX,)),
    "discourse": Stage(train_discourse, ("lexicon", "syntax"), (DISCOURSE_FILE,), ("discourse",)),
    "doubt": Stage(
        train_doubt, ("lexicon", "ngrams"), (doubt.MODEL_FILE, doubt.INPUTS_FILE), ("doubt",)
    ),
    "notices": Stage(train_notices, (), (notices.WEIGHTS_FILE,), ("notices",)),
    "readability": Stage(
        train_readability,
        _ANALYSERS,
        (*bundle.REGRESSORS.values(), bundle.QUICK_REGRESSOR, bundle.REASONS, bundle.BAG_OF_WORDS),
        metrics=tuple(bundle.REGRESSORS),
        fields=("threshold", "defects", *_INPUTS),
        options=("learner", "profile"),
    ),
    "paper": Stage(
        train_paper,
        ("lexicon", "ngrams", "syntax"),
        (bundle.PAPER_REGRESSOR,),
        metrics=("paper",),
        fields=("paper_features",),
    ),
    "coherence": Stage(
        train_coherence,
        (*_ANALYSERS, "discourse"),
        (coherence.SETTINGS_FILE, coherence.REGRESSOR_FILE, coherence.TREE_FILE),
        metrics=("coherence",),
    ),
}


def with_their_needs(names: Collection[str]) -> set[str]:
    """A model is only right beside the very stages that it was trained on."""
    if unknown := set(names) - STAGES.keys():
        raise ReadgateError(f"unknown stage {min(unknown)!r}; choose from {', '.join(STAGES)}")
    return set(names).union(*(with_their_needs(STAGES[name].needs) for name in names))
