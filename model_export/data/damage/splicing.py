"""Sound pieces of different documents joined into one."""

from random import Random

from model_export.data.damage.kinds import Donors
from model_export.data.damage.pieces import borrowed, filled, sentences, target_length


def spliced_sentences(text: str, rng: Random, donors: Donors) -> str:
    def sentence() -> str:
        return rng.choice(sentences(borrowed(text, rng, donors, 1)[0]) or [""])

    return " ".join(filled(max(target_length(text), 60), sentence))


def spliced_fragments(text: str, rng: Random, donors: Donors) -> str:
    """Scraped snippets that break off in mid-sentence."""
    longest = rng.randint(5, 10)

    def fragment() -> str:
        words = borrowed(text, rng, donors, 1)[0].split()
        start = rng.randint(0, max(0, len(words) - longest))
        return " ".join(words[start : start + rng.randint(3, longest)])

    return rng.choice((" ", " ", " ", " ... ", ", ")).join(filled(target_length(text), fragment))
