"""Reads Universal Dependencies treebanks in CoNLL-U."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

OPEN_TREEBANKS = ("ewt", "gum-open")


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
    """Read the syntactic words, leaving out multiword ranges and empty nodes."""
    documents: list[TreebankDocument] = []
    with xopen(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            if line.startswith("# newdoc"):
                documents.append(TreebankDocument(line.partition("=")[2].strip()))
            elif line.partition("\t")[0].isdigit():
                number, form, lemma, upos, xpos, features, head, relation, _, misc = line.split(
                    "\t"
                )
                if not documents:
                    documents.append(TreebankDocument(path.name))
                if number == "1":
                    documents[-1].sentences.append([])
                documents[-1].sentences[-1].append(
                    Word(form, lemma, upos, xpos, features, int(head) - 1, relation, misc.rstrip())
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
