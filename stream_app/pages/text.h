/* Characters, hashes of names, and slices of valid UTF-8. text.pxd declares them for Cython. */
#pragma once

#include <Python.h>
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "stream_app/pages/vectors.h"

/* These three know only ASCII, where a capital differs from its small letter in the bit of 32. */
inline bool is_letter(Py_UCS4 c) { return 'a' <= (c | 32) && (c | 32) <= 'z'; }
inline bool is_digit(Py_UCS4 c) { return '0' <= c && c <= '9'; }
inline uint8_t lowered(uint8_t c) { return 'A' <= c && c <= 'Z' ? c | 32 : c; }

/* In UTF-8, a first byte opens with a 1 for each byte of its character, and every later byte with
   10. The other bits are the code point's: U+00E9 is 00011 101001, written 110 00011, 10 101001. */
inline bool is_continuation(uint8_t byte) { return (byte & 0xC0) == 0x80; }
inline int width_of(uint8_t first) { return 1 + (first >= 0xC0) + (first >= 0xE0) + (first >= 0xF0); }

inline Py_UCS4 character_at(const uint8_t *start) {
    const int width = width_of(*start);
    Py_UCS4 c = width == 1 ? *start : *start & 0x7F >> width;
    for (int at = 1; at < width; at++) c = c << 6 | (start[at] & 0x3F);
    return c;
}

inline int put_character(Py_UCS4 c, char *out) {
    const int width = c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
    for (int at = width - 1; at > 0; at--, c >>= 6) out[at] = 0x80 | (c & 0x3F);
    *out = width == 1 ? c : 0xFF00 >> width | c;
    return width;
}

/* Names are hashed by FNV-1a. The compiler works out a literal's hash, if told to unroll so far. */
enum { HASH_SEED = 0x011C9DC5 };
inline uint32_t hashed(uint32_t state, uint32_t value) { return (state ^ value) * 16777619u; }
/* Fibonacci hashing takes the top bits of a product: 1 becomes 0x9E3779B1, so slot 0x9E of 256. */
inline uint32_t slot_of(uint32_t hash, int bits) { return hash * 2654435761u >> (32 - bits); }

INLINED uint32_t hash_of(const char *name) {
    uint32_t hash = HASH_SEED;
    const int size = __builtin_strlen(name);
#pragma GCC unroll 32
    for (int at = 0; at < size; at++) hash = hashed(hash, (uint8_t)name[at]);
    return hash;
}

/* A map from hashes, whose entry 0 stands for any unknown one. Most names that are looked up are
   unknown, and the small, sparse slots tell that without leaving the cache. */
template <class Entry> struct NameTable {
    uint16_t slots[1 << 13] = {};
    std::vector<std::pair<uint32_t, Entry>> entries{1};

    uint16_t &number_of(uint32_t hash) {
        uint32_t slot = slot_of(hash, 13);
        while (slots[slot] && entries[slots[slot]].first != hash) slot = (slot + 1) % (1 << 13);
        return slots[slot];
    }
    Entry get(uint32_t hash) { return entries[number_of(hash)].second; }
    void add(uint32_t hash, Entry entry) {
        number_of(hash) = entries.size();
        entries.emplace_back(hash, entry);
    }
};

/* A vector that checks no bounds: its user makes room for many items, writes them and counts them. */
template <class Item> struct Array {
    Item *items = nullptr;
    size_t count = 0, capacity = 0;

    Array() = default;
    Array(const Array &) = delete;
    ~Array() { free(items); }
    Item *data() { return items; }
    Item *begin() { return items; }
    Item *end() { return items + count; }
    size_t size() { return count; }
    Item &operator[](size_t at) { return items[at]; }
    /* Leaves room for just so many more. */
    void fit(size_t more) {
        void *moved = realloc(items, (count + more) * sizeof(Item));
        if (!moved) throw std::bad_alloc();
        items = (Item *)moved, capacity = count + more;
    }
    INLINED void make_room(size_t more) {
        if (count + more > capacity) fit(count + 2 * more);
    }
    /* Copies eight at a time, since there are seldom more. Both sides need room for eight beyond. */
    INLINED void append(const Item *others, size_t more) {
        Item *out = items + count;
        size_t at = 0;
        do memcpy(out + at, load<std::array<Item, 8>>(others + at).data(), 8 * sizeof(Item));
        while ((at += 8) < more);
        count += more;
    }
};

