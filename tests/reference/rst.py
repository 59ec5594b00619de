"""The discourse segmenter and the RST parser, in plain Python."""

from dataclasses import dataclass, replace
from types import SimpleNamespace

from stream_app.analysis.discourse.rhetoric import Nucleus
from stream_app.analysis.syntax.codes import Role, Tag
from tests.reference.discourse_hashing import mix, pack, slots

EDGE = SimpleNamespace(word=0, tag=0, chunk=0, clause=0)


def is_verb(token):
    return Tag.VB <= token.tag <= Tag.MD


def size(count):
    return count.bit_length()


def segment(arrays, sentence):
    """A sentence's units, as lists of tokens."""
    units = [[sentence[0]]]
    padded = [EDGE, EDGE, *sentence, EDGE, EDGE]
    for place in range(1, len(sentence)):
        earlier, before, token, after, later = padded[place : place + 5]
        unit = units[-1]
        verb = max((1 + (one.tag >= Tag.VBD) for one in unit if is_verb(one)), default=0)
        ahead = distance = 0
        for one in sentence[place : place + 10]:
            if is_verb(one) or (distance and one.tag >= Tag.NFP):
                ahead = one.tag if is_verb(one) else 0
                break
            distance += 1
        verbs = ahead << 2 | verb
        values = [
            token.word,
            before.word,
            after.word,
            pack(before.tag, token.tag),
            pack(before.tag, token.tag, after.tag),
            pack(before.tag, token.tag, earlier.tag),
            pack(token.tag, after.tag, later.tag),
            pack(token.word, after.tag),
            pack(token.word, before.tag),
            pack(before.word, token.tag),
            pack(before.word, token.word, bits=16),
            pack(token.word, after.word, bits=16),
            pack(before.chunk, token.chunk, after.chunk),
            pack(before.tag, token.tag, token.clause),
            pack(verbs, before.tag, token.clause),
            pack(verbs, token.word, bits=16),
            pack(verbs, before.tag, token.tag),
            pack(verbs, token.chunk, size(distance)),
            pack(unit[0].word, before.tag, verb),
            pack(unit[0].tag, before.tag, token.tag),
            pack(size(len(unit)), before.tag, verb),
            mix(before.word, pack(token.clause, after.clause)),
        ]
        if arrays["cut_weights"][slots(values, 17)].sum() + arrays["cut_bias"][0] > 0:
            units.append([])
        units[-1].append(token)
    return units


@dataclass
class Span:
    """Units, each with the edge before it (0 none, 1 a sentence's, 2 a line's)."""

    first: int
    units: list
    head: list
    label: int = 0

    def view(self):
        edges = [edge for edge, _ in self.units]
        opening, closing = (self.units[place][1] if edges else [] for place in (0, -1))
        start, end = [*opening, EDGE, EDGE, EDGE], [EDGE, EDGE, *closing]
        head, verbs = [*self.head, EDGE, EDGE], list(filter(is_verb, self.head))
        return SimpleNamespace(
            opens=edges[0] if edges else 2,
            units=len(edges),
            tokens=sum(len(unit) for _, unit in self.units),
            sentences=len(edges) - edges.count(0),
            lines=edges.count(2),
            word=start[0].word,
            words=pack(start[0].word, start[1].word, bits=16),
            tags=[token.tag for token in start[:3]],
            last=end[-1].word if end[-1].tag >= Tag.NFP else 0,
            last_tags=[token.tag for token in end[-2:]],
            last_nouns=nouns(closing),
            nouns=nouns(self.head),
            head_word=head[0].word,
            head_tags=pack(head[0].tag, head[1].tag),
            verb=verbs[-1].word if verbs else 0,
            verb_tag=verbs[0].tag if verbs else 0,
            subject=next((one.word for one in self.head if one.role == Role.SUBJECT), 0),
            label=self.label,
        )


def nouns(tokens):
    return {mix(token.form, 0) >> 26 for token in tokens if Tag.NN <= token.tag <= Tag.NNPS}


def state_values(below, left, right, after):
    def shared(ones, others):
        return min(len(ones & others), 2)

    edges, three = pack(left.opens, right.opens, after.opens, bits=2), (left, right, after)
    return [
        edges,
        pack(edges, size(left.sentences), size(right.sentences)),
        pack(edges, size(left.lines), size(right.lines)),
        pack(edges, size(left.units), size(right.units)),
        size(left.tokens),
        size(right.tokens),
        pack(size(after.tokens), after.opens),
        pack(size(below.sentences), edges),
        *(span.word for span in three),
        *(span.words for span in three),
        pack(*left.tags[:2]),
        pack(*right.tags),
        pack(*after.tags[:2]),
        *(span.tags[0] for span in three),
        *(span.last for span in three),
        *(pack(*span.last_tags) for span in (left, right)),
        *(span.head_word for span in (left, right)),
        *(span.head_tags for span in (left, right)),
        *(span.verb for span in (left, right)),
        *(span.subject for span in three),
        *(span.label for span in (left, right, below)),
        pack(left.label, right.label),
        left.last << 16 | right.last << 8 | right.opens,
        pack(left.last_tags[1], right.tags[0]),
        pack(right.last_tags[1], after.tags[0]),
        pack(right.word, right.verb_tag, right.opens),
        pack(left.word, right.opens),
        pack(left.verb_tag, right.verb_tag, right.opens > 0),
        pack(right.verb_tag, after.verb_tag, after.opens > 0),
        pack(shared(left.nouns, right.nouns), right.opens),
        pack(
            shared(left.last_nouns, right.nouns),
            shared(right.last_nouns | right.nouns, after.nouns),
            after.opens,
            bits=4,
        ),
        pack(
            left.subject == right.subject,
            left.head_tags == right.head_tags,
            left.word == right.word,
            bits=1,
        ),
        pack(not after.tokens, not below.tokens, bits=1),
        pack(right.label, edges),
    ]


def parse(arrays, units):
    """(first, split, end, relation, nucleus) of each node, for units given as (edge, tokens)."""
    nothing = Span(0, [], [])
    queue = [*(Span(place, [unit], unit[1]) for place, unit in enumerate(units)), nothing]
    stack, nodes = [nothing], []
    while len(queue) > 1 or len(stack) > 2:
        if len(stack) > 2:
            views = [span.view() for span in (*stack[-3:], queue[0])]
            scores = arrays["state_weights"][slots(state_values(*views), 16)].sum(axis=0)
            top_opens, next_opens = views[2].opens > 0, views[3].opens > 0
            free = top_opens == next_opens and len(queue) > 1
            if scores[0] > 0 if free else next_opens:
                best = scores[1 : 1 + len(arrays["label_nuclei"])].argmax()
                relation = int(arrays["label_relations"][best])
                nucleus = int(arrays["label_nuclei"][best])
                right, left = stack.pop(), stack.pop()
                end = right.first + len(right.units)
                nodes.append((left.first, right.first, end, relation, nucleus))
                head = right.head if nucleus == Nucleus.RIGHT else left.head
                label = 1 + relation * 3 + nucleus
                stack.append(replace(left, units=left.units + right.units, head=head, label=label))
                continue
        stack.append(queue.pop(0))
    return nodes
