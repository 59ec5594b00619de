"""Reads Universal Dependencies treebanks in CoNLL-U."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

OPEN_TREEBANKS = ("ewt", "gum-open")
_NO_SPACE = "SpaceAfter=No"


class Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    xpos: str
    features: str
    head: int  # index into the sentence; -1 for the root
    relation: str
    misc: str


Tree = list[Word]


@dataclass
class TreebankDocument:
    id: str
    sentences: list[Tree] = field(default_factory=list)


def read_conllu(path: Path) -> list[TreebankDocument]:
    """Read the syntactic words. Those of one written word ("do", "n't") get SpaceAfter=No."""
    documents: list[TreebankDocument] = []
    written: dict[int, str] = {}
    with xopen(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            number, *columns = line.rstrip("\n").split("\t")
            if line.startswith("# newdoc"):
                documents.append(TreebankDocument(line.partition("=")[2].strip()))
            elif number.replace("-", "").isdigit() and "-" in number:
                first, last = map(int, number.split("-"))
                written = dict.fromkeys(range(first, last), _NO_SPACE) | {last: columns[-1]}
            elif number.isdigit():
                form, lemma, upos, xpos, features, head, relation, _, misc = columns
                if _NO_SPACE in written.pop(int(number), ""):
                    misc = _NO_SPACE if misc == "_" else f"{misc}|{_NO_SPACE}"
                if not documents:
                    documents.append(TreebankDocument(path.name))
                if number == "1":
                    documents[-1].sentences.append([])
                documents[-1].sentences[-1].append(
                    Word(form, lemma, upos, xpos, features, int(head) - 1, relation, misc)
                )
    return documents


def read_split(
    data: Path, split: str, treebanks: Iterable[str] = OPEN_TREEBANKS
) -> list[TreebankDocument]:
    paths = (data / "treebanks" / f"{name}-{split}.conllu.zst" for name in treebanks)
    return [document for path in paths for document in read_conllu(path)]


def forms(documents: Iterable[TreebankDocument]) -> list[list[list[str]]]:
    """The documents as `Tokeniser.analyse_tokenised` takes them."""
    return [[[word.form for word in tree] for tree in each.sentences] for each in documents]
