# Counting in vector lanes. A group copies the fields that it needs of a stretch of tokens into
# columns of 16-bit numbers, and counts them in a loop without branches, which the compiler
# vectorises. Blank rows, which must count for nothing, fill the last vector.

from libc.stdint cimport int16_t

from stream_app.analysis.layout cimport Shape

cdef enum:
    STRETCH = 512         # tokens
    VECTOR = 16           # rows in the widest vector
    ROWS = STRETCH + 2 * VECTOR


cdef inline int padded(int count) noexcept nogil:
    # -16 is ...110000, so 21 tokens take (21 + 15) & -16 = 32 rows.
    return (count + VECTOR - 1) & -VECTOR


cdef inline int16_t is_word(int16_t shape) noexcept nogil:
    # GCC does not vectorise a test of the lowest bit alone. No word is a number.
    return (shape & (Shape.WORD | Shape.NUMBER)) == Shape.WORD
