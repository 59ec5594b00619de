"""The part of libxml2's C interface that the walk calls. It has been stable since release 2.11."""

from libc.stdint cimport uint8_t


cdef enum:  # places in xmlSAXHandler, which begins with 27 function pointers
    ON_START_TAG = 14
    ON_END_TAG = 15
    ON_TEXT = 17
    ON_COMMENT = 20
    HANDLER_WORDS = 32

cdef enum:  # htmlParserOption
    NO_REPORTS = 1 << 5 | 1 << 6
    NO_LIMITS = 1 << 19
    IGNORE_CHARSET = 1 << 21
    TOKENS_ONLY = 1 << 26  # HTML_PARSE_HTML5: tokenise as the standard says, and build no tree


cdef struct Library:
    void* (*new_parser)(void** handler, void* context) noexcept nogil
    void* (*parse)(
        void* parser, const uint8_t* page, int size, const char* url, const char* charset, int flags
    ) noexcept nogil
    long (*consumed)(void* parser) noexcept nogil
    void (*stop)(void* parser) noexcept nogil
    void (*free_parser)(void* parser) noexcept nogil
