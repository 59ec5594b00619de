# distutils: language = c++
"""Finds what a page shows twice: a pull quote, or a passage laid out for two sizes of screen."""

from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from stream_app.pages.block cimport Block, is_structured
from stream_app.pages.text cimport is_digit, is_letter, lowered, to_lower

from stream_app.pages.block import size_of


cdef enum:  # characters, and blocks for the last
    SHORTEST_COPY = 40
    SHORTEST_PLAIN_COPY = 80
    LONGEST_PULL_QUOTE = 400
    FARTHEST_PULL_QUOTE = 8


def second_copies(list blocks not None, bint is_plain):
    """Their places among a page's kept blocks."""
    return {*_repeated_runs(blocks, is_plain), *_pull_quotes(blocks)}


def _repeated_runs(list blocks, bint is_plain):
    """A copy counts only right after its original: a manual repeats a warning where it applies."""
    cdef Block block
    cdef list texts = [block.text for block in blocks]
    cdef dict latest = {}
    cdef Py_ssize_t at, first, size, done = 0
    for at, text in enumerate(texts):
        first, latest[text] = latest.get(text, at), at
        if first == at or at < done:
            continue
        done, size = at, at - first
        while done < min(len(texts), at + size) and texts[done] == texts[done - size]:
            done += 1
        if done == at + size and _is_a_copy(blocks[first:at], blocks[at:done]):
            # Plain text has no layouts to excuse a refrain or a loop, which later steps judge.
            if is_plain and (len(text) < SHORTEST_PLAIN_COPY or texts[done : done + 1] == [text]):
                return
            yield from range(at, done)


def _is_a_copy(list original, list run):
    """Within one table or list, an equal row or item is one more fact."""
    shares_a_group = run[0].group != 0 and run[0].group in [block.group for block in original]
    is_code = all([block.kind == "code" for block in run])
    return not (shares_a_group or is_code) and size_of(run) >= SHORTEST_COPY


def _pull_quotes(list blocks):
    """A pull quote stands apart, unannounced, near the longer paragraph that holds its words."""
    cdef Block block, other
    cdef Py_ssize_t at
    for at, block in enumerate(blocks):
        if not _stands_apart(block) or (at and blocks[at - 1].text.endswith(":")):
            continue
        # The story may open or close the quotation otherwise, so a word from its middle is sought.
        parts = block.text.split(" ")
        sign = max(parts[1 : len(parts) - 1], key=len).strip(",.;:…") if len(parts) > 4 else None
        for other in blocks[max(at - FARTHEST_PULL_QUOTE, 0) : at + FARTHEST_PULL_QUOTE + 1] if sign else ():
            if other.kind != "paragraph" or len(other.text) <= len(block.text) + 2 or sign not in other.text:
                continue
            # A paragraph often repeats its heading's words, so a bare call-out must be a whole sentence.
            if _words(block.text) in _words(other.text) and (
                _is_quoted(block) or f"{block.text}." in other.text
            ):
                yield at
                break


cdef bint _stands_apart(Block block):
    cdef Py_ssize_t size = len(block.text)
    if not SHORTEST_COPY <= 2 * size <= 2 * LONGEST_PULL_QUOTE or is_structured(block):
        return False
    is_bare = block.kind not in ("item", "caption") and block.text[size - 1] != "."
    return _is_quoted(block) or (is_bare and size >= SHORTEST_COPY)


cdef bint _is_quoted(Block block):
    if block.is_pull_quote or block.kind == "quote":
        return True
    return block.kind != "item" and len(block.text) >= SHORTEST_COPY and block.text[0] in "\"“„«‘"


cdef str _words(str text):
    """The words in lower case, with one space on each side of each. A number keeps its sign."""
    cdef vector[uint32_t] kept = vector[uint32_t](len(text) + 2, c' ')
    cdef Py_ssize_t size = 1, at
    cdef Py_UCS4 c
    for at, c in enumerate(text):
        if is_letter(c) or is_digit(c) or (c > 127 and c.isalnum()) or c in "%$£€" or (
            c in "+-−.," and at + 1 < len(text) and is_digit(<Py_UCS4>text[at + 1])
        ):
            kept[size], size = lowered(c) if c < 128 else to_lower(c), size + 1
        else:
            size += kept[size - 1] != c' '
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, kept.data(), size + (kept[size - 1] != c' '))
