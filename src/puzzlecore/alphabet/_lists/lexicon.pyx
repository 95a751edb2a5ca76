"""Distinct words with their weights, in a byte a letter: a fifth of the memory of a dict."""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_Resize
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Realloc
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, strcmp

cdef enum:
    FIRST_SLOTS = 1024


cdef inline void add_weight(Word* word, double weight) noexcept:
    """Knuth's two-sum, so that a million repeats of a tenth still add up to whole tenths."""
    cdef double total = word.weight + weight
    cdef double added = total - word.weight
    word.carry += (word.weight - (total - added)) + (weight - added)
    word.weight = total


@cython.final
cdef class Lexicon:
    def __cinit__(self):
        self.text, self.repeats = bytearray(), []
        self.grow()

    def __dealloc__(self):
        PyMem_Free(self.words)
        PyMem_Free(self.slots)

    def __len__(self):
        return self.count

    def spelled(self):
        return bytes(self.text)

    def write_weights(self, double[::1] weights):
        cdef size_t at
        for at in range(min(self.count, <size_t>weights.shape[0])):
            weights[at] = self.words[at].weight + self.words[at].carry

    cdef int add(self, const uint8_t* word, size_t size, uint64_t hash, weight) except -1:
        """Whether the word is new. Its size counts its zero. None weighs 1, however often."""
        cdef size_t start = len(self.text), at = (hash >> 32) & (self.capacity - 1)
        cdef Word* known
        if weight is not None and self.firsts is None and type(weight) is not int:
            self.firsts = [int(self.words[index].weight) for index in range(self.count)]
        while self.slots[at] != 0:
            if self.slots[at] >> 32 == hash >> 32:
                known = &self.words[<uint32_t>self.slots[at] - 1]
                if strcmp(PyByteArray_AS_STRING(self.text) + known.start, <const char*>word) == 0:
                    if weight is not None:
                        add_weight(known, weight)
                        if self.firsts is not None:
                            self.repeats.append((known - self.words, weight))
                    return False
            at = (at + 1) & (self.capacity - 1)
        PyByteArray_Resize(self.text, start + size)
        memcpy(PyByteArray_AS_STRING(self.text) + start, word, size)
        self.words[self.count].start = start
        self.words[self.count].weight = 1 if weight is None else weight
        self.words[self.count].carry = 0
        if self.firsts is not None:
            self.firsts.append(1 if weight is None else weight)
        self.count += 1
        self.slots[at] = hash >> 32 << 32 | self.count
        if 2 * self.count == self.capacity:
            self.grow()
        return True

    cdef int grow(self) except -1:
        cdef size_t old, at, capacity = max(2 * self.capacity, <size_t>FIRST_SLOTS)
        cdef Word* words = <Word*>PyMem_Realloc(self.words, capacity // 2 * sizeof(Word))
        cdef uint64_t* slots
        if words == NULL:
            raise MemoryError
        self.words = words
        slots = <uint64_t*>PyMem_Calloc(capacity, sizeof(uint64_t))
        if slots == NULL:
            raise MemoryError
        for old in range(self.capacity):
            if self.slots[old] != 0:
                at = (self.slots[old] >> 32) & (capacity - 1)
                while slots[at] != 0:
                    at = (at + 1) & (capacity - 1)
                slots[at] = self.slots[old]
        PyMem_Free(self.slots)
        self.slots, self.capacity = slots, capacity
        return 0
