/* Finds a fingerprint among the 16 of one cache line, without a branch on the outcome. */
#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>

static inline uint32_t matching_slots(const uint32_t *bucket, uint32_t fingerprint) {
    const __m128i wanted = _mm_set1_epi32((int)fingerprint), *quarter = (const __m128i *)bucket;
    __m128i equal[4];
    for (int i = 0; i < 4; i++) equal[i] = _mm_cmpeq_epi32(_mm_loadu_si128(quarter + i), wanted);
    return (uint32_t)_mm_movemask_epi8(
        _mm_packs_epi16(_mm_packs_epi32(equal[0], equal[1]), _mm_packs_epi32(equal[2], equal[3])));
}
#else
static inline uint32_t matching_slots(const uint32_t *bucket, uint32_t fingerprint) {
    uint32_t slots = 0;
    for (int i = 0; i < 16; i++) slots |= (uint32_t)(bucket[i] == fingerprint) << i;
    return slots;
}
#endif
