"""The lexicon and the language models of a data folder."""

from pathlib import Path

from tqdm import tqdm

from model_export.data.corpora import genre_files, modelled_texts, read_texts
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.ngrams.store import BASE, NgramStore

from .estimation import estimate
from .merging import merge
from .vocabulary import commonest_words, make_lexicon
from .word_lists import listed_words


def train_lexicon(data: Path) -> Lexicon:
    words = commonest_words(
        text for path in genre_files(data).values() for text in read_texts(path)
    )
    return make_lexicon(words, listed_words(data / "lexicon"))


def train_ngrams(data: Path, lexicon: Lexicon) -> NgramStore:
    """A base model of all the corpora, and one model a genre."""
    files = genre_files(data)
    sources = {BASE: list(files.values())} | {genre: [path] for genre, path in files.items()}
    progress = tqdm(sources.items(), desc="language models", unit="model")
    return merge({genre: estimate(modelled_texts(paths), lexicon) for genre, paths in progress})
