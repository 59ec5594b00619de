"""Puts the mistakes that learners and hasty writers make into clean, parsed text."""

from itertools import permutations

import numpy as np

from model_export.learning.arrays import Flags, Integers
from stream_app.analysis.layout import Analysis, Shape
from stream_app.analysis.lexicon import Lexicon
from stream_app.analysis.syntax.codes import TAG_COUNT, Chunk, Mistake, Role, Tag
from stream_app.analysis.tokeniser import Tokeniser

from .draft import Draft

_DISAGREEING = "is are, was were, has have, does do"
_CONFUSED = (
    "their there, then than, to too, affect effect, affects effects, lose loose, were where, "
    "know now no, of off, whether weather, quite quiet, accept except, an and, the they, "
    "think thing, thinks things, life live, lives lifes, though thought through, from form, "
    "choose chose choice, advice advise, believe belief, your you, our are, hear here, "
    "right write, by buy, being been, whole hole, would wood, which witch, with whit, "
    "want went, sense since, passed past, principal principle, peace piece, break brake, "
    "succeed success, there they, other others, woman women, man men, who whom whose, is it, "
    "feel fell, new knew, fill feel, leave live, safe save, because cause"
)
_CONTRACTIONS = (("its", "it", "'s"), ("your", "you", "'re"), ("there", "they", "'re"))
_PREPOSITIONS = ("in", "on", "at", "to", "for", "of", "with", "from", "by", "about")
_PRONOUN_CASES = "i me my, he him his, she her, we us our, they them their"
_WRONG_FORMS = {
    Tag.VB: {Tag.VBZ: 0.015, Tag.VBG: 0.025, Tag.VBD: 0.025},
    Tag.VBN: {Tag.VB: 0.07, Tag.VBD: 0.03, Tag.VBG: 0.01},
    Tag.VBG: {Tag.VB: 0.08},
    Tag.VBD: {Tag.VB: 0.02, Tag.VBN: 0.02},
    Tag.VBP: {Tag.VBG: 0.02},
}


