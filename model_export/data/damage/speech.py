"""Raw transcripts: no punctuation, hesitations, restarts and misheard words."""

from random import Random

from .kinds import Donors
from .pieces import WORD, borrowed, listed

_FILLERS = listed("uh, um, uh, um, you know, like, i mean, so, er, yeah, kind of, well, and", ",")


def unpunctuated(text: str, rng: Random, donors: Donors) -> str:
    return _transcribed(text, rng, donors, rng.uniform(0, 0.04), 0)


def misheard_speech(text: str, rng: Random, donors: Donors) -> str:
    return _transcribed(text, rng, donors, rng.uniform(0.03, 0.2), rng.uniform(0.22, 0.4))


def _transcribed(
    text: str, rng: Random, donors: Donors, hesitation_rate: float, error_rate: float
) -> str:
    spoken = WORD.findall(text.lower())
    heard = WORD.findall(" ".join(borrowed(text, rng, donors, 2)).lower()) or spoken
    result: list[str] = []
    for word in spoken:
        if rng.random() < hesitation_rate:
            restart = result[-rng.randint(1, 3) :]
            result += restart if rng.random() < 0.35 else [rng.choice(_FILLERS)]
        if rng.random() < error_rate:
            result += rng.choices(heard, k=rng.choice((0, 1, 1, 2)))
        else:
            result.append(word)
    transcript = " ".join(result)
    return transcript.upper() if rng.random() < 0.08 else transcript
