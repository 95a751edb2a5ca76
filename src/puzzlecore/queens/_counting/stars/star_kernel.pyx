"""Fill the tables of a tile's two stars, and multiply them.

A table has a cache line for each cell, with a number for each lane of the star. The colour split's
own kernel stores once for each placement. This one stores once for a list and a pair of columns.
"""

cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from puzzlecore._simd.bits cimport popcount
from puzzlecore._simd.cache cimport CACHE_LINE, line_aligned, prefer_large_pages
from puzzlecore._simd.vectors.slices cimport SLICE_LANES
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._counting.stars.cells cimport MOST_SHIFT, SlotCells, most_cells
from puzzlecore.queens._counting.stars.filling cimport StarFiller, fill_table, set_up_filler
from puzzlecore.queens._counting.stars.lists cimport SHEAF_ROOM
from puzzlecore.queens._counting.stars.products cimport (
    CELL_LIMIT, BoardProduct, Term, multiply_board,
)
from puzzlecore.queens._counting.stars.wanted cimport list_wanted

cdef enum:
    WHITE_TABLES = 2 * SLICE_LANES  # For each black member, in each window.
    TABLES = WHITE_TABLES + SLICE_LANES
    LARGE_PAGES_N = 20  # A smaller board would spend longer on clearing them than they save.


@cython.final
cdef class StarCounter:
    """One worker's memory. Set a star, then a slot, and fill that colour's tables.

    Tests limit the room of a level and the size of a cell, to take small boards the way of large.
    """

    cdef void* memory
    cdef StarFiller* filler
    cdef uint32_t* tables
    cdef size_t table_size
    cdef const uint16_t[::1] keys
    cdef uint64_t cell_limit

    def __cinit__(self, int n, keys, size_t room=SHEAF_ROOM, uint64_t cell_limit=CELL_LIMIT):
        # An odd number of lines, so that the tables fall on different sets of the cache.
        self.table_size = (most_cells(n // 2) | 1) * SLICE_LANES
        cdef size_t size = sizeof(StarFiller) + TABLES * self.table_size * sizeof(uint32_t)
        self.memory = calloc(1, size + 2 * CACHE_LINE)
        if not self.memory:
            raise MemoryError("no memory for the tables of the stars")
        if n >= LARGE_PAGES_N:
            prefer_large_pages(self.memory, size)
        self.filler = <StarFiller*>line_aligned(self.memory)
        self.tables = <uint32_t*>line_aligned(self.filler + 1)
        self.keys, self.cell_limit = keys, min(cell_limit, <uint64_t>CELL_LIMIT)
        set_up_filler(self.filler, n, min(room, <size_t>SHEAF_ROOM))

    def __dealloc__(self):
        free(self.memory)

    def set_star(self, bint colour, uint32_t trunk, list lanes):
        """Each lane's inner rows are the trunk and two more. With no trunk they may be any."""
        cdef StarFiller* filler = self.filler
        cdef int lane
        if not 0 < len(lanes) <= SLICE_LANES:
            raise ValueError(f"a star cannot have {len(lanes)} lanes")
        filler.colour, filler.trunk, filler.lanes = colour, trunk, len(lanes)
        for lane in range(filler.lanes):
            filler.lane_rows[lane] = lanes[lane]
        filler.size = popcount(filler.lane_rows[0])

    def set_slot(self, uint32_t outer_set, unsigned shifts, key):
        """With a `key`, cells with a greater one may be left empty."""
        cdef StarFiller* filler = self.filler
        cdef const uint16_t* keys = self.keys_if(key)
        cdef int most_key = key or 0
        if shifts > MOST_SHIFT:
            raise ValueError(f"a slot cannot have {shifts} shifts")
        filler.outer_set, filler.shifts = outer_set, shifts
        if filler.trunk:
            with nogil:
                list_wanted(&filler.wanted, &filler.cells, filler.size, shifts, keys, most_key)

    def fill(self, size_t first_table, list outer_rows, bytearray stop):
        """Fill a table for each set of outer rows. They are meaningless once `stop` is set."""
        cdef StarFiller* filler = self.filler
        cdef uint32_t sets[WHITE_TABLES]
        cdef size_t at, count = len(outer_rows)
        if first_table + count > <size_t>(SLICE_LANES if filler.colour else WHITE_TABLES):
            raise ValueError(f"a tile cannot have {first_table + count} tables of this colour")
        for at in range(count):
            sets[at] = outer_rows[at]
        filler.stop, filler.lacked_room, filler.most_in_cell = stop, False, 0
        with nogil:
            for at in range(count):
                if not stop_requested(filler.stop):
                    filler.table = self.table_at(filler.colour, first_table + at)
                    fill_table(filler, sets[at])
        if filler.lacked_room or filler.most_in_cell >= self.cell_limit:
            raise OverflowError("a table of the stars could overflow; count with another method")

    def table(self, size_t table, size_t lane):
        """One lane of a table that was just filled: its cells that have placements."""
        cdef SlotCells* cells = &self.filler.cells
        cdef uint32_t* found = self.table_at(self.filler.colour, table) + lane
        cdef size_t at, size = self.filler.size
        return {
            cells.columns[cells.first[size] + at]: found[at * SLICE_LANES]
            for at in range(cells.count[self.filler.shifts][size])
            if found[at * SLICE_LANES]
        }

    def multiply(self, const int[::1] terms, int size, int white_shift, int black_shift, key):
        """The weighted sum of a board's products, over white's cells of a size, up to the `key`."""
        cdef BoardProduct product = BoardProduct(
            <const Term*>&terms[0], terms.shape[0] * sizeof(int) // sizeof(Term),
            self.table_at(0, 0), self.table_at(1, 0), self.table_size, size, white_shift,
            black_shift, self.keys_if(key), key or 0, 0, 0,
        )
        with nogil:
            multiply_board(&product, &self.filler.cells)
        return (<object>product.high << 32) + product.low

    cdef const uint16_t* keys_if(self, key) except? NULL:
        if key is None:
            return NULL
        return &self.keys[0]

    cdef uint32_t* table_at(self, int colour, size_t table) noexcept nogil:
        return self.tables + (colour * WHITE_TABLES + table) * self.table_size