class MistakeMaker:
    def __init__(self, lexicon: Lexicon, inflections: dict[tuple[Tag, Tag], Integers]) -> None:
        self._ids, self._inflections = lexicon.ids, inflections
        alone = [[word if word in lexicon.ids else "x"] for word in lexicon.words]
        self._blanks = Tokeniser(lexicon).analyse_tokenised([alone]).tokens.copy()
        self._blanks["shape"] &= ~np.uint16(Shape.LINE_START)
        self._blanks["shape"][self._id(",")] |= np.uint16(Shape.JOINED)

    def spoil(self, clean: Analysis, rng: np.random.Generator) -> tuple[Analysis, Integers]:
        draft = Draft(clean, self._blanks, rng)
        fields = {name: clean.tokens[name].copy() for name in ("word", "tag", "chunk", "role")}
        for spoil in (self._sentences, self._words, self._verbs, self._nouns, self._links):
            spoil(draft, **fields)
        return draft.finish()

    def _id(self, word: str) -> int:
        return self._ids.get(word, 0)

    def _is(self, word: Integers, *spellings: str) -> Flags:
        wanted = np.zeros(len(self._blanks), bool)
        wanted[[self._id(spelling) for spelling in spellings]] = True
        return wanted[word]

    def _swap(self, draft: Draft, word: Integers, kind: Mistake, sets: str, chance: float) -> None:
        """Replace words by others of their set, but never more often than those occur rightly."""
        counts = np.bincount(word, minlength=len(self._blanks))
        for members in sets.split(", "):
            for right, wrong in permutations(map(self._id, members.split()), 2):
                share = min(1, 4 * counts[wrong] / max(counts[right], 1))
                draft.replace(kind, word == right, chance * share, wrong)

    def _sentences(
        self, draft: Draft, word: Integers, tag: Integers, chunk: Integers, role: Integers
    ) -> None:
        opens = (chunk == Chunk.B_NP) | _tagged(tag, Tag.RB, Tag.IN)
        follows = opens & np.roll(self._is(word, "."), 1)
        # Writers mostly run on into a sentence that opens with a pronoun.
        draft.run_on(follows & (tag == Tag.PRP), 0.3, 0)
        draft.run_on(follows, 0.1, 0)
        draft.run_on(follows & (role == Role.SUBJECT), 0.15, self._id(","))
        draft.delete(Mistake.PUNCTUATION_MARK, self._is(word, ","), 0.08)
        unbroken = np.roll(tag < Tag.NFP, 1) & (chunk % 2 == 1)
        draft.insert(Mistake.PUNCTUATION_MARK, unbroken, 0.003, self._id(","))
        draft.delete(Mistake.USAGE, (tag == Tag.PRP) & (role == Role.SUBJECT), 0.025)

    def _words(self, draft: Draft, word: Integers, tag: Integers, **_: Integers) -> None:
        self._swap(draft, word, Mistake.CONFUSED_WORD, _CONFUSED, 0.06)
        self._swap(draft, word, Mistake.USAGE, _PRONOUN_CASES, 0.01)
        for homophone, stem, clitic in _CONTRACTIONS:
            written = self._is(word, stem) & np.roll(self._is(word, clitic), -1)
            draft.contract(Mistake.CONFUSED_WORD, written, 0.15, self._id(homophone))
        after_modal = self._is(word, "have") & np.roll(tag == Tag.MD, 1)
        draft.replace(Mistake.CONFUSED_WORD, after_modal, 0.04, self._id("of"))
        for right, wrong in ((Tag.RB, Tag.JJ), (Tag.JJ, Tag.RB)):
            draft.replace(Mistake.USAGE, tag == right, 0.02, self._inflections[right, wrong][word])
        draft.insert(Mistake.USAGE, _tagged(tag, Tag.JJR, Tag.RBR), 0.04, self._id("more"))

    def _verbs(self, draft: Draft, word: Integers, tag: Integers, **_: Integers) -> None:
        self._swap(draft, word, Mistake.AGREEMENT, _DISAGREEING, 0.06)
        for right, wrong, chance in ((Tag.VBZ, Tag.VBP, 0.12), (Tag.VBP, Tag.VBZ, 0.07)):
            forms = self._inflections[right, wrong][word]
            draft.replace(Mistake.AGREEMENT, (tag == right) & ~self._is(word, "is"), chance, forms)
        for right, wrongs in _WRONG_FORMS.items():
            for wrong, chance in wrongs.items():
                forms = self._inflections[right, wrong][word]
                draft.replace(Mistake.VERB_FORM, tag == right, chance, forms)
        draft.delete(Mistake.VERB_FORM, tag == Tag.TO, 0.05)
        draft.delete(Mistake.VERB_FORM, self._is(word, "is", "are", "was", "be", "been"), 0.04)
        bare = (tag == Tag.VB) & np.roll(tag != Tag.TO, 1)
        draft.insert(Mistake.VERB_FORM, bare, 0.02, self._id("to"))
        for helper in ("is", "are", "was"):
            finite = _tagged(tag, Tag.VBP, Tag.VBZ, Tag.MD)
            draft.insert(Mistake.VERB_FORM, finite, 0.004, self._id(helper))

    def _nouns(
        self, draft: Draft, word: Integers, tag: Integers, chunk: Integers, **_: Integers
    ) -> None:
        ends = np.flatnonzero(np.roll(chunk != Chunk.I_NP, -1))
        head = ends[np.searchsorted(ends, np.arange(len(word))).clip(max=len(ends) - 1)]
        is_head = head == np.arange(len(word))
        for right, wrong, chance in ((Tag.NNS, Tag.NN, 0.08), (Tag.NN, Tag.NNS, 0.02)):
            forms = self._inflections[right, wrong][word]
            draft.replace(Mistake.AGREEMENT, (tag == right) & is_head, chance, forms)
        for pair in (("this", "these"), ("that", "those"), ("much", "many")):
            for one, other in permutations(pair):
                counts = self._is(word, one) & ~is_head
                draft.replace(Mistake.AGREEMENT, counts, 0.1, self._id(other), head)
        draft.delete(Mistake.ARTICLE, self._is(word, "a", "an") & ~is_head, 0.15, head)
        draft.delete(Mistake.ARTICLE, self._is(word, "the") & ~is_head, 0.09, head)
        bare = (chunk == Chunk.B_NP) & _tagged(tag, Tag.NN, Tag.NNS, Tag.NNP, Tag.JJ)
        draft.insert(Mistake.ARTICLE, bare, 0.015, self._id("the"), head)
        draft.insert(Mistake.ARTICLE, bare, 0.015, self._id("a"), head)

    def _links(
        self, draft: Draft, word: Integers, tag: Integers, chunk: Integers, role: Integers
    ) -> None:
        preposition = self._is(word, *_PREPOSITIONS) & (tag == Tag.IN)
        others = draft.rng.choice([self._id(each) for each in _PREPOSITIONS], len(word))
        draft.replace(Mistake.USAGE, preposition, 0.04, others)
        draft.delete(Mistake.USAGE, preposition, 0.02)
        after_verb = (chunk == Chunk.B_NP) & np.roll(_tagged(tag, *range(Tag.VB, Tag.MD)), 1)
        for each in ("to", "for", "of", "in", "about", "with"):
            draft.insert(Mistake.USAGE, after_verb, 0.004, self._id(each))


def _tagged(tag: Integers, *wanted: int) -> Flags:
    return np.isin(np.arange(TAG_COUNT), wanted)[tag]
