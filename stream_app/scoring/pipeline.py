"""Texts to named features, with a bundle's analysers. Training and serving both go through it."""

from collections.abc import Collection, Container, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from stream_app.analysis.layout import Analysis
from stream_app.analysis.ngrams.fused import FusedTable
from stream_app.analysis.ngrams.kenlm_engine import KenlmEngine, arpa_file
from stream_app.analysis.normalisation import NormalisingTokeniser
from stream_app.analysis.segmenter import Segmenter
from stream_app.analysis.syntax.annotator import ErrorFinder, Syntax
from stream_app.analysis.tokeniser import Tokeniser
from stream_app.features.group import Matrix, Ranges
from stream_app.features.screening import screen
from stream_app.features.selection import Selection
from stream_app.features.windows import unparsed

from .bundle import CHARACTERS, LEXICON, NGRAMS, SYNTAX, Bundle
from .feature_groups import DEEP, QUICK, THOROUGH, make_groups
from .windows import Windows

# Each stage starts a batch with its weights out of the processor's cache, so large batches pay.
BATCH_CHARACTERS = 1 << 21
_CHARACTERS_A_TEXT = 100  # what an empty one counts for
# Most of a page is markup, which is never analysed, so its characters count for a fraction.
_HTML_A_CHARACTER = 4


def batches(texts: Sequence[str], pages: Container[int] = ()) -> Iterator[slice]:
    """The texts at `pages` are HTML. A huge text goes alone, so that none adds to its memory."""
    first = size = 0
    for at, text in enumerate(texts):
        if size and max(size, len(text)) >= BATCH_CHARACTERS:
            yield slice(first, at)
            first, size = at, 0
        is_light = at in pages and len(text) < BATCH_CHARACTERS
        size += len(text) // (_HTML_A_CHARACTER if is_light else 1) + _CHARACTERS_A_TEXT
    if size:
        yield slice(first, len(texts))


class Pipeline:
    """Computes the `wanted` features, or else all that the bundle's files allow, for training."""

    def __init__(
        self,
        bundle: Bundle,
        engine: str = "fused",
        profile: str = "fast",
        wanted: Collection[str] | None = None,
    ) -> None:
        self.bundle = bundle
        self.lexicon = lexicon = bundle.lexicon
        self.language = lexicon.language
        self._load_analysers(engine)
        self.parsers: list[Syntax | ErrorFinder] = []
        if SYNTAX in bundle.manifest.files:
            with bundle.parsing(SYNTAX):
                syntax = bundle.arrays(SYNTAX)
                self.parsers += Syntax(syntax, lexicon), ErrorFinder(syntax, lexicon)
        thorough = THOROUGH + DEEP if profile == "full" else THOROUGH
        early, late = make_groups(QUICK, bundle), make_groups(thorough, bundle)
        if first := {*bundle.manifest.quick_features}.intersection(wanted or ()):
            # What the quick regressor does not read can wait for the unsettled windows.
            late = [group for group in early if first.isdisjoint(group.names)] + late
            early = [group for group in early if not first.isdisjoint(group.names)]
        self._quick, self._thorough = Selection(early, wanted), Selection(late, wanted)
        self.groups = self._quick.groups + self._thorough.groups
        self.quick_names = self._quick.names
        self.names = self._quick.names + self._thorough.names

    def _load_analysers(self, engine: str) -> None:
        bundle, lexicon = self.bundle, self.lexicon
        with bundle.parsing(LEXICON):
            normalises = bundle.manifest.normalises_form
            self.tokeniser = NormalisingTokeniser(lexicon) if normalises else Tokeniser(lexicon)
            self.screen(self.tokeniser.analyse([]))  # so that wrong rules fail at loading
        with bundle.parsing(NGRAMS):
            self.ngrams = self._ngram_engine(engine, bundle.genres)

    def _ngram_engine(self, engine: str, genres: Sequence[str]) -> FusedTable | KenlmEngine:
        path, checksum = self.bundle.path(NGRAMS), self.bundle.checksum(NGRAMS)
        if engine == "fused":
            return FusedTable.cached(path, checksum)
        words = self.lexicon.words
        return KenlmEngine((arpa_file(path, checksum, words, genre) for genre in genres), words)

    def analyse(self, texts: Sequence[str]) -> Analysis:
        analysis = self.skim(texts)
        self.parse(analysis, analysis.documents)
        return analysis

    def skim(self, texts: Sequence[str], *limits: int) -> Analysis:
        """Tokens and n-gram costs: all that the quick features read."""
        analysis = self.tokeniser.analyse(texts, *limits)
        self.ngrams.annotate(analysis)
        return analysis

    def screen(self, analysis: Analysis) -> NDArray[np.uint8]:
        """Says why each document gets no score in this language, or 0 if it gets one."""
        return screen(analysis, self.language)

    def parse(self, analysis: Analysis, ranges: Ranges) -> None:
        """Adds syntax and errors where these ranges lack them. The ranges must not overlap."""
        if len(sentences := unparsed(analysis, ranges)):
            # The parsers work a sentence at a time, and write into the tokens that a part shares.
            part = Analysis(analysis.texts, analysis.tokens, sentences, analysis.documents[:0])
            for parser in self.parsers:
                parser.annotate(part)

    def quick_features(self, analysis: Analysis, ranges: Ranges) -> Matrix:
        """The first columns of `features`."""
        matrix = np.empty((len(ranges), len(self.quick_names)), dtype=np.float32)
        self._quick.fill(analysis, ranges, matrix)
        return matrix

    def features(self, analysis: Analysis, ranges: Ranges, quick: Matrix | None = None) -> Matrix:
        """`quick` spares the work on the ranges' quick features, if those are known."""
        matrix = np.empty((len(ranges), len(self.names)), dtype=np.float32)
        width = len(self.quick_names)
        if quick is None:
            self._quick.fill(analysis, ranges, matrix[:, :width])
        else:
            matrix[:, :width] = quick
        self._thorough.fill(analysis, ranges, matrix[:, width:])
        return matrix

    def describe(self, texts: Sequence[str]) -> Matrix:
        """A text's row is the mean over its windows, or zeros if it has no token."""
        rows = np.zeros((len(texts), len(self.names)), dtype=np.float32)
        for batch in batches(texts):
            analysis = self.analyse(texts[batch])
            cut = Windows(analysis)
            rows[batch][cut.documents] = cut.mean(self.features(analysis, cut.ranges))
        return rows


class GenericPipeline(Pipeline):
    """The generic judge has a table of characters in place of words and n-grams."""

    def _load_analysers(self, engine: str) -> None:
        with self.bundle.parsing(CHARACTERS):
            self._segmenter = Segmenter(self.bundle.arrays(CHARACTERS)["table"])

    def skim(self, texts: Sequence[str], *limits: int) -> Analysis:
        return self._segmenter.analyse(texts, *limits)
