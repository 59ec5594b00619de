"""A greedy shift-reduce parser of rhetorical structure. Its work is linear in the units."""

import numpy as np

from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint32_t

from stream_app.analysis.discourse.spans cimport (
    INSIDE_SENTENCE, STATE_BITS, STATE_TEMPLATES, Node, Span, Unit, find_state_slots, join, mark_end,
    read_unit,
)
from stream_app.analysis.layout cimport Analysis

from stream_app.analysis.discourse.rhetoric import NODE, RELATIONS, Forest, Nucleus
from stream_app.analysis.arrays import checked
from stream_app.errors import BundleError


cpdef enum:
    # Column 0 scores reducing against shifting; each further one scores a label.
    COLUMNS = 32

SLOTS = 1 << STATE_BITS


cdef class Parser:
    cdef const int8_t[:, ::1] weights
    cdef const uint8_t[::1] relations
    cdef const uint8_t[::1] nuclei

    def __init__(self, arrays):
        relations = checked(arrays, "label_relations", np.uint8, (None,), 0, len(RELATIONS) - 1)
        if not 0 < len(relations) < COLUMNS:
            raise BundleError(f"the RST parser has {len(relations)} labels, not 1 to {COLUMNS - 1}")
        self.relations = relations
        self.nuclei = checked(arrays, "label_nuclei", np.uint8, relations.shape, 0, max(Nucleus))
        self.weights = checked(arrays, "state_weights", np.int8, (SLOTS, COLUMNS))

    def parse(self, Analysis analysis not None, const Unit[::1] units not None, ranges):
        """Builds a tree over each (first, end) range of units. A range of one unit has no node."""
        cdef const int32_t[:, ::1] bounds = np.ascontiguousarray(ranges, np.int32)
        sizes = np.diff(bounds, axis=1).ravel()
        check_units(analysis, units)
        if len(sizes) and (sizes.min() < 1 or np.min(bounds) < 0 or np.max(bounds) > len(units)):
            raise ValueError("a range is empty or lies outside the units")
        offsets = np.append(0, np.cumsum(sizes - 1))
        nodes = np.empty(offsets[len(sizes)] + 1, NODE)
        cdef Node[::1] out = nodes
        cdef const Py_ssize_t[::1] offset = offsets
        cdef uint8_t[::1] stack = np.empty((sizes.max(initial=0) + 2) * sizeof(Span), np.uint8)
        cdef Py_ssize_t index, first, end
        with nogil:
            for index in range(bounds.shape[0]):
                first, end = bounds[index, 0], bounds[index, 1]
                self.parse_range(analysis, &units[0], first, end, <Span*>&stack[0], &out[0], offset[index])
        return Forest(nodes[: len(nodes) - 1], offsets)

    cdef void parse_range(
        self, Analysis analysis, const Unit* units, int32_t first, int32_t end, Span* stack, Node* nodes,
        int32_t count,
    ) noexcept nogil:
        cdef int16_t score[COLUMNS]
        cdef Span* top = stack
        cdef Span next
        cdef int label, unit
        mark_end(top)
        peek(&next, analysis, units, first, end)
        for unit in range(first, end):
            top += 1
            top[0] = next
            peek(&next, analysis, units, unit + 1, end)
            while top > stack + 1 and may_reduce(top, &next):
                self.score_state(top, &next, score)
                if score[0] <= 0 and may_shift(top, &next):
                    break
                label = self.best_label(score)
                nodes[count] = Node(
                    (top - 1).first, top.first, top.end, self.relations[label], self.nuclei[label], -1
                )
                if (top - 1).node >= 0:
                    nodes[(top - 1).node].parent = count
                if top.node >= 0:
                    nodes[top.node].parent = count
                join(top - 1, top, count, nodes + count)
                top -= 1
                count += 1

    cdef void score_state(self, const Span* top, const Span* next, int16_t* out) noexcept nogil:
        cdef uint32_t slot[STATE_TEMPLATES]
        cdef int16_t score[COLUMNS]
        cdef const int8_t* row
        cdef int template, column
        find_state_slots(top - 2, top - 1, top, next, slot)
        for column in range(COLUMNS):
            score[column] = 0
        for template in range(STATE_TEMPLATES):
            row = &self.weights[slot[template], 0]
            for column in range(COLUMNS):
                score[column] += row[column]
        for column in range(COLUMNS):
            out[column] = score[column]

    cdef int best_label(self, const int16_t* score) noexcept nogil:
        cdef int label, best = 0
        for label in range(1, self.relations.shape[0]):
            if score[1 + label] > score[1 + best]:
                best = label
        return best


cdef inline void peek(Span* span, Analysis analysis, const Unit* units, int index, int end) noexcept nogil:
    if index < end:
        read_unit(span, index, units + index, analysis.token, analysis.sentence)
    else:
        mark_end(span)


# Together these two make each sentence a subtree of its own.
cdef inline bint may_reduce(const Span* top, const Span* next) noexcept nogil:
    return top.opens == INSIDE_SENTENCE or next.opens != INSIDE_SENTENCE


cdef inline bint may_shift(const Span* top, const Span* next) noexcept nogil:
    return next.tokens and (top.opens != INSIDE_SENTENCE or next.opens == INSIDE_SENTENCE)


cdef check_units(Analysis analysis, const Unit[::1] units):
    cdef Py_ssize_t index
    for index in range(units.shape[0]):
        if not (
            0 <= units[index].first < units[index].end <= analysis.token_count
            and 0 <= units[index].sentence < analysis.sentence_count
        ):
            raise ValueError("the units are not those of this analysis")


def state_examples(Analysis analysis not None, const Unit[::1] units, const Node[::1] nodes):
    """Gives training the states on the way to one known tree over all the units.

    These are each state's slots, the node that it builds (-1 to shift), and whether the parser could
    have chosen either action there.
    """
    check_units(analysis, units)
    cdef uint8_t[::1] memory = np.empty((len(units) + 2) * sizeof(Span), np.uint8)
    cdef Span* stack = <Span*>&memory[0]
    cdef Span* top = stack
    cdef uint32_t slot[STATE_TEMPLATES]
    cdef Span next
    cdef int32_t unit, count = 0
    slots, built, free = [], [], []
    mark_end(top)
    for unit in range(len(units)):
        top += 1
        peek(top, analysis, &units[0], unit, len(units))
        peek(&next, analysis, &units[0], unit + 1, len(units))
        while top > stack + 1:
            find_state_slots(top - 2, top - 1, top, &next, slot)
            slots.append(slot)
            free.append(may_reduce(top, &next) and may_shift(top, &next))
            if count == len(nodes) or nodes[count].end != top.end:
                built.append(-1)
                break
            built.append(count)
            join(top - 1, top, count, &nodes[count])
            top -= 1
            count += 1
    table = np.array(slots, np.uint32).reshape(len(slots), STATE_TEMPLATES)
    return table, np.array(built, np.intp), np.array(free, bool)
