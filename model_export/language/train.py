"""The lexicon and the language models of a data folder."""

from pathlib import Path

from tqdm import tqdm

from model_export.data.corpora import genre_files, modelled_texts, read_texts
from model_export.learning.trained import Trained
from stream_app.analysis.ngrams.store import BASE
from stream_app.scoring.bundle import LEXICON, NGRAMS, Bundle

from .estimation import estimate
from .merging import merge
from .vocabulary import commonest_words, make_lexicon
from .word_lists import listed_words


def train_lexicon(data: Path, draft: Bundle) -> Trained:
    words = commonest_words(
        text for path in genre_files(data).values() for text in read_texts(path)
    )
    lexicon = make_lexicon(words, listed_words(data / "lexicon"))
    return Trained({LEXICON: lexicon.to_arrays()}, fields={"normalises_form": True})


def train_ngrams(data: Path, draft: Bundle) -> Trained:
    """A base model of all the corpora, and one model a genre."""
    files = genre_files(data)
    sources = {BASE: list(files.values())} | {genre: [path] for genre, path in files.items()}
    progress = tqdm(sources.items(), desc="language models", unit="model")
    models = {genre: estimate(modelled_texts(paths), draft.lexicon) for genre, paths in progress}
    return Trained({NGRAMS: merge(models).to_arrays()})
