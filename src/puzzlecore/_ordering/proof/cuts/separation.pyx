"""Find cycles that the linear program's solution keeps too much of.

The *length* of the arc from a to b is how far the solution has b before a, from 0 to WHOLE. Every
order goes against an arc of each cycle, so a cycle that is shorter than WHOLE is a cut.

Most cuts would not raise the bound. A pair's *spare* is the weight that no cycle has claimed yet,
and cuts are chosen as a greedy packing would choose them: each through the most spare, which it
then uses up. The program needs a fraction of the rows, and far fewer pivots.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint16_t

from puzzlecore._simd.stop cimport stop_requested

import numpy as np

WHOLE = 1 << LENGTH_BITS
ABSENT = 2 * WHOLE  # The length, both ways, of a pair without a margin.

cdef enum:
    LENGTH_BITS = 24
    SHORT_ENOUGH = (1 << LENGTH_BITS) - 64  # A cycle that is any longer may be rounding.
    CYCLES_AN_ARC = 4  # In one round. More cover a heavy arc sooner, and crowd out the others.
    USED_UP = -1  # As a spare.
    # A key of the heap is a path's length, then its toll, then its last item.
    ITEM_BITS = 13
    TOLL_BITS = 20


cdef inline void push(int64_t* heap, Py_ssize_t size, int64_t key) noexcept nogil:
    while size and heap[(size - 1) // 2] > key:
        heap[size] = heap[(size - 1) // 2]
        size = (size - 1) // 2
    heap[size] = key


cdef inline int64_t pop(int64_t* heap, Py_ssize_t size) noexcept nogil:
    cdef int64_t least = heap[0], key = heap[size - 1]
    cdef Py_ssize_t at = 0, child = 1
    while child < size - 1:
        child += heap[child + 1] < heap[child]
        if heap[child] >= key:
            break
        heap[at] = heap[child]
        at, child = child, 2 * child + 1
    heap[at] = key
    return least


@cython.final
cdef class Separator:
    cdef const int32_t[:, ::1] lengths
    cdef int32_t[:, ::1] spares
    cdef const int64_t[::1] starts  # Where each item's rivals begin:
    cdef const uint16_t[::1] rivals  # the items with which it has a margin.
    cdef bint is_complete  # All are rivals, so a short cycle always has a short triangle.
    cdef int64_t[::1] heap, keys
    cdef uint16_t[::1] came_from, cycle

    def __init__(self, lengths, spares):
        """The caller changes both between rounds, but not which pairs are ABSENT."""
        size, is_rival = len(lengths), lengths != ABSENT
        self.lengths, self.spares = lengths, spares
        self.starts = np.append(0, is_rival.sum(axis=1).cumsum()).astype(np.int64)
        self.rivals = np.broadcast_to(np.arange(size, dtype=np.uint16), (size, size))[is_rival]
        self.is_complete = len(self.rivals) == size * (size - 1)
        self.heap = np.empty(len(self.rivals) + 1, np.int64)
        self.keys = np.empty(size, np.int64)
        self.came_from, self.cycle = np.empty((2, size), np.uint16)

    def cuts(
        self, const uint16_t[::1] tails, const uint16_t[::1] heads, Py_ssize_t room,
        bint may_share, const uint8_t[::1] stop,
    ):
        """Cuts through these arcs, until they have `room` items: their sizes, and their items.

        Unless `stop` is set, there is none only if no cycle through any of the arcs is short.
        If they `may_share`, each arc that is not used up gets one cut, even through those that are.
        """
        cdef uint16_t[::1] sizes = np.empty(room, np.uint16)
        cdef uint16_t[::1] items = np.empty(room + len(self.cycle), np.uint16)
        cdef Py_ssize_t arc, nth, count = 0, filled = 0
        cdef int size, _repeat
        with nogil:
            for arc in range(tails.shape[0]):
                if filled >= room or stop_requested(<const char*>&stop[0]):
                    break
                for _repeat in range(1 if may_share else CYCLES_AN_ARC):
                    size = self.find(tails[arc], heads[arc], may_share) if filled < room else 0
                    if not size:
                        break
                    self.use_up(size)
                    for nth in range(size):
                        items[filled + nth] = self.cycle[nth]
                    sizes[count] = <uint16_t>size
                    count, filled = count + 1, filled + size
        return np.array(sizes[:count], np.intp), np.array(items[:filled])

    cdef int find(self, int tail, int head, bint may_share) noexcept nogil:
        """Put a cut through the arc into `cycle`, and return its size, or 0."""
        cdef int limit = SHORT_ENOUGH - self.lengths[tail, head]
        if limit <= 0 or self.spares[tail, head] == USED_UP:
            return 0
        if may_share:
            return self.find_path(tail, head, limit, True)
        if self.find_triangle(tail, head, limit):
            return 3
        return 0 if self.is_complete else self.find_path(tail, head, limit, False)

    cdef bint find_triangle(self, int tail, int head, int limit) noexcept nogil:
        cdef int64_t at, shortfall, spare, merit, best = 0
        cdef int third, closing
        for at in range(self.starts[head], self.starts[head + 1]):
            third = self.rivals[at]
            # From the tail's row, which is in the cache. An absent pair stays too long.
            closing = (1 << LENGTH_BITS) - self.lengths[tail, third]
            shortfall = limit - self.lengths[head, third] - (-closing if closing < 0 else closing)
            spare = min(self.spares[head, third], self.spares[tail, third])
            # The small scrambled term keeps ties from all choosing one item.
            merit = max(shortfall, 0) * (32 * (spare + 1) - (third * 13 + head * 7 + tail) % 32)
            if spare != USED_UP and merit > best:
                best, self.cycle[2] = merit, <uint16_t>third
        self.cycle[0], self.cycle[1] = <uint16_t>tail, <uint16_t>head
        return best > 0

    cdef int find_path(self, int tail, int head, int limit, bint may_share) noexcept nogil:
        """Dijkstra's search. Of the shortest paths it takes one with few arcs, and wide ones."""
        cdef int64_t* heap = &self.heap[0]
        cdef int64_t at, key, onward, too_long = <int64_t>limit << TOLL_BITS
        cdef Py_ssize_t waiting = 1
        cdef int item, rival, spare, size, need = self.spares[tail, head]
        for item in range(self.keys.shape[0]):
            self.keys[item] = too_long
        self.keys[head], heap[0] = 0, head
        while waiting:
            key = pop(heap, waiting)
            waiting -= 1
            key, item = key >> ITEM_BITS, key & ((1 << ITEM_BITS) - 1)
            if key >= self.keys[tail]:
                break
            if key > self.keys[item]:
                continue
            for at in range(self.starts[item], self.starts[item + 1]):
                rival = self.rivals[at]
                spare = self.spares[item, rival]
                onward = key + (<int64_t>self.lengths[item, rival] << TOLL_BITS)
                onward += 2 + (spare < need)
                if onward < self.keys[rival] and (may_share or spare != USED_UP):
                    self.keys[rival], self.came_from[rival] = onward, <uint16_t>item
                    push(heap, waiting, onward << ITEM_BITS | rival)
                    waiting += 1
        if self.keys[tail] == too_long:
            return 0
        item, size = tail, 1
        while item != head:
            item, size = self.came_from[item], size + 1
        item = tail
        for at in range(size - 1, -1, -1):
            self.cycle[at] = <uint16_t>item
            item = self.came_from[item] if at else item
        return size

    cdef void use_up(self, int size) noexcept nogil:
        cdef int nth, tail, head
        cdef int64_t left, least = INT64_MAX
        for nth in range(size):
            left = self.spares[self.cycle[nth], self.cycle[(nth + 1) % size]]
            least = least if left == USED_UP else min(least, left)
        for nth in range(size):
            tail, head = self.cycle[nth], self.cycle[(nth + 1) % size]
            left = self.spares[tail, head] - least
            left = left if left > 0 else USED_UP
            self.spares[tail, head] = self.spares[head, tail] = <int32_t>left
