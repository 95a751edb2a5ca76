"""Sort chains where they lie, a letter at a time, in time and memory that are linear.

A text holds chains of bytes from 1 to 127, each with a zero after it.
"""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset, strlen

cdef enum:
    BYTES = 128
    FEW = 24  # Up to here, insertion costs less than a pass over the buckets.
    KEY_SIZE = 4

cdef struct Item:
    uint32_t key  # The chain's next bytes, which spare most visits to the text.
    uint32_t chain

cdef struct Sorter:
    const uint8_t* text
    const int64_t* starts
    int64_t* ranks
    int64_t distinct  # Among the chains that have their rank.
    Item* spare


cdef inline uint32_t key_at(const uint8_t* letter) noexcept nogil:
    cdef uint32_t key = 0
    for _ in range(KEY_SIZE):
        key = key << 8 | letter[0]
        letter += letter[0] != 0
    return key


cdef void rank_equals(Sorter* sorter, const Item* items, size_t count) noexcept nogil:
    cdef size_t at
    for at in range(count):
        sorter.ranks[items[at].chain] = sorter.distinct
    sorter.distinct += 1


cdef void rank_few(Sorter* sorter, Item* items, size_t count, size_t depth) noexcept nogil:
    cdef size_t at, place, first = 0
    cdef Item item
    for at in range(1, count):
        item, place = items[at], at
        while place > 0 and items[place - 1].key > item.key:
            items[place] = items[place - 1]
            place -= 1
        items[place] = item
    for at in range(1, count + 1):
        if at == count or items[at].key != items[first].key:
            if at - first == 1 or items[first].key & 0xFF == 0:
                rank_equals(sorter, items + first, at - first)
            else:
                rank_from(sorter, items + first, at - first, depth - depth % KEY_SIZE + KEY_SIZE)
            first = at


cdef void rank_from(Sorter* sorter, Item* items, size_t count, size_t depth) noexcept nogil:
    """Give the next ranks to chains that agree in their first `depth` bytes."""
    cdef uint32_t ends[BYTES]
    cdef uint32_t size, first = 0
    cdef int byte
    cdef size_t at, shift = 8 * (KEY_SIZE - 1 - depth % KEY_SIZE)
    if depth % KEY_SIZE == 0:
        for at in range(count):
            items[at].key = key_at(sorter.text + sorter.starts[items[at].chain] + depth)
    if count <= FEW:
        rank_few(sorter, items, count, depth)
        return
    memset(ends, 0, sizeof(ends))
    for at in range(count):
        ends[items[at].key >> shift & (BYTES - 1)] += 1
    for byte in range(BYTES):
        size, ends[byte] = ends[byte], first
        first += size
    for at in range(count):
        byte = items[at].key >> shift & (BYTES - 1)
        sorter.spare[ends[byte]] = items[at]
        ends[byte] += 1
    memcpy(items, sorter.spare, count * sizeof(Item))
    first = 0
    for byte in range(BYTES):
        size = ends[byte] - first
        if size == 1 or (size > 1 and byte == 0):
            rank_equals(sorter, items + first, size)
        elif size > 1:
            rank_from(sorter, items + first, size, depth + 1)
        first += size


def rank(bytes text not None, const int64_t[::1] starts, int64_t[::1] ranks):
    """Write each chain's place among the distinct ones, and return how many those are."""
    cdef size_t at, count = starts.shape[0]
    cdef Item* items = <Item*>PyMem_Malloc(2 * count * sizeof(Item))
    cdef Sorter sorter
    if items == NULL:
        raise MemoryError
    sorter.text, sorter.starts, sorter.ranks = text, &starts[0], &ranks[0]
    sorter.distinct, sorter.spare = 0, items + count
    with nogil:
        for at in range(count):
            items[at].chain = <uint32_t>at
        rank_from(&sorter, items, count, 0)
    PyMem_Free(items)
    return sorter.distinct


def gather(bytes text not None, const int64_t[::1] starts, int64_t[::1] counts):
    """The text of the chains at these starts, which all differ. Counts each of its bytes."""
    cdef const char* source = text
    cdef char* target
    cdef Py_ssize_t chain, at, length, size = 0
    gathered = PyBytes_FromStringAndSize(NULL, len(text))
    target = PyBytes_AS_STRING(gathered)
    with nogil:
        for chain in range(starts.shape[0]):
            length = strlen(source + starts[chain]) + 1
            memcpy(target + size, source + starts[chain], length)
            size += length
        for at in range(size):
            counts[target[at]] += 1
    return gathered[:size]
