"""Trains every syntax stage into one dictionary of arrays."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from model_export.data.corpora import edited_batches
from model_export.learning.arrays import Arrays
from model_export.learning.tokens import shallow_parser
from model_export.learning.trained import Trained
from stream_app.analysis.layout import Analysis, Shape
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.syntax import chunker, clauses
from stream_app.analysis.syntax.annotator import Syntax
from stream_app.analysis.syntax.codes import CHUNK_COUNT, Chunk, Role
from stream_app.analysis.syntax.tagger import Tagger
from stream_app.analysis.syntax.usage import MARGIN
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.scoring.bundle import SYNTAX, Bundle

from .gold import with_gold
from .inflections import inflection_table
from .linear import fit_tables, quantised
from .mistakes import MistakeMaker
from .tagging import sure_tags, train_tagger
from .transitions import train_transitions
from .treebank import Tree, training_trees
from .usage import train_usage
from .word_traits import WordUse
from .word_vectors import learn_word_vectors

_GENRE_CHARACTERS = 14_000_000
# These were chosen on the development splits.
_CHUNK_COST, _CLAUSE_COST = 0.2, 0.06
# In tenths of log odds. Many of the model's flags on flawless text lie under it.
_USAGE_MARGIN = 4


def _forget_some_spacing(analysis: Analysis) -> None:
    """Text that was tokenised before it reached us has a space around every mark."""
    lengths = analysis.sentences["end"] - analysis.sentences["first"]
    chosen = np.repeat(np.arange(len(lengths)) % 6 == 0, lengths)
    analysis.tokens["shape"][chosen] &= ~np.uint16(Shape.JOINED)


def train_syntax(data: Path, draft: Bundle) -> Trained:
    """Gives the arrays that Syntax, ErrorFinder and SyntaxFeatures load."""
    lexicon, trees = draft.lexicon, training_trees(data)
    parser = _train_parser(data, trees, lexicon)
    analyse, syntax = shallow_parser(lexicon, parser), Syntax(parser, lexicon)

    # The rest is learnt from unlabelled prose, now that there is a parser to read it with.
    def parsed(characters: int = _GENRE_CHARACTERS) -> Iterator[Analysis]:
        return map(analyse, edited_batches(data, characters))

    use = WordUse(parsed(), lexicon)
    maker = MistakeMaker(lexicon, inflection_table(trees, lexicon, use.stems()))
    checks = {
        "word_traits": use.traits(),
        "tag_transitions": train_transitions(parsed(_GENRE_CHARACTERS // 4), syntax),
        MARGIN: np.array([_USAGE_MARGIN], np.uint8),
        "usage_weights": train_usage(parsed(), maker, syntax, parser, len(lexicon.words)),
    }
    return Trained({SYNTAX: parser | checks})


def _train_parser(data: Path, trees: list[Tree], lexicon: Lexicon) -> Arrays:
    """Each stage learns on what the stages before it predict."""
    tokeniser, vocabulary = Tokeniser(lexicon), len(lexicon.words)
    analysis, gold = with_gold(trees, tokeniser)
    _forget_some_spacing(analysis)
    arrays = train_tagger(analysis, gold["tag"], learn_word_vectors(data, lexicon), vocabulary)
    sample = map(tokeniser.analyse, edited_batches(data, _GENRE_CHARACTERS // 4))
    arrays["sure_tags"] = sure_tags(sample, arrays, vocabulary)
    Tagger(arrays, vocabulary).annotate(analysis)

    analysis.tokens["chunk"] = gold["chunk"]
    rows = chunker.features(analysis)
    weights = fit_tables(chunker.TABLES, rows, gold["chunk"], _CHUNK_COST, CHUNK_COUNT)
    arrays["chunk_weights"] = quantised(weights)
    chunker.Chunker(arrays).annotate(analysis)

    first, head, rows = clauses.features(analysis)
    inner = ~np.isin(first, analysis.sentences["first"])
    starts = fit_tables(clauses.TABLES, rows[inner], gold["clause"][first[inner]], _CLAUSE_COST)
    nominal = analysis.tokens["chunk"][first] == Chunk.B_NP
    labels = gold["role"][head[nominal]].clip(Role.OTHER) - Role.OTHER
    roles = fit_tables(clauses.TABLES, rows[nominal], labels, _CLAUSE_COST, 3)
    return arrays | {"clause_weights": quantised(np.hstack([starts, roles[:, 1:] - roles[:, :1]]))}
