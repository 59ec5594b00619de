"""The misreadings of optical character recognition."""

import re
from random import Random
from string import ascii_letters, ascii_lowercase, digits

from model_export.data.damage.kinds import Donors
from model_export.data.damage.pieces import listed, wrapped

_LOOK_ALIKES = {
    entry[0]: entry[1:]
    for entry in map(
        listed,
        listed(
            """a o s n e u @ 4, b h 6 lo, c e o ( <, d cl il a ol, e c o a 3 é, f t l r, g q 9 y s,
            h b li n ii, i l 1 ! j t |, j i ], k lc h x, l 1 I i | t !, m rn in ni nn iii,
            n u ri ii m h r, o 0 c e a u, p o n q, q g 9, r t i n f, s 5 a 8 f $ e, t f l i + 7 r,
            u n ii v a, v y u r, w vv \\v iv, x z k, y v j g, z 2 s, A 4 \\, B 8 R H, C G O (,
            D O 0 I), E F B K, G 6 C, H II N U, I l 1 | T, L I, M N IVI, N X H, O 0 Q C, R K B It,
            S 5 8 $, T 7 I 'I, W VV, 0 O o, 1 l I, 5 S, 8 B, rn m, cl d, li h, in m, th tli lh tb,
            fi h fl, ll U H, ri n""",
            ",",
        ),
    )
}
_SPECKS = ".,'`^~*-:;|!•■\"_/\\"
_UNIT = re.compile(r"rn|cl|li|in|th|fi|ll|ri|.", re.DOTALL)


def heavy_ocr(text: str, rng: Random, donors: Donors) -> str:
    return _misread(text, rng, rng.uniform(0.12, 0.25))


def wrecked_ocr(text: str, rng: Random, donors: Donors) -> str:
    return _misread(text, rng, rng.uniform(0.28, 0.55))


def moderate_ocr(text: str, rng: Random, donors: Donors) -> str:
    return _misread(text, rng, rng.uniform(0.025, 0.05))


def light_ocr(text: str, rng: Random, donors: Donors) -> str:
    return _misread(text, rng, rng.uniform(0.003, 0.012))


def _misread(text: str, rng: Random, rate: float) -> str:
    """Damage about `rate` of the characters, with a mix of faults drawn for this text."""
    faults = ("confuse", "substitute", "drop", "split", "speck", "double")
    weights = rng.choice(
        (
            (1, 0, 0, 0, 0, 0),
            (0, 1, 0, 0, 0, 0),
            (0, 3, 1, 0, 1, 0),
            (6, 0, 1, 1, 1, 0),
            (3, *(rng.random() for _ in faults[1:])),
            tuple(rng.random() for _ in faults),
        )
    )
    alphabet = rng.choice((ascii_lowercase, ascii_letters + digits, ascii_lowercase + _SPECKS))
    # A simple scanner makes the same mistake every time it meets a letter.
    variety = rng.choice((1, 2, None, None))
    units = _UNIT.findall(text)
    count = min(round(rate * len(text)), len(units))
    places = rng.sample(range(len(units)), count)
    for place, fault in zip(places, rng.choices(faults, weights, k=count), strict=True):
        unit = units[place]
        if unit.isspace():
            units[place] = "" if weights[2] else unit
        elif fault == "confuse":
            units[place] = rng.choice(_LOOK_ALIKES.get(unit, (unit,))[:variety])
        elif fault == "substitute":
            units[place] = unit[:-1] + rng.choice(alphabet)
        elif fault == "drop":
            units[place] = unit[:-1]
        elif fault == "split":
            units[place] = unit + " "
        elif fault == "speck":
            units[place] = unit + rng.choice(_SPECKS)
        else:
            units[place] = unit + unit[-1]
    result = "".join(units)
    return "\n".join(wrapped(result, rng.randint(28, 75))) if rng.random() < 0.25 else result
