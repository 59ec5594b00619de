"""The misreadings of optical character recognition."""

import re
from random import Random
from string import ascii_letters, ascii_lowercase, digits

from .kinds import graded
from .pieces import substitutes, wrapped

_LOOK_ALIKES = substitutes(
    """a o s n e u @ 4, b h 6 lo, c e o ( <, d cl il a ol, e c o a 3 é, f t l r, g q 9 y s,
    h b li n ii, i l 1 ! j t |, j i ], k lc h x, l 1 I i | t !, m rn in ni nn iii,
    n u ri ii m h r, o 0 c e a u, p o n q, q g 9, r t i n f, s 5 a 8 f $ e, t f l i + 7 r,
    u n ii v a, v y u r, w vv \\v iv, x z k, y v j g, z 2 s, A 4 \\, B 8 R H, C G O (,
    D O 0 I), E F B K, G 6 C, H II N U, I l 1 | T, L I, M N IVI, N X H, O 0 Q C, R K B It,
    S 5 8 $, T 7 I 'I, W VV, 0 O o, 1 l I, 5 S, 8 B, rn m, cl d, li h, in m, th tli lh tb,
    fi h fl, ll U H, ri n"""
)
_SPECKS = ".,'`^~*-:;|!•■\"_/\\"
_UNIT = re.compile(r"rn|cl|li|in|th|fi|ll|ri|.", re.DOTALL)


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
    positions = rng.sample(range(len(units)), count)
    for index, fault in zip(positions, rng.choices(faults, weights, k=count), strict=True):
        unit = units[index]
        if unit.isspace():
            units[index] = "" if weights[2] else unit
        elif fault == "confuse":
            units[index] = rng.choice(_LOOK_ALIKES.get(unit, (unit,))[:variety])
        elif fault == "substitute":
            units[index] = unit[:-1] + rng.choice(alphabet)
        elif fault == "drop":
            units[index] = unit[:-1]
        elif fault == "split":
            units[index] = unit + " "
        elif fault == "speck":
            units[index] = unit + rng.choice(_SPECKS)
        else:
            units[index] = unit + unit[-1]
    result = "".join(units)
    return "\n".join(wrapped(result, rng.randint(28, 75))) if rng.random() < 0.25 else result


light_ocr = graded(_misread, 0.003, 0.012)
moderate_ocr = graded(_misread, 0.025, 0.05)
heavy_ocr = graded(_misread, 0.12, 0.25)
wrecked_ocr = graded(_misread, 0.28, 0.55)
