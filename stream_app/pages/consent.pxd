from libc.stdint cimport uint8_t

from stream_app.pages.features.description cimport Description


cdef int cut_consent_dialogs(
    Description page, uint8_t* reasons, uint8_t reason, float least_prose
) except -1 nogil
