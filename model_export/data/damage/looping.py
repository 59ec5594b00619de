"""The same words again and again, as from a stuck generator or template."""

from random import Random

from .kinds import Donors
from .pieces import content_words, filled, runs, sentences, target_length


def _loop(unit: str, length: int) -> list[str]:
    return [unit] * max(4, length // max(len(unit.split()), 1))


def _whole_sentences(text: str) -> list[str]:
    every = sentences(text)
    return [sentence for sentence in every if sentence.count(" ") >= 4] or every or [text]


def looping_sentence(text: str, rng: Random, donors: Donors) -> str:
    """One sentence, or now and then two in turn, and nothing else."""
    choices = _whole_sentences(text)
    start = rng.randrange(len(choices))
    unit = " ".join(choices[start : start + rng.choice((1, 1, 1, 2))])
    length = round(target_length(text) * rng.uniform(0.7, 1.5))
    return rng.choice((" ", " ", " ", "\n", "\n\n")).join(_loop(unit, length))


def looping_tail(text: str, rng: Random, donors: Donors) -> str:
    """A sound start whose last sentence repeats for most of the text."""
    choices = _whole_sentences(text)
    start = choices[: max(1, round(len(choices) * rng.uniform(0.1, 0.4)))]
    return " ".join(start + _loop(start[-1], round(target_length(text) * rng.uniform(0.7, 1.2))))


def looping_phrase(text: str, rng: Random, donors: Donors) -> str:
    words = text.split()
    end = max(rng.randint(3, 8), round(len(words) * rng.uniform(0, 0.3)))
    start = words[:end]
    phrase = " ".join(start[-rng.randint(1, 8) :]).rstrip(".,") + rng.choice(("", "", ","))
    return " ".join(start + _loop(phrase, target_length(text) - end))


def looping_variants(text: str, rng: Random, donors: Donors) -> str:
    """One sentence repeated with one word changed each time."""
    words = rng.choice(_whole_sentences(text)).split()[:25]
    fillers = content_words(text)
    if not fillers:
        return text
    slot = rng.randrange(len(words))

    def variant() -> str:
        return " ".join([*words[:slot], rng.choice(fillers), *words[slot:]])

    return rng.choice((" ", " ", "\n")).join(filled(max(target_length(text), 100), variant))


def stuttering(text: str, rng: Random, donors: Donors) -> str:
    """Each few words said several times, as in scraped rolling captions."""
    phrases = runs(text.split(), rng, 1, rng.randint(1, 7))
    repeated = [" ".join(phrase) for phrase in phrases for _ in range(rng.randint(2, 4))]
    return rng.choice((" ", " ", "\n")).join(repeated[: max(len(repeated) // 2, 12)])
