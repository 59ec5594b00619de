"""Prose dressed as the genres that look like junk to a model and are clear to their readers."""

import re
from random import Random

from .kinds import Donors
from .pieces import capitalised, change_words, content_words, in_case_of, listed, runs, sentences

_ATOMS = listed(r"x y n k t f A B S X 0 1 2 \alpha \beta \lambda \epsilon \pi \omega \infty \phi")
_TERMS = listed(
    r"""@_@ @_{@} @^@ @^{@} @(@) @(@,@) \frac{@}{@} \sqrt{@} \mathbb{R}^@ \mathbf{@} \hat{@} |@|
    \sum_{i=1}^{@}@ \int_@^@@\,dx \{@\} [@,@] \lim_{@\to@}@ \log(@) \mathcal{O}(@) @+@ @-@ @/@"""
)
_RELATIONS = ("=", "=", " = ", "<", ">", r"\le ", r" \geq ", r"\in ", r"\to ", r" \cdot ", " + ")
_PHRASE_END = re.compile(
    r"\b\w{3,}(?=[,.]| (?:is|are|was|has|be|and|or|of|in|on|at|by|as|for|with|to|that|the|a)\b)"
)
_STATEMENTS = tuple(
    listed(language, "@")
    for language in (
        """import {a} @ {a} = {b}.{c}("{a}.txt") @ for {a} in {b}: @ def {a}({b}, {c}=None):
        @ print({a}[{n}]) @ return {a} + {n} @ if {a} is not None: @ >>> {a}.{b}({n}) @ # {a}""",
        """const {a} = await {b}({c}); @ function {a}({b}) {{ @ }} @ return {a}.{b}; @ }});
        @ {a}.{b}(({c}) => {{ @ int {a} = {n}; @ if ({a} == {n}) {{ @ let {a} = [{n}, {n}];""",
        """$ git {a} --{b} {c} @ sudo apt install {a} @ cd ~/{a}/{b} @ ls -l | grep {a}
        @ {a} -f {b}.yaml @ export {a}={n} @ docker run -p {n}:80 {a} @ {a}: {b}""",
        """SELECT {a}, COUNT({b}) @ FROM {a} AS t @ WHERE {a}.{b} > {n} @ GROUP BY {a};
        @ JOIN {a} ON {a}.id = {b}.{c}_id @ UPDATE {a} SET {b} = '{c}';""",
        """.{a} {{ @ margin: {n}px; @ }} @ <div class="{a}"> @ </div> @ <a href="/{a}">{b}</a>""",
    )
)
_POST_HEADS = listed(
    """{user} wrote: @ {user} said: @ Posted by {user} on {n} May 2019 @ {user} · {n} hours ago
    @ #{n} {user} @ {user}~Member~Posts: {n}{n} @ Re: {topic}~by {user} » Mon Mar {n}, 2021 9:{n} pm
    @ {user} ({n} points) @ {user}~{n}/03/2020, 10:{n} @ {user} says:~June {n}, 2017 at 4:{n} am""",
    "@",
)
_POST_FEET = ("", "", "", "Reply", "Quote", "Like Reply Share", "Thanks!", "Top")
# Spellings and turns that whole communities use. Each variety keeps to its own.
_DIALECTS = tuple(
    dict(pair.split(">") for pair in listed(variety, ","))
    for variety in (
        """is>be, are>be, isn't>ain't, not>ain't, were>was, has>done, doesn't>don't, them>'em,
        about>bout, because>cause, their>they, those>them, any>no, people>folks, have>got""",
        """not>no, don't>dinnae, can't>cannae, to>tae, of>o, you>ye, your>yer, small>wee, know>ken,
        from>frae, with>wi, out>oot, about>aboot, was>wis, have>hae, all>aw, and>an, do>dae,
        i>ah, my>ma, down>doon, house>hoose, now>noo, one>yin, more>mair, would>wid, good>guid""",
        """was>were, my>me, nothing>nowt, anything>owt, something>summat, very>right, those>them,
        you>yer, the>t', isn't>ain't, our>us, yes>aye, and>an', of>o', myself>meself""",
        """is>, are>, was>, a>, the>, has>got, have>got, very>damn, also>also can, it>, will>,
        really>really lah, now>now already, too>too lah, does>do, said>say, went>go""",
        """the>de, that>dat, they>dem, this>dis, them>dem, is>, my>mi, with>wid, thing>ting,
        there>deh, for>fi, are>, him>im, little>likkle, not>nuh""",
        """is>dey, are>dey, was>be, not>no, will>go, have>don, has>don, that>wey, at>for, in>for,
        him>am, them>dem, it>e, what>wetin, the>, said>talk say, very>well well, don't>no""",
    )
)
_CHAT_TAILS = ("", "", "", "", " lol", " :)", " haha", " 😂", "!!", "...", " tbh", " 👍")


