from libc.stdint cimport int8_t, int16_t, int32_t, uint32_t


cdef extern from "stream_app/analysis/discourse/kernels.h" nogil:
    # The sizes that the kernels are compiled for.
    enum: AXES, ENCODED, SUMMED, UNITS, SHARED, PAIRS, CLASSES

    void add_weighted(int32_t* total, const int8_t** rows, const int16_t* weights, int count)
    void dot_with_earlier(const int16_t* vector, int count, int32_t* out)
    void add_embeddings(float* out, const int8_t* table, const uint32_t* slots, int count, float scale)
    void hidden_layer(
        float* out, const float* first, const float* second, const float* shared, const float* weights
    )
    void output_layer(float* out, const float* hidden, const float* weights, const float* bias)
