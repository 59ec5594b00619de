"""The base of a feature group in Cython, which has only to describe one range of sentences."""

from libc.stdint cimport int32_t

from stream_app.analysis.layout cimport Analysis
from stream_app.features.row cimport filling, naming

from stream_app.features.group import check_fill


cdef class CompiledGroup:
    def __init__(self, labels=()):
        """Learns the names by describing no sentences. A name with "{}" takes the next label."""
        names, unused = [], iter(labels)
        self.write(NULL, NULL, 0, naming(names))
        self.names = tuple([name.format(next(unused)) if "{}" in name else name for name in names])

    cdef void write(self, const Token* tokens, const Sentence* sentences, int size, Row row) noexcept nogil:
        """Puts the features of `size` sentences into `row`. `tokens` are those of the whole batch."""

    def fill(self, Analysis analysis not None, const int32_t[:, :] ranges, float[:, :] out):
        check_fill(analysis, ranges, out, len(self.names))
        cdef Py_ssize_t row, first, end
        with nogil:
            for row in range(ranges.shape[0]):
                first, end = ranges[row, 0], ranges[row, 1]
                self.write(analysis.token, analysis.sentence + first, end - first, filling(&out[row, 0]))
