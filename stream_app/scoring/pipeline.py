"""Texts to named features, with a bundle's analysers. Training and serving both go through it."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from stream_app.analysis.layout import Analysis
from stream_app.analysis.ngrams.fused import FusedTable
from stream_app.analysis.ngrams.kenlm_engine import KenlmEngine, arpa_file
from stream_app.analysis.ngrams.store import read_genres
from stream_app.analysis.syntax.annotator import Syntax
from stream_app.analysis.syntax.error_finder import ErrorFinder
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.errors import BundleError
from stream_app.features.fluency import FluencyFeatures
from stream_app.features.grammar import GrammarFeatures
from stream_app.features.group import FeatureGroup, Matrix, Ranges
from stream_app.features.language_models import LanguageModelFeatures
from stream_app.features.lexical import LexicalFeatures
from stream_app.features.meaning import MeaningFeatures
from stream_app.features.repetition import RepetitionFeatures
from stream_app.features.runs import Runs
from stream_app.features.surface import SurfaceFeatures
from stream_app.features.syntax import SyntaxFeatures

from .bundle import NGRAMS, SYNTAX, VECTORS, Bundle
from .windows import Windows

# Each stage starts a batch with its weights out of the processor's cache, so large batches pay.
BATCH_CHARACTERS = 1 << 21


def batches(texts: Sequence[str]) -> Iterator[slice]:
    first = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text) + 100
        if size >= BATCH_CHARACTERS or end == len(texts):
            yield slice(first, end)
            first, size = end, 0


class Pipeline:
    def __init__(self, bundle: Bundle, engine: str = "fused", profile: str = "fast") -> None:
        self.bundle = bundle
        self.lexicon = lexicon = bundle.lexicon
        self.tokeniser = Tokeniser(lexicon)
        with bundle.parsing(NGRAMS), np.load(bundle.path(NGRAMS)) as arrays:
            genres, top_words = read_genres(arrays)
            if len(top_words) != len(lexicon.words):
                raise BundleError("the bundle's n-grams and its lexicon differ in vocabulary")
            if not set(bundle.manifest.added_genres) <= set(genres[1:]):
                raise BundleError("the bundle's manifest names added genres that it does not hold")
            self.ngrams = self._ngram_engine(engine, genres)
            self.groups: list[FeatureGroup] = [
                LanguageModelFeatures(genres, bundle.manifest.added_genres),
                LexicalFeatures(genres, top_words, lexicon.words),
                FluencyFeatures(),
                SurfaceFeatures(),
                RepetitionFeatures(),
            ]
        self._quick_groups = len(self.groups)
        self.quick_names = [name for group in self.groups for name in group.names]
        with bundle.parsing(SYNTAX):
            syntax = bundle.arrays(SYNTAX)
            self.parsers = Syntax(syntax, lexicon), ErrorFinder(syntax, lexicon)
            self.groups += SyntaxFeatures(syntax), GrammarFeatures()
        with bundle.parsing(VECTORS):
            self.groups.append(MeaningFeatures(bundle.arrays(VECTORS)["vectors"]))
        if profile == "full":
            from stream_app.features.deep_parse import DeepParseFeatures

            self.groups.append(DeepParseFeatures())
        self.names = [name for group in self.groups for name in group.names]
        widths = accumulate((len(group.names) for group in self.groups), initial=0)
        self._columns = [slice(*bounds) for bounds in pairwise(widths)]

    def _ngram_engine(self, engine: str, genres: Sequence[str]) -> FusedTable | KenlmEngine:
        path, checksum = self.bundle.path(NGRAMS), self.bundle.checksum(NGRAMS)
        if engine == "fused":
            return FusedTable.cached(path, checksum)
        words = self.lexicon.words
        return KenlmEngine((arpa_file(path, checksum, words, genre) for genre in genres), words)

    def analyse(self, texts: Sequence[str]) -> Analysis:
        analysis = self.skim(texts)
        self.parse(analysis)
        return analysis

    def skim(self, texts: Sequence[str]) -> Analysis:
        """Tokens and n-gram costs: all that the quick features read."""
        analysis = self.tokeniser.analyse(texts)
        self.ngrams.annotate(analysis)
        return analysis

    def parse(self, analysis: Analysis, ranges: Ranges | None = None) -> None:
        """Add syntax and errors to these ranges, which must not overlap, or to all sentences."""
        if ranges is not None:
            # The parsers work a sentence at a time, and write into the tokens that both share.
            sentences = analysis.sentences.take(Runs(ranges).sentences)
            analysis = Analysis(analysis.texts, analysis.tokens, sentences, analysis.documents[:0])
        for parser in self.parsers:
            parser.annotate(analysis)

    def quick_features(self, analysis: Analysis, ranges: Ranges) -> Matrix:
        """The first columns of `features`."""
        matrix = np.empty((len(ranges), len(self.quick_names)), dtype=np.float32)
        return self._fill(slice(self._quick_groups), analysis, ranges, matrix)

    def features(self, analysis: Analysis, ranges: Ranges, quick: Matrix | None = None) -> Matrix:
        """`quick` spares the work on the ranges' quick features, if those are known."""
        matrix = np.empty((len(ranges), len(self.names)), dtype=np.float32)
        if quick is None:
            return self._fill(slice(None), analysis, ranges, matrix)
        matrix[:, : len(self.quick_names)] = quick
        return self._fill(slice(self._quick_groups, None), analysis, ranges, matrix)

    def _fill(self, groups: slice, analysis: Analysis, ranges: Ranges, matrix: Matrix) -> Matrix:
        if len(ranges):
            for group, columns in zip(self.groups[groups], self._columns[groups], strict=True):
                group.fill(analysis, ranges, matrix[:, columns])
        return matrix

    def describe(self, texts: Sequence[str]) -> Matrix:
        """One row a text, the mean over its windows; zeros for a text without a token."""
        rows = np.zeros((len(texts), len(self.names)), dtype=np.float32)
        for batch in batches(texts):
            analysis = self.analyse(texts[batch])
            cut = Windows(analysis)
            rows[batch][cut.documents] = cut.mean(self.features(analysis, cut.ranges))
        return rows
