"""A writer's own mistakes: typos, and the errors of a learner of English."""

import re
from random import Random

from .kinds import graded
from .pieces import change_words, in_case_of, sentences, substitutes

# Agreement, articles, verb forms, prepositions and homophones; "-" leaves the word out.
_MISTAKES = substitutes(
    """is are - be, are is - be, was were is, were was are, has have, have has -, had have,
    does do, do does, did do, been be -, be - is, will - would, would will, can could,
    a - the an, an a -, the - - a, this these, these this, those that, that what -,
    in on at -, on in at, at in on, to - for too, for to of, of - for from, with by whit,
    from of, by with, their there they, there their, they their them, your you're you,
    its it's, it's its, it - is, than then, then than, too to, who which, which who wich,
    went goed go, made maked make, said say, took taked, thought thinked, people peoples,
    children childs, information informations, many much, much many, more most,
    because becuase cause, don't dont doesn't, doesn't don't, not no, i i me, you u yo,
    we us, he him, she he, other others, know no now, want wants, think thing"""
)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|s|ly)$")
_BY_EAR = (("ie", "ei"), ("ph", "f"), ("tion", "cion"), ("ou", "o"), ("ea", "e"), ("ce", "se"))


def _misspelt(word: str, rng: Random) -> str:
    if len(word) < 4:
        return word
    right, wrong = rng.choice(_BY_EAR)
    if right in word:
        return word.replace(right, wrong, 1)
    index = rng.randrange(1, len(word) - 1)
    head, letter, tail = word[:index], word[index], word[index + 1 :]
    return rng.choice(
        (
            head + tail,
            head + letter * 2 + tail,
            head + tail[0] + letter + tail[1:],
            head + rng.choice("aeiou" if letter in "aeiou" else "cdlnrst") + tail,
        )
    )


def _with_typos(text: str, rng: Random, rate: float) -> str:
    return change_words(text, rng, rate, lambda word: _misspelt(word, rng))


def _as_learner(text: str, rng: Random, strength: float) -> str:
    # Writers differ in what they get wrong.
    grammar, spelling, stops, order = (strength * rng.uniform(0.5, 1.5) for _ in range(4))

    def mistaken(word: str) -> str:
        if rng.random() < grammar:
            if others := _MISTAKES.get(word.lower()):
                return in_case_of(word, rng.choice(others).strip("-"))
            if word.islower() and _ENDING.search(word):
                return _ENDING.sub("", word)
        if rng.random() < spelling / 2:
            return _misspelt(word, rng)
        return word.capitalize() if rng.random() < stops / 20 else word

    result = []
    for sentence in sentences(text):
        words = change_words(sentence, rng, 1, mistaken).split()
        for index in range(1, len(words) - 2):
            if rng.random() < order / 10:
                words[index], words[index + 1] = words[index + 1], words[index]
        written = " ".join(words)
        if rng.random() < stops * 1.5:
            written = written.replace(",", "").rstrip(".") + rng.choice(("", "", ",", " ,"))
        if rng.random() < stops * 1.5:
            written = written[:1].lower() + written[1:]
        result.append(written)
    return " ".join(result)


few_typos = graded(_with_typos, 0.02, 0.06)
constant_typos = graded(_with_typos, 0.6, 1)
few_learner_errors = graded(_as_learner, 0.03, 0.08)
many_learner_errors = graded(_as_learner, 0.16, 0.28)
constant_learner_errors = graded(_as_learner, 0.5, 0.75)
