"""Tells a misspelling from jargon: a misspelling is near a common word.

Two spellings are near if dropping at most one letter from each makes them equal, which covers a
letter added, lost, changed or swapped; or if both are long and have the same consonant sounds.
"""

import numpy as np

cdef enum:
    SHORTEST_BY_SOUND = 7
    MOST_KEYS = LONGEST_SPELLING + 2


cdef inline uint32_t _mix(uint32_t key, uint32_t letter) noexcept nogil:
    cdef uint32_t golden_ratio = 0x9E3779B1U
    key = (key ^ letter) * golden_ratio
    return key ^ key >> 15


cdef uint32_t _sound_key(const char* letters, int length) noexcept nogil:
    cdef uint32_t key = _mix(2, letters[0])
    cdef char letter, last = letters[0]
    cdef int at
    for at in range(1, length):
        letter = letters[at]
        if letter in b"ckqz":
            letter = b"s"
        if letter != last and letter not in b"aeiouyh":
            key = _mix(key, letter)
        last = letter
    return key


cdef int _keys(const char* letters, int length, uint32_t* keys) noexcept nogil:
    cdef int dropped, at
    for dropped in range(length + 1):
        keys[dropped] = 1
        for at in range(length):
            if at != dropped:
                keys[dropped] = _mix(keys[dropped], letters[at])
    if length < SHORTEST_BY_SOUND:
        return length + 1
    keys[length + 1] = _sound_key(letters, length)
    return length + 2


cdef class NearWords:
    def __init__(self, words):
        cdef uint32_t keys[MOST_KEYS]
        cdef bytes letters
        cdef int at
        spellings = [word.encode() for word in words if len(word.encode()) <= LONGEST_SPELLING]
        # A slot always stays empty, so every search ends.
        room = sum(map(len, spellings)) + 2 * len(spellings)
        self.slots = np.zeros(2 ** (room * 5 // 4 + 1).bit_length(), np.uint32)
        for letters in spellings:
            for at in range(_keys(letters, len(letters), keys)):
                self._slot(keys[at])[0] = keys[at]

    def __contains__(self, str word):
        cdef bytes letters = word.encode()
        return len(letters) <= LONGEST_SPELLING and self.holds(letters, len(letters))

    cdef bint holds(self, const char* letters, int length) noexcept nogil:
        cdef uint32_t keys[MOST_KEYS]
        cdef int at
        for at in range(_keys(letters, length, keys)):
            if self._slot(keys[at])[0]:
                return True
        return False

    cdef uint32_t* _slot(self, uint32_t key) noexcept nogil:
        cdef size_t mask = self.slots.shape[0] - 1, at = key & mask
        while self.slots[at] and self.slots[at] != key:
            at = (at + 1) & mask
        return &self.slots[at]
