"""Finds what a page shows twice: a pull quote, or a passage laid out for two sizes of screen."""

from stream_app.pages.block cimport Block, is_structured, length_of

import re

from stream_app.pages.block import size_of
from stream_app.pages.words import UNSPACED

# A number keeps its sign. Where there are no spaces, any character may end a word.
_WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]+|[%$£€]|[-+−.,](?=[0-9]))+")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]{{4}}")


cdef enum:  # characters, and blocks for the last
    SHORTEST_COPY = 40
    SHORTEST_PLAIN_COPY = 80
    LONGEST_PULL_QUOTE = 400
    FARTHEST_PULL_QUOTE = 8


def second_copies(list blocks not None, bint is_plain):
    """Gives their indices among a page's kept blocks."""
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
            if is_plain and (length_of(text) < SHORTEST_PLAIN_COPY or texts[done : done + 1] == [text]):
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
        # A paragraph often repeats its heading's words, so a bare call-out must end a sentence.
        signs = (_sign_of(block.text),) if _is_quoted(block) else (f"{block.text}.", f"{block.text}。")
        for other in blocks[max(at - FARTHEST_PULL_QUOTE, 0) : at + FARTHEST_PULL_QUOTE + 1]:
            if len(other.text) <= len(block.text) + 2 or other.kind != "paragraph":
                continue
            is_near = any([sign and <str>sign in other.text for sign in signs])
            if is_near and _sign_of(block.text) and _holds_words(other.text, block.text):
                yield at
                break


cdef str _sign_of(str quotation):
    """The story may open or close a quotation otherwise, so a word from its middle is sought first."""
    cdef list parts = quotation.split(" ")
    if len(parts) > 4:
        return max(parts[1 : len(parts) - 1], key=len).strip(",.;:…")
    return run[0] if (run := _UNSPACED_RUN.search(quotation, len(quotation) // 4)) else None


cdef bint _stands_apart(Block block):
    cdef Py_ssize_t size = length_of(block.text) if len(block.text) <= LONGEST_PULL_QUOTE else 0
    if not SHORTEST_COPY <= 2 * size <= 2 * LONGEST_PULL_QUOTE or is_structured(block):
        return False
    is_bare = block.kind not in ("item", "caption") and block.text[len(block.text) - 1] not in ".。"
    return _is_quoted(block) or (is_bare and size >= SHORTEST_COPY)


cdef bint _is_quoted(Block block):
    if block.is_pull_quote or block.kind == "quote":
        return True
    if block.kind == "item" or block.text[0] not in "\"“„«‘「":
        return False
    # A Chinese heading often opens with a quoted term.
    return (length_of(block.text) if block.text.endswith(("”", "」")) else len(block.text)) >= SHORTEST_COPY


cdef bint _holds_words(str story, str quotation) except -1:
    """A search for each word rules out most stories, before the slow pattern splits them."""
    story, quotation = story.lower(), quotation.lower()
    if not all([part in story for part in quotation.split() if part.isalpha()]):
        return False
    return f" {' '.join(_WORD.findall(quotation))} " in f" {' '.join(_WORD.findall(story))} "