def _term(rng: Random, depth: int) -> str:
    if depth == 0 or rng.random() < 0.25:
        return rng.choice(_ATOMS)
    return re.sub("@", lambda _: _term(rng, depth - 1), rng.choice(_TERMS))


def with_formulas(text: str, rng: Random, donors: Donors) -> str:
    """TeX after some of the nouns or in their place, and now and then on a line of its own."""
    inline, shown = rng.choice((("${}$", "\n$${}$$\n"), (r"\({}\)", "\n\\[{}\\]\n")))
    rate, depth, kept = rng.uniform(0.4, 1), rng.randint(0, 2), rng.uniform(0.3, 1)

    def add(match: re.Match[str]) -> str:
        if rng.random() > rate:
            return match[0]
        formula = rng.choice(_RELATIONS).join(_term(rng, depth) for _ in range(rng.randint(1, 2)))
        formula = (shown if rng.random() < 0.08 else inline).format(formula)
        return f"{match[0]} {formula}" if rng.random() < kept else formula

    return _PHRASE_END.sub(add, text)


def with_code(text: str, rng: Random, donors: Donors) -> str:
    """Listings between the paragraphs, as in a tutorial."""
    names, statements = content_words(text.lower()) or ["item"], rng.choice(_STATEMENTS)
    fence, indent = rng.choice((("```\n", ""), ("", ""), ("", "    ")))
    parts = []
    for run in runs(sentences(text), rng, 2, 3):
        lines = [
            indent + rng.choice(statements).format(a=a, b=b, c=c, n=rng.randrange(100)) + "\n"
            for a, b, c in (rng.choices(names, k=3) for _ in range(rng.randint(1, 6)))
        ]
        parts += [" ".join(run) + "\n", fence + "".join(lines) + fence]
    return rng.choice(("", "\n")).join(parts[: -1 if len(parts) > 2 else None])


def as_verse(text: str, rng: Random, donors: Donors) -> str:
    """Short lines that end where a phrase does, in stanzas."""
    least = rng.randint(12, 34)
    line = rf"\S.{{{least},}}?(?:[,;:.!?](?= )|(?= (?:and|of|in|to|the|that|with|for|a) )|$)|\S.*"
    lines = [each for sentence in sentences(text) for each in re.findall(line, sentence)]
    if rng.random() < 0.6:
        lines = [*map(capitalised, lines)]
    if rng.random() < 0.25:
        lines = [each.rstrip(",.;:") for each in lines]
    size = rng.choice((2, 3, 4, 4, 6, 99))
    return "\n\n".join(map("\n".join, runs(lines, rng, size, size)))


def as_thread(text: str, rng: Random, donors: Donors) -> str:
    """A forum's posts, each under its author and date."""
    words = content_words(text) or ["guest"]
    head, foot = rng.choice(_POST_HEADS).replace("~", "\n"), rng.choice(_POST_FEET)
    posts: list[str] = []
    for run in runs(sentences(text), rng, 1, 3):
        user = rng.choice(("{}", "{}{n}", "{}_{}")).format(*rng.choices(words, k=2), n=len(posts))
        heading = head.format(user=user, topic=words[0], n=rng.randint(10, 28))
        posts.append(f"{heading}\n{rng.choice(('', '', '', '> '))}{' '.join(run)}\n{foot}".strip())
    return rng.choice(("\n", "\n\n")).join(posts)


def as_dialogue(text: str, rng: Random, donors: Donors) -> str:
    """Turns with a speaker or a time before them: an interview, a script or minutes."""
    names = [word.capitalize() for word in rng.choices(content_words(text) or ["Host"], k=2)]
    speakers = rng.choice((names, [*map(str.upper, names)], ["Q", "A"]))
    form = rng.choice(
        ("{0}: ", "{0}: ", "{0}\n", "[10:{1:02}] {0}: ", "<{0}> ", "{0} (00:{1:02}): ")
    )
    turns = enumerate(runs(sentences(text), rng, 1, 2))
    return "\n".join(form.format(speakers[at % 2], at) + " ".join(run) for at, run in turns)


def as_chat(text: str, rng: Random, donors: Donors) -> str:
    """Typed in haste: no capitals, and few apostrophes."""
    text = re.sub("['’]", "", text) if rng.random() < 0.5 else text
    parts = [each.lower() for each in sentences(text)]
    if rng.random() < 0.5:
        return " ".join(parts)
    return "\n".join(part.removesuffix(".") + rng.choice(_CHAT_TAILS) for part in parts)


def in_dialect(text: str, rng: Random, donors: Donors) -> str:
    variety = rng.choice(_DIALECTS)

    def respell(word: str) -> str:
        return in_case_of(word, variety[word.lower()]) if word.lower() in variety else word

    text = change_words(text, rng, rng.uniform(0.4, 1), respell)
    return re.sub(
        r"(?<=\w{3})ing\b", rng.choice(("ing", "ing", "in'", "in")), re.sub(" +", " ", text)
    )
