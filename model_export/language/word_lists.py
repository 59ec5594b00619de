"""What the dictionary, the gazetteer and our own closed lists say of each word."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from xopen import xopen

from stream_app.analysis.layout import Listed

COMMON_LEVEL = 35
DICTIONARY_LEVEL = 60

FUNCTION = "a an the of in to for on with at by from as into about"
CONNECTOR = f"""{FUNCTION} and or but nor that which who whose than if because when while is are was
    were be been has have had its their his our your my between under through during including"""
STOP = f"""{CONNECTOR} i me we us you he him she her it they them this these those there here what
    whom where why how not n't no so then am being do does did will would can ca could shall should
    may might must wo 's 're 've 'll 'd 'm all any some each every both either neither such other
    another up down out off over after before since until although though whether unless against
    among without within upon also very too just only more most much many myself yourself himself
    herself itself ourselves themselves mine yours hers ours theirs"""
ABBREVIATION = """mr mrs ms dr prof rev hon st mt gen col capt lt sgt gov sen rep pres messrs jr sr
    vs v cf fig figs eq vol pp approx dept inc corp ltd co jan feb aug sept oct nov dec al ed eds"""
# German, Dutch, Romance, Nordic, Slavic, Finnish, Hungarian, Turkish, Malay and Vietnamese.
FOREIGN = """der die das und ist nicht mit von zu den dem des ein eine auf fur sich auch im sie wir
    ich bei oder wird aus nach zum zur het een van voor niet zijn dat op te ook naar le la les du et
    est une un dans pour que qui pas sur au avec ce il nous vous sont de en el los las del por con
    para una es se su lo como mas pero di che non della gli sono nel da em um uma nao dos os ao foi
    och att det som av ikke og til er pa med har jag ett ei ja oli etta nie na jest sie ze od po
    je jak ale az egy hogy nem bir ve bu icin ile dan yang ini untuk dengan dari itu tidak cua va
    cac khong trong nhung si cu din pe este ang ng mga sa is in was no me so to an on do we"""


def listed_words(folder: Path) -> dict[str, int]:
    """Lower-case word to its Listed flags."""
    flags: dict[str, int] = defaultdict(int)
    capitalised, small = set[str](), set[str]()
    for row in _rows(folder / "scowl.tsv.zst"):
        word, level = row["word"], int(row["level"])
        if "'" in word:
            continue
        if level <= DICTIONARY_LEVEL:
            (small if word.islower() else capitalised).add(word.lower())
            flags[word.lower()] |= Listed.DICTIONARY | (level <= COMMON_LEVEL) * Listed.COMMON
        else:
            flags[word.lower()] |= 0
    for word, listed in flags.items():
        flags[word] = listed or Listed.RARE
    for word in capitalised - small:
        flags[word] |= Listed.PROPER
    for name in ("given-names", "family-names", "places"):
        for row in _rows(folder / f"{name}.tsv.zst"):
            for part in filter(str.isalpha, row["name"].lower().split()):
                flags[part] |= Listed.NAME
    for flag, words in (
        (Listed.FUNCTION, FUNCTION),
        (Listed.CONNECTOR, CONNECTOR),
        (Listed.STOP | Listed.DICTIONARY | Listed.COMMON, STOP),
        (Listed.ABBREVIATION, ABBREVIATION),
        (Listed.FOREIGN, FOREIGN),
    ):
        for word in words.split():
            flags[word] |= flag
    return flags


def _rows(path: Path) -> Iterator[dict[str, str]]:
    with xopen(path, "rt", encoding="utf-8", threads=0) as lines:
        yield from csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
