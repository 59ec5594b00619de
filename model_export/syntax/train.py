"""Trains every syntax stage into one dictionary of arrays."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from model_export.learning.trained import Trained
from model_export.syntax.corpus import corpus_batches
from model_export.syntax.gold import analysed, gold_annotations
from model_export.syntax.inflections import inflection_table
from model_export.syntax.mistakes import MistakeMaker
from model_export.syntax.parsing import train_chunker, train_clause_finder
from model_export.syntax.tagging import sure_tags, train_tagger
from model_export.syntax.transitions import train_transitions
from model_export.syntax.treebank import read_split
from model_export.syntax.usage import train_usage
from model_export.syntax.word_traits import WordUse
from model_export.syntax.word_vectors import learn_word_vectors
from stream_app.analysis.layout import Analysis, Shape
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.syntax.annotator import Syntax
from stream_app.analysis.syntax.arrays import Arrays
from stream_app.analysis.syntax.chunker import Chunker
from stream_app.analysis.syntax.tagger import Tagger
from stream_app.analysis.syntax.usage import MARGIN
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.scoring.bundle import SYNTAX, Bundle

_GENRE_CHARACTERS = 14_000_000
# In tenths of log odds. A third of the model's flags on flawless text lie under it.
_USAGE_MARGIN = 4


def _forget_some_spacing(analysis: Analysis) -> None:
    """Text that was tokenised before it reached us has a space around every mark."""
    lengths = analysis.sentences["end"] - analysis.sentences["first"]
    chosen = np.repeat(np.arange(len(lengths)) % 6 == 0, lengths)
    analysis.tokens["shape"][chosen] &= ~np.uint16(Shape.JOINED)


def train_parser(data: Path, lexicon: Lexicon) -> dict[str, NDArray[Any]]:
    documents, vocabulary = read_split(data, "train"), len(lexicon.words)
    tokeniser = Tokeniser(lexicon)
    analysis, gold = analysed(documents, tokeniser), gold_annotations(documents)
    _forget_some_spacing(analysis)
    arrays = train_tagger(analysis, gold["tag"], learn_word_vectors(data, lexicon), vocabulary)
    sample = map(tokeniser.analyse, corpus_batches(data, _GENRE_CHARACTERS // 4))
    arrays["sure_tags"] = sure_tags(sample, arrays, vocabulary)
    Tagger(arrays, vocabulary).annotate(analysis)
    arrays["chunk_weights"] = train_chunker(analysis, gold)
    Chunker(arrays).annotate(analysis)
    arrays["clause_weights"] = train_clause_finder(analysis, gold)
    return arrays


def train_checks(data: Path, lexicon: Lexicon, parser: Arrays) -> dict[str, NDArray[Any]]:
    """What is learned from unlabelled prose, once there is a parser to read it with."""
    tokeniser, syntax = Tokeniser(lexicon), Syntax(parser, lexicon)

    def parsed(characters: int) -> Iterator[Analysis]:
        for analysis in map(tokeniser.analyse, corpus_batches(data, characters)):
            syntax.annotate(analysis)
            yield analysis

    use = WordUse(parsed(_GENRE_CHARACTERS), lexicon)
    maker = MistakeMaker(lexicon, inflection_table(read_split(data, "train"), lexicon, use.stems()))
    return {
        "word_traits": use.traits(),
        "tag_transitions": train_transitions(parsed(_GENRE_CHARACTERS // 4), syntax),
        MARGIN: np.array([_USAGE_MARGIN], np.uint8),
        "usage_weights": train_usage(
            parsed(_GENRE_CHARACTERS), maker, syntax, parser, len(lexicon.words)
        ),
    }


def train_syntax(data: Path, draft: Bundle) -> Trained:
    """The arrays that Syntax, ErrorFinder and SyntaxFeatures load. Seeded."""
    parser = train_parser(data, draft.lexicon)
    return Trained({SYNTAX: parser | train_checks(data, draft.lexicon, parser)})
