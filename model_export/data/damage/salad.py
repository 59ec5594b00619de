"""Real words, or whole sentences, in an order that means nothing."""

from collections import defaultdict
from random import Random

from .kinds import Donors
from .pieces import (
    FUNCTION_WORDS,
    WORD,
    borrowed,
    capitalised,
    content_words,
    dressed,
    filled,
    runs,
    sentences,
    target_length,
)


def shuffled_words(text: str, rng: Random, donors: Donors) -> str:
    """Each sentence's words shuffled, taking their capitals and punctuation with them."""
    result = []
    for sentence in sentences(text):
        words = sentence.split()
        rng.shuffle(words)
        result.append(" ".join(words))
    return rng.choice((" ", " ", " ", "\n")).join(result)


def shuffled_inside(text: str, rng: Random, donors: Donors) -> str:
    """Shuffled sentences that still end in a full stop and, mostly, start with a capital."""
    style = rng.choice(("ends", "slots", "stop", "recased", "recased", "bare"))
    return " ".join(_shuffled_in_style(sentence, rng, style) for sentence in sentences(text))


def _shuffled_in_style(sentence: str, rng: Random, style: str) -> str:
    if style == "slots":
        words = WORD.findall(sentence)
        rng.shuffle(words)
        return capitalised(WORD.sub(lambda _: words.pop(), sentence))
    if style == "ends" and len(words := sentence.split()) > 4:
        return " ".join([words[0], *rng.sample(words[1:-1], len(words) - 2), words[-1]])
    body = sentence.rstrip(".!?")
    if style == "recased":
        body = body[:1].lower() + body[1:]
    words = WORD.findall(body.lower()) if style == "bare" else body.split()
    rng.shuffle(words)
    shuffled = " ".join(words) + (sentence[-1] if sentence[-1] in "!?" else ".")
    return shuffled if style == "stop" else capitalised(shuffled)


def shuffled_phrases(text: str, rng: Random, donors: Donors) -> str:
    """Runs of a few words shuffled over the whole text, as when reading order is lost."""
    phrases = runs(text.split(), rng, rng.randint(1, 2), rng.randint(2, 4))
    rng.shuffle(phrases)
    return rng.choice((" ", " ", " ", "\n")).join(" ".join(phrase) for phrase in phrases)


def shuffled_nearby(text: str, rng: Random, donors: Donors) -> str:
    """Every word moved by a few places."""
    reach = rng.uniform(4, 9)
    words = text.split()
    order = sorted(range(len(words)), key=lambda index: index + rng.uniform(0, reach))
    return " ".join(words[index] for index in order)


def random_words(text: str, rng: Random, donors: Donors) -> str:
    """Words drawn by frequency, evenly from the vocabulary, or from content words only."""
    source = " ".join(borrowed(text, rng, donors, rng.randint(2, 8)))
    pool = content_words(source) if rng.random() < 0.3 else WORD.findall(source)
    if rng.random() < 0.3:
        pool = list(dict.fromkeys(pool))
    if not pool:
        return text
    words = rng.choices(pool, k=target_length(text))
    if rng.random() < 0.6:
        words = [word.lower() for word in words]
    return dressed(words, rng) if rng.random() < 0.7 else " ".join(words)


def markov_chain(text: str, rng: Random, donors: Donors) -> str:
    """A walk over word pairs, sound from each word to the next and no further."""
    words = " ".join([text, *borrowed(text, rng, donors, rng.randint(5, 14))]).split()
    if not words:
        return text
    positions = defaultdict(list)
    for index, word in enumerate(words):
        positions[word].append(index)
    # Staying in the source for a while imitates a higher order on a larger corpus.
    jump_rate = rng.uniform(0.55, 1)
    index = 0
    result = []
    for _ in range(target_length(text)):
        result.append(words[index])
        if rng.random() < jump_rate:
            index = rng.choice(positions[words[index]])
        index = (index + 1) % len(words)
    return " ".join(result).rstrip(".,;:") + "."


def dropped_function_words(text: str, rng: Random, donors: Donors) -> str:
    """The output of a stop-word filter."""
    rate = min(rng.uniform(0.85, 1.2), 1)
    if rng.random() < 0.3:
        text = " ".join(WORD.findall(text.lower()))
    return " ".join(
        word for word in text.split() if word.lower() not in FUNCTION_WORDS or rng.random() > rate
    )


def dropped_words(text: str, rng: Random, donors: Donors) -> str:
    rate = rng.uniform(0.35, 0.55)
    return " ".join(word for word in text.split() if rng.random() > rate)


def inserted_words(text: str, rng: Random, donors: Donors) -> str:
    """Unrelated words strewn through the text, as spam does to defeat duplicate detection."""
    pool = content_words(" ".join(borrowed(text, rng, donors, 4)).lower())
    if not pool:
        return text
    rate = rng.uniform(0.35, 0.7)
    return " ".join(
        f"{rng.choice(pool)} {word}" if rng.random() < rate else word for word in text.split()
    )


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
