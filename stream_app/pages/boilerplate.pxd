from libc.stdint cimport uint8_t

from stream_app.pages.features.description cimport Description


cpdef enum Reason:  # why a block is cut
    SHOWN, BOILERPLATE, NOTICE, SITE_RULE


cdef int cut_long_boilerplate(Description page, uint8_t* reasons, float least_prose) except -1 nogil
