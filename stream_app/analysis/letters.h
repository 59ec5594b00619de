/* Eight characters of a Python string as the bytes of one integer, the first in the low byte.
   A character past Latin-1 becomes some byte that is no letter of ASCII. */
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

static inline uint64_t narrowed(const uint16_t *text) {
    const __m128i wide = _mm_loadu_si128((const __m128i *)text);
    const __m128i narrow = _mm_packus_epi16(wide, wide);
    uint64_t bytes;
    memcpy(&bytes, &narrow, sizeof bytes);
    return bytes;
}
#else
static inline uint64_t narrowed(const uint16_t *text) {
    typedef uint16_t Wide __attribute__((vector_size(16)));
    typedef uint8_t Narrow __attribute__((vector_size(8)));
    Wide wide;
    memcpy(&wide, text, sizeof wide);
    return (uint64_t)__builtin_convertvector(wide | (Wide)(wide > 255), Narrow);
}
#endif

static inline uint64_t eight_characters(const void *text, size_t width) {
    uint64_t bytes = 0;
    if (width == 2) return narrowed(text);
    if (width == 1) memcpy(&bytes, text, sizeof bytes);
    for (int at = 0; width == 4 && at < 8; at++) {
        const uint32_t code = ((const uint32_t *)text)[at];
        bytes |= (uint64_t)(code > 255 ? 255 : code) << 8 * at;
    }
    return bytes;
}

/* How many of the bytes, from the lowest, are a to z. */
static inline int small_letters(uint64_t bytes) {
    const uint64_t each = 0x0101010101010101u, low = bytes & 127 * each;
    const uint64_t others = (bytes | ~(low + (128 - 'a') * each) | (low + (127 - 'z') * each));
    return others & 128 * each ? __builtin_ctzll(others & 128 * each) / 8 : 8;
}
