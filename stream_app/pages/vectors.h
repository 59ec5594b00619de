/* Searches that test sixteen bytes at once. text.pxd declares them for Cython. */
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define INLINED inline __attribute__((always_inline))
typedef const uint8_t Byte;
typedef uint8_t Sixteen __attribute__((vector_size(16)));

inline bool is_white(uint32_t c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f'; }

template <class Value = Sixteen> INLINED Value load(const void *start) {
    Value value;
    memcpy(&value, start, sizeof value);
    return value;
}

/* One to eight bytes as a number, from which the rest of the eight are shifted out.
   Of the bytes 61 62 63 ..., the first two give 0x6261000000000000. */
INLINED uint64_t first_bytes(Byte *start, int size) { return load<uint64_t>(start) << (64 - 8 * size); }

/* A comparison sets each byte that passes to FF. This keeps one bit of each, the first lowest. */
template <class Passed> INLINED uint64_t bits_of(Passed passed) {
#ifdef __SSE2__
    return _mm_movemask_epi8((__m128i)passed);
#else
    /* A sum by multiplication: byte n keeps bit n, and the product adds them up in its top byte.
       FF 00 FF 00 ... becomes 01 00 04 00 ..., whose sum is 00000101. */
    auto gathered = [](uint64_t eight) { return (eight & 0x8040201008040201) * 0x0101010101010101 >> 56; };
    return gathered(load<uint64_t>(&passed)) | gathered(load<uint64_t>((char *)&passed + 8)) << 8;
#endif
}

INLINED auto any_of(Sixteen bytes, std::initializer_list<uint8_t> wanted) {
    decltype(bytes == 0) passed = {};
    for (uint8_t each : wanted) passed |= bytes == each;
    return passed;
}
INLINED auto are_white(Byte *start) { return any_of(load(start), {' ', '\n', '\t', '\r', '\f'}); }

/* Stops at the first byte that passes the test, or under `WIDTH` bytes from the end, where the caller
   goes on byte by byte. One step should usually be enough, so that the processor guesses right. */
template <int WIDTH, class Test> INLINED Byte *skip_until(Byte *at, Byte *end, Test test) {
    for (; __builtin_expect(end - at >= WIDTH, 1); at += WIDTH) {
        uint64_t bits = 0;
        for (int part = 0; part < WIDTH; part += 16) bits |= bits_of(test(at + part)) << part;
        if (bits) return at + __builtin_ctzll(bits);
    }
    return at;
}

/* The next such byte, or the end. Unlike `memchr` it needs no call, so it suits short distances. */
INLINED Byte *find_near(Byte *at, Byte *end, uint8_t wanted) {
    at = skip_until<64>(at, end, [=](Byte *part) { return load(part) == wanted; });
    while (at < end && *at != wanted) at++;
    return at;
}

INLINED Byte *skip_white(Byte *at, Byte *end) {
    at = skip_until<32>(at, end, [](Byte *part) { return ~are_white(part); });
    while (at < end && is_white(*at)) at++;
    return at;
}

/* The next control character, second space in a row, or first byte that a wider or an invisible space
   also has. Near the end, any first byte beyond ASCII counts. The byte before `at` is read too. */
INLINED Byte *find_odd_space(Byte *at, Byte *end) {
    at = skip_until<16>(at, end, [](Byte *part) {
        const auto are_doubled = (load(part) == ' ') & (load(part - 1) == ' ');
        return (load(part) < ' ') | are_doubled | any_of(load(part), {0xC2, 0xE2, 0xE3, 0xEF});
    });
    for (; at < end; at++)
        if (*at > ' ' ? *at >= 0xC2 : *at < ' ' || at[-1] == ' ') break;
    return at;
}

/* Copies characters of any width, 32 at a time, for as long as they are ASCII. Gives how many. */
template <class Unit> size_t copy_ascii(const Unit *__restrict text, size_t size, char *__restrict out) {
    typedef Unit Part __attribute__((vector_size(16)));
    size_t at = 0;
    for (; at + 32 <= size; at += 32) {
        Part all = {};
        for (size_t part = 0; part < 32; part += 16 / sizeof(Unit)) all |= load<Part>(text + at + part);
        if (bits_of(all >> 7 == 0) != 0xFFFF) break;
        for (size_t each = 0; each < 32; each++) out[at + each] = text[at + each];
    }
    return at;
}
