/* Sums of rows of byte weights, and their best column. 128-bit vectors need no dispatch at run time.

   Sums saturate instead of widening, which takes a third of the instructions. Training centres
   the weights so that the columns in contention stay in range. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int8_t bytes __attribute__((vector_size(16), may_alias));
typedef int16_t pairs __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

#define ROWS_INLINE static inline __attribute__((always_inline))

#if defined(__SSE2__)
#include <emmintrin.h>
ROWS_INLINE bytes added(bytes a, bytes b) { return (bytes)_mm_adds_epi8((__m128i)a, (__m128i)b); }
ROWS_INLINE pairs larger(pairs a, pairs b) { return (pairs)_mm_max_epi16((__m128i)a, (__m128i)b); }
ROWS_INLINE int largest(pairs v) {
    v = larger(v, (pairs)_mm_shuffle_epi32((__m128i)v, 0x4e));
    v = larger(v, (pairs)_mm_shuffle_epi32((__m128i)v, 0xb1));
    v = larger(v, (pairs)_mm_shufflelo_epi16((__m128i)v, 0xb1));
    return (int16_t)_mm_cvtsi128_si32((__m128i)v);
}
#else
/* A sum overflowed if its sign differs from both terms'. So 100 + 100 wraps to -56, and gives 127. */
ROWS_INLINE bytes added(bytes a, bytes b) {
    typedef uint8_t wrapping __attribute__((vector_size(16)));
    bytes sum = (bytes)((wrapping)a + (wrapping)b), overflowed = ((a ^ sum) & (b ^ sum)) >> 7;
    return (sum & ~overflowed) | (((a >> 7) ^ 127) & overflowed);
}
ROWS_INLINE pairs larger(pairs a, pairs b) { return (a & (a > b)) | (b & ~(a > b)); }
ROWS_INLINE int largest(pairs v) {
    int best = v[0];
    for (int lane = 1; lane < 8; lane++) best = v[lane] > best ? v[lane] : best;
    return best;
}
#endif

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "columns are numbered for a little-endian processor"
#endif

/* A rank has a score in its high byte and 255 less its column in the low one, so that one maximum
   finds both, and the earlier of two equal scores wins.

   score 7 in column 2:  rank 0x07FD
   rank >> 8          =  7
   ~rank & 255        =  2 */
ROWS_INLINE pairs ranked(bytes scores, int16_t first_column) {
    const pairs even = (pairs){255, 253, 251, 249, 247, 245, 243, 241} - first_column;
    return larger(((pairs)scores << 8) | even, ((pairs)scores & -256) | (even - 1));
}

/* Rows start on 16 bytes and are 16, 32 or 48 columns wide. */
ROWS_INLINE bytes sixteen_sums(const int8_t* const* rows, int count, int first) {
    bytes sums = *(const bytes*)(rows[0] + first);
#pragma GCC unroll 16
    for (int row = 1; row < count; row++) sums = added(sums, *(const bytes*)(rows[row] + first));
    return sums;
}

ROWS_INLINE void sum_rows(const int8_t* const* rows, int count, int width, int8_t* sums) {
#pragma GCC unroll 3
    for (int first = 0; first < width; first += 16)
        *(bytes*)(sums + first) = sixteen_sums(rows, count, first);
}

ROWS_INLINE int best_column(const int8_t* const* rows, int count, int width) {
    pairs best = ranked(sixteen_sums(rows, count, 0), 0);
#pragma GCC unroll 3
    for (int first = 16; first < width; first += 16)
        best = larger(best, ranked(sixteen_sums(rows, count, first), (int16_t)first));
    return ~largest(best) & 255;
}

ROWS_INLINE bytes narrow_row(const int8_t* table, size_t row, size_t width) {
    uint64_t weights = 0;
    memcpy(&weights, table + row * width, width);
    return (bytes)(halves){weights, 0};
}

/* The four sums of the numbered rows of a table that is four columns wide. */
ROWS_INLINE void sum_four(const int8_t* table, const uint32_t* rows, int count, int8_t* sums) {
    bytes total = narrow_row(table, rows[0], 4);
#pragma GCC unroll 16
    for (int at = 1; at < count; at++) total = added(total, narrow_row(table, rows[at], 4));
    memcpy(sums, &total, 4);
}

/* The rank of the highest of eight sums. Row numbers lie `stride` apart. */
ROWS_INLINE int best_of_eight(const int8_t* table, const uint16_t* rows, size_t stride, int count) {
    bytes total = narrow_row(table, rows[0], 8);
#pragma GCC unroll 16
    for (int at = 1; at < count; at++)
        total = added(total, narrow_row(table, rows[at * stride], 8));
    return largest(ranked((bytes)((halves)total | (halves){0, 0x8080808080808080u}), 0));
}
