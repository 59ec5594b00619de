"""Which of the bundle's features make up each of the paper's sets (its sections 5 and 6.2.2)."""

from collections.abc import Iterable

Names = frozenset[str]


class FeatureSets:
    def __init__(self, names: Iterable[str]) -> None:
        # The bag-of-words models have seen the labels of the files that the bundle learnt from.
        self.everything = frozenset(name for name in names if not name.startswith("wording_"))
        genres = [name.removeprefix("oov_") for name in self._starting("oov_")]

        self.perplexities = self._among(f"perplexity_{genre}" for genre in genres)
        self.posteriors = self._among(f"posterior_{genre}" for genre in genres)
        self.out_of_vocabulary = self._starting("oov_")
        self.shallow_parse = self._starting("sundance_")
        self.deep_parse = self._among(["parse_incomplete", "parse_incomplete_log"])
        word_ratios = self._among(["function_word_ratio", "pronoun_ratio", "known_word_ratio"])

        self.lexical = self.out_of_vocabulary | word_ratios
        self.syntactic = self.shallow_parse | self.deep_parse
        self.language_model = (
            self.perplexities | self.posteriors | self._among(["normalised_probability"])
        )
        self.paper = self.lexical | self.syntactic | self.language_model

        self.genre_independent = self.syntactic | self._among(
            ["normalised_probability", "perplexity_base", "oov_base", "known_word_ratio"]
        )
        self.genre_based = self.paper - self.genre_independent

    def _starting(self, prefix: str) -> Names:
        return frozenset(name for name in self.everything if name.startswith(prefix))

    def _among(self, names: Iterable[str]) -> Names:
        return self.everything.intersection(names)
