"""Lay chains out in the tiles that the reinsertion kernel scores at once.

An item's shelf has the short chains with that item, less the item itself. Those with the same
two neighbours of it share tiles, which add to one range of places. The few that such a group has
left over go into mixed tiles, so that many items or few chains do not leave the vectors nearly
empty. A long chain would cost the square of its length that way, so those stand once, on a shelf
of their own.

Chains come sorted, so those of a tile begin alike, which gives it a good witness.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memchr, memcmp, memmove

from puzzlecore._simd.cache cimport CACHE_LINE, line_aligned, prefetch
from puzzlecore._ordering.annealing.walks.walk cimport ORDER_BYTES

import numpy as np

cdef enum:
    LEAST_FILL = 5  # A shared tile is one part in so many full. With less, mixing costs less.
    WIDEST = 64
    GROUPS = ORDER_BYTES * ORDER_BYTES  # Pairs of neighbours.

cdef struct Occurrence:
    uint32_t chain
    uint8_t length  # Without the item.
    uint8_t at  # Of the item in the chain, or past its end.
    uint8_t before
    uint8_t after

cdef struct Span:  # The members of one tile.
    const Occurrence* members
    size_t count
    int length  # Of the longest.


cdef class Shelf:
    """Tiles, and the owner of their memory."""


cdef inline int group_of(const Occurrence* member) noexcept nogil:
    return member.before * ORDER_BYTES + member.after


cdef int by_length(const void* first, const void* second) noexcept nogil:
    cdef const Span* one = <const Span*>first
    cdef const Span* other = <const Span*>second
    if one.length != other.length:
        return one.length - other.length
    return (one.members > other.members) - (one.members < other.members)


@cython.final
cdef class ShelfBuilder:
    """Builds one shelf. Chains of `shortest` to `longest` items go on it."""

    cdef const uint8_t[::1] codes
    cdef const int64_t[::1] starts, weights
    cdef size_t width, count
    cdef int shortest, longest
    cdef Shelf shelf
    cdef list drafts
    cdef Occurrence* members
    cdef Span* spans

    def __init__(self, chains, size_t width, int shortest, int longest):
        if width > WIDEST or len(chains) >> 32:
            raise ValueError("too many chains for the annealer's tables")
        self.codes, self.starts, self.weights = chains.codes, chains.starts, chains.weights
        self.width, self.shortest, self.longest = width, shortest, longest
        self.shelf, self.drafts = Shelf(), []
        self.shelf.memory = []
        self.members = <Occurrence*>zeros(self.drafts, len(chains) * sizeof(Occurrence))

    def of_item(self, int item):
        with nogil:
            self.find(item)
        self.group()
        return self.built(False)

    def of_whole_chains(self, bint is_long):
        """Shared tiles whose neighbours are the two ends, or else long tiles."""
        cdef size_t chain
        cdef int64_t length
        with nogil:
            for chain in range(<size_t>self.weights.shape[0]):
                length = self.starts[chain + 1] - self.starts[chain]
                if self.shortest <= length <= self.longest:
                    self.members[self.count] = Occurrence(chain, length, ORDER_BYTES, FIRST, LAST)
                    self.count += 1
        self.spans = <Span*>zeros(self.drafts, (self.count // self.width + 1) * sizeof(Span))
        self.cut(self.members, self.count)
        self.end_witnessed()
        return self.built(is_long)

    cdef void find(self, int item) noexcept nogil:
        cdef const uint8_t* codes = &self.codes[0]
        cdef const uint8_t* end = codes + self.codes.shape[0]
        cdef const uint8_t* found = <const uint8_t*>memchr(codes, item, end - codes)
        cdef size_t chain = 0
        cdef int64_t length, at
        while found:
            while self.starts[chain + 1] <= found - codes:
                chain += 1
            at = found - codes - self.starts[chain]
            length = self.starts[chain + 1] - self.starts[chain]
            if self.shortest <= length <= self.longest:
                self.members[self.count] = Occurrence(
                    chain, length - 1, at,
                    (found - 1)[0] if at else FIRST, found[1] if at + 1 < length else LAST,
                )
                self.count += 1
            found = <const uint8_t*>memchr(found + 1, item, end - found - 1)

    cdef int group(self) except -1:
        """Sort the members by their neighbours, then the leftovers by length, and cut them up."""
        cdef size_t* ends = <size_t*>zeros(self.drafts, (GROUPS + 1) * sizeof(size_t))
        cdef Occurrence* grouped = <Occurrence*>zeros(self.drafts, self.count * sizeof(Occurrence))
        cdef size_t at, start = 0, spare, leftovers = 0
        cdef int group, length
        cdef size_t most_tiles = self.count * LEAST_FILL // self.width + 1
        self.spans = <Span*>zeros(self.drafts, most_tiles * sizeof(Span))
        with nogil:
            for at in range(self.count):
                ends[group_of(&self.members[at]) + 1] += 1
            for group in range(GROUPS):
                ends[group + 1] += ends[group]
            for at in range(self.count):
                group = group_of(&self.members[at])
                grouped[ends[group]], ends[group] = self.members[at], ends[group] + 1
            for group in range(GROUPS):
                spare = (ends[group] - start) % self.width
                if spare * LEAST_FILL >= self.width:
                    spare = 0
                self.cut(grouped + start, ends[group] - start - spare)
                for at in range(ends[group] - spare, ends[group]):
                    self.members[leftovers], leftovers = grouped[at], leftovers + 1
                start = ends[group]
        self.end_witnessed()
        cdef Occurrence* mixed = <Occurrence*>zeros(self.drafts, leftovers * sizeof(Occurrence))
        start = 0
        for length in range(self.longest):
            for at in range(leftovers):
                if self.members[at].length == length:
                    mixed[start], start = self.members[at], start + 1
        self.cut(mixed, leftovers)
        return 0

    cdef void cut(self, const Occurrence* members, size_t count) noexcept nogil:
        cdef size_t lane, at = 0
        cdef Span span
        while at < count:
            span = Span(members + at, min(self.width, count - at), 0)
            for lane in range(span.count):
                span.length = max(span.length, span.members[lane].length)
            self.spans[self.shelf.tiles.count] = span
            self.shelf.tiles.count += 1
            at += self.width

    cdef void end_witnessed(self) noexcept:
        """Put the tiles so far in order of length, so that the kernel's loops are predictable."""
        self.shelf.tiles.witnessed = self.shelf.tiles.count
        qsort(self.spans, self.shelf.tiles.count, sizeof(Span), by_length)

    cdef Shelf built(self, bint is_long):
        cdef Tiles* tiles = &self.shelf.tiles
        cdef size_t at, rows = 0, width = self.width
        tiles.tiles = <Tile*>zeros(self.shelf.memory, tiles.count * sizeof(Tile))
        with nogil:
            for at in range(tiles.count):
                tiles.tiles[at] = self.shape(self.spans[at], rows)
                rows += tiles.tiles[at].length
                if at >= tiles.witnessed:
                    rows += WEIGHT_ROWS + 2
                else:
                    rows += WEIGHT_ROWS if is_long else tiles.tiles[at].digits
        if rows >> 32:
            raise MemoryError("no memory for the annealer's tables")
        tiles.rows = <uint8_t*>zeros(self.shelf.memory, rows * width + SPARE_BYTES)
        tiles.witnesses = <uint8_t*>zeros(
            self.shelf.memory, (tiles.witnessed + width) * WITNESS_ROWS
        )
        with nogil:
            for at in range(tiles.count):
                self.fill(at, is_long)
            for at in range(tiles.witnessed):
                self.add_witness(at)
        return self.shelf

    cdef Tile shape(self, Span span, size_t first_row) noexcept nogil:
        cdef Tile tile = Tile(first_row, span.length, 1, span.members.before, span.members.after)
        cdef uint64_t bits = 0
        cdef size_t lane
        for lane in range(span.count):
            bits |= self.weights[span.members[lane].chain]
        while bits >> 8:
            tile.digits, bits = tile.digits + 1, bits >> 8
        return tile

    cdef void fill(self, size_t index, bint is_long) noexcept nogil:
        """Spare columns repeat the last chain, with no weight."""
        cdef Span span = self.spans[index]
        cdef Tile tile = self.shelf.tiles.tiles[index]
        cdef size_t lane, row, nth, width = self.width
        cdef uint8_t* rows = self.shelf.tiles.rows + tile.first_row * width
        cdef uint8_t* tail = rows + tile.length * width
        cdef const uint8_t* chains[WIDEST]
        cdef int64_t weights[WIDEST]
        cdef Occurrence member
        cdef int64_t weight
        for lane in range(width):
            member = span.members[min(lane, span.count - 1)]
            chains[lane] = &self.codes[self.starts[member.chain]]
            weights[lane] = self.weights[member.chain] if lane < span.count else 0
            prefetch(chains[lane])
        for lane in range(width):
            member = span.members[min(lane, span.count - 1)]
            for row in range(tile.length):
                nth = min(row, <size_t>member.length - 1)
                rows[row * width + lane] = chains[lane][nth + (nth >= member.at)]
            weight = weights[lane]
            if index >= self.shelf.tiles.witnessed:
                (<int64_t*>tail)[lane] = weight
                tail[WEIGHT_ROWS * width + lane] = member.before
                tail[(WEIGHT_ROWS + 1) * width + lane] = member.after
            elif is_long:
                (<int64_t*>tail)[lane] = weight
            else:
                for row in range(tile.digits):
                    tail[row * width + lane] = <uint8_t>(weight >> 8 * (tile.digits - 1 - row))

    cdef void add_witness(self, size_t index) noexcept nogil:
        """The items with which all chains of the tile begin, then the neighbours."""
        cdef const Tiles* tiles = &self.shelf.tiles
        cdef Tile tile = tiles.tiles[index]
        cdef size_t row, length = 0, width = self.width
        cdef const uint8_t* rows = tiles.rows + tile.first_row * width
        cdef uint8_t items[ORDER_BYTES + 2]
        while length < tile.length and not memcmp(rows, rows + 1, width - 1):
            items[length], length, rows = rows[0], length + 1, rows + width
        if tile.before != FIRST and not memchr(items, tile.before, length):
            items[length], length = tile.before, length + 1
        if tile.after != LAST and not memchr(items, tile.after, length):
            items[length], length = tile.after, length + 1
        if length > WITNESS_ROWS:
            memmove(items, items + length - WITNESS_ROWS, WITNESS_ROWS)
            length = WITNESS_ROWS
        cdef uint8_t* column = tiles.witnesses + index // width * width * WITNESS_ROWS
        for row in range(<size_t>WITNESS_ROWS if length else 0):
            column[row * width + index % width] = items[min(row, length - 1)]


cdef void* zeros(list owner, size_t size) except NULL:
    """Aligned memory that lasts as long as its owner."""
    cdef uint8_t[::1] block = np.zeros(size + CACHE_LINE, np.uint8)
    owner.append(block)
    return line_aligned(&block[0])
