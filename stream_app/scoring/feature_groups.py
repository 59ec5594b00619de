"""Every group of features that exists. A bundle picks from them by name."""

from collections.abc import Callable
from typing import NamedTuple

from stream_app.features.bag_of_words import BagOfWordsFeatures
from stream_app.features.characters import CharacterFeatures
from stream_app.features.fluency import FluencyFeatures
from stream_app.features.grammar import GrammarFeatures
from stream_app.features.group import FeatureGroup
from stream_app.features.language_models import LanguageModelFeatures
from stream_app.features.lexical import LexicalFeatures
from stream_app.features.meaning import MeaningFeatures
from stream_app.features.repetition import RepetitionFeatures
from stream_app.features.splices import SpliceFeatures
from stream_app.features.surface import SurfaceFeatures
from stream_app.features.syntax import SyntaxFeatures

from .bundle import BAG_OF_WORDS, CHARACTERS, NGRAMS, SYNTAX, VECTORS, Bundle


class Listing(NamedTuple):
    needs: str  # a bundle without this file goes without the group
    make: Callable[[Bundle], FeatureGroup]


def _deep_parse(_: Bundle) -> FeatureGroup:
    from stream_app.features.deep_parse import DeepParseFeatures

    return DeepParseFeatures()


# Computed from tokens and their n-gram costs: for every window, if the quick regressor reads them.
QUICK = [
    Listing(
        NGRAMS, lambda bundle: LanguageModelFeatures(bundle.genres, bundle.manifest.added_genres)
    ),
    Listing(
        NGRAMS, lambda bundle: LexicalFeatures(bundle.genres, bundle.top_words, bundle.lexicon)
    ),
    Listing(NGRAMS, lambda _: FluencyFeatures()),
    Listing(NGRAMS, lambda _: SurfaceFeatures()),
    Listing(NGRAMS, lambda _: RepetitionFeatures()),
    Listing(NGRAMS, lambda _: SpliceFeatures()),
    Listing(BAG_OF_WORDS, lambda bundle: BagOfWordsFeatures(bundle.arrays(BAG_OF_WORDS))),
    Listing(CHARACTERS, lambda bundle: CharacterFeatures(bundle.arrays(CHARACTERS)["table"])),
]
# Computed after parsing, for the windows that the quick regressor does not settle.
THOROUGH = [
    Listing(SYNTAX, lambda bundle: SyntaxFeatures(bundle.arrays(SYNTAX, "tag_transitions"))),
    Listing(SYNTAX, lambda _: GrammarFeatures()),
    Listing(VECTORS, lambda bundle: MeaningFeatures(bundle.arrays(VECTORS)["vectors"])),
]
# Only in the full profile.
DEEP = [Listing(SYNTAX, _deep_parse)]


def make_groups(listings: list[Listing], bundle: Bundle) -> list[FeatureGroup]:
    groups = []
    for needs, make in listings:
        if needs in bundle.manifest.files:
            with bundle.parsing(needs):
                groups.append(make(bundle))
    return groups
