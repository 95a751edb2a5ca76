from libc.stdint cimport int64_t, uint8_t, uint64_t

cdef struct Word:
    int64_t start  # In the text.
    double weight
    double carry  # What rounding took from the sum of its weights.


cdef class Lexicon:
    cdef bytearray text  # Each word's bytes, and then a zero.
    cdef Word* words
    cdef size_t count
    cdef uint64_t* slots  # The high half of a word's hash, then its number from 1; or 0.
    cdef size_t capacity  # Of the slots. There is room for half as many words.
    # The weights themselves, as `GivenWeights` has them. None until one is not an int.
    cdef readonly list firsts, repeats

    cdef int add(self, const uint8_t* word, size_t size, uint64_t hash, weight) except -1
    cdef int grow(self) except -1
