from stream_app.analysis.layout cimport Sentence, Token
from stream_app.features.row cimport Row


cdef class CompiledGroup:
    cdef readonly tuple names
    cdef void write(self, const Token* tokens, const Sentence* sentences, int size, Row row) noexcept nogil