/* A slice owns nothing. Its comparisons ignore the case of A to Z. */
struct Slice {
    const uint8_t *start;
    int size;

    Slice(const void *start = nullptr, int size = 0) : start((const uint8_t *)start), size(size) {}
    Slice(const std::string &text) : Slice(text.data(), text.size()) {}

    /* A byte or a character outside the slice is 0. */
    uint8_t operator[](int at) const { return 0 <= at && at < size ? start[at] : 0; }
    uint8_t from_end(int back) const { return (*this)[size - back]; }
    Py_UCS4 first() const { return size ? character_at(start) : 0; }
    Py_UCS4 second() const { return size ? after(width_of(*start)).first() : 0; }
    Py_UCS4 last() const { return after(without_last().size).first(); }
    bool is_one_character() const { return size && size == width_of(*start); }

    Slice before(int end) const { return {start, std::min(end, size)}; }
    Slice after(int skipped) const { return {start + std::min(skipped, size), std::max(size - skipped, 0)}; }
    Slice without_last() const {
        int at = std::max(size - 1, 0);
        while (at && is_continuation(start[at])) at--;
        return {start, at};
    }
    Slice stripped() const {
        Slice rest = size && is_white(*start) ? after(skip_white(start, start + size) - start) : *this;
        /* Leading zeros count the white bytes at the end, which have the top bits: a letter and
           two spaces give 110..., whose complement 001... has two. */
        while (rest.size >= 16 && is_white(rest.start[rest.size - 1]))
            rest.size -= __builtin_clzll(~(bits_of(are_white(rest.start + rest.size - 16)) << 48));
        while (rest.size && is_white(rest.start[rest.size - 1])) rest.size--;
        return rest;
    }
    /* Splits off what comes before the next separator, and keeps what follows it. */
    Slice take(uint8_t separator) {
        const Slice piece = before(find(separator));
        *this = after(piece.size + 1);
        return piece;
    }

    /* The next such byte, or `size`. The C library searches with vector instructions. */
    int find(uint8_t wanted, int from = 0) const {
        const void *match = from < size ? memchr(start + from, wanted, size - from) : nullptr;
        return match ? (const uint8_t *)match - start : size;
    }
    int count(uint8_t wanted) const { return std::count(start, start + size, wanted); }
    int characters() const {
        int count = size;
        for (Slice rest = *this; rest.size; rest = rest.after(240)) {
            uint8_t later = 0; /* The compiler adds up sixteen sums of one byte at once. */
            for (int at = 0; at < std::min(rest.size, 240); at++) later += is_continuation(rest.start[at]);
            count -= later;
        }
        return count;
    }

    bool starts_with(Slice prefix) const {
        return size >= prefix.size && lowered(*start) == lowered(*prefix.start) &&
               !strncasecmp((const char *)start, (const char *)prefix.start, prefix.size);
    }
    bool contains(Slice part) const {
        for (int at = 0; at <= size - part.size; at++)
            if (Slice(start + at, part.size).starts_with(part)) return true;
        return false;
    }
    bool starts_with(const char *prefix) const { return starts_with(Slice(prefix, strlen(prefix))); }
    bool contains(const char *part) const { return contains(Slice(part, strlen(part))); }
    bool equals(const char *word) const { return size == (int)strlen(word) && starts_with(word); }
    /* These two take a list that is parted by spaces. */
    bool contains_any(const char *list) const {
        for (Slice parts(list, strlen(list)); size && parts.size;)
            if (contains(parts.take(' '))) return true;
        return false;
    }
    bool is_among(const char *list) const {
        for (Slice words(list, strlen(list)), word; size && words.size;)
            if ((word = words.take(' ')).size == size && starts_with(word)) return true;
        return false;
    }

    /* How many letters and digits it opens with, up to `most`. */
    int word_size(int most) const {
        return most && Py_UNICODE_ISALNUM(first()) ? 1 + after(width_of(*start)).word_size(most - 1) : 0;
    }
    /* The whole number that it opens with, up to nine digits of it. */
    int number(int otherwise) const {
        const Slice digits = stripped().before(9);
        int at = 0, value = 0;
        while (is_digit(digits[at])) value = 10 * value + digits[at++] - '0';
        return at ? value : otherwise;
    }
    uint32_t hash() const {
        uint32_t state = HASH_SEED;
        for (int at = 0; at < size; at++) state = hashed(state, lowered(start[at]));
        return state;
    }
};
