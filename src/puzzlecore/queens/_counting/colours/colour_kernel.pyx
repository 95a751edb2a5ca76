"""Count the units of the colour split: fill both colours' tables, and multiply them.

The boards of a unit are a grid: its windows of rows by its bracelets of columns. Neighbours in the
grid share a colour's table, or most of it, so few tables are filled afresh.
"""

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from puzzlecore._simd.bits cimport low_bits, lowest_bit, popcount
from puzzlecore._simd.cache cimport CACHE_LINE, line_aligned
from puzzlecore._simd.vectors.lanes cimport (
    LANES32, LANES64, Lanes32, Lanes64, add_products, and32, load32, splat64, store64,
)
from puzzlecore._simd.vectors.shorts cimport prepare_shorts
from puzzlecore._simd.stop cimport stop_requested
from puzzlecore.queens._counting.colours.counters cimport COUNTERS, GROUP
from puzzlecore.queens._counting.colours.direct cimport Side, count_directly
from puzzlecore.queens._counting.colours.inner cimport SLOT_BITS
from puzzlecore.queens._counting.colours.labels cimport (
    MOST_N, Labelling, every_other, labels_at, set_labelling, slid, white_rows, windows_of,
)
from puzzlecore.queens._counting.colours.outer cimport OUTER_ROOM
from puzzlecore.queens._counting.colours.colour_rows cimport Rows, order_rows, widest_spread
from puzzlecore.queens._counting.colours.tables cimport (
    MOST_BOARDS, MOST_CELLS, MOST_ROOTS, SLOT_BOARDS, Colour, Filler, Shape, add_board, clear_batch,
    is_same, search, set_cell, shape_of, tables_for,
)

include "puzzlecore/queens/_counting/colours/weighing.pxi"

prepare_shorts()

cdef enum:
    BATCH_CELLS = 1 << 15  # More fills the vectors better, fewer stays in the cache.
    LONE_COLUMNS = 12  # From so many inner columns, one slot keeps a search busy, in less cache.

# These two are as in colour_plan.py.
cdef struct PackedBoard:
    int white
    int black
    int shift
    int weight

cdef struct PackedBracelet:
    int key
    int cells_below
    int cells_counted
    int first_board
    int boards

# The two tables of one board, and what their cells count for.
cdef struct Product:
    PackedBoard board
    int white  # Its first cell.
    int black
    int cells_below
    int cells_counted
    int weight_below
    int weight_tied
    bint has_solutions

# Windows in which a colour has one shape, until its placements are weighed for them all.
cdef struct Unweighed:
    int windows
    uint32_t rows  # In the first of them.
    uint32_t labels
    int slides[SHARED_WINDOWS]
    bint has_solutions[MOST_BOARDS]
    uint64_t weights[MOST_CELLS]

cdef struct ColourMemory:
    Filler filler
    Colour white
    Colour black
    Product products[MOST_BOARDS]
    Unweighed unweighed[2]  # Black's, and white's.
    uint16_t ranks[COUNTERS]  # From 1, among the cells of one size. 0 for a cell of no board.
    uint32_t allowed[MOST_N]


cdef const uint32_t* cells_for(
    Filler* filler, Colour* colour, uint32_t rows, uint32_t labels, int n, int slides_left
) noexcept nogil:
    cdef Shape shape = shape_of(rows, labels), coming = shape
    cdef uint32_t later_rows = rows, later_labels = labels
    while slides_left and is_same(shape, coming):
        later_rows, later_labels = slid(later_rows, n), slid(later_labels, n)
        coming, slides_left = shape_of(later_rows, later_labels), slides_left - 1
    return tables_for(filler, colour, rows, labels, coming)


cdef uint32_t[32] FIRST_LANES = [0xFFFFFFFF] * 16 + [0] * 16


cdef inline uint64_t dot(const uint32_t* white, const uint32_t* black, int cells) noexcept nogil:
    cdef Lanes64 sums = splat64(0)
    cdef uint64_t lanes[8]
    cdef uint64_t total = 0
    cdef Py_ssize_t at = 0
    while at + LANES32 <= cells:
        sums = add_products(sums, load32(white + at), load32(black + at))
        at += LANES32
    cdef Lanes32 last = and32(load32(white + at), load32(&FIRST_LANES[16 - (cells - at)]))
    store64(lanes, add_products(sums, last, load32(black + at)))
    for at in range(LANES64):
        total += lanes[at]
    return total


cdef class ColourCounter:
    """One worker's memory. Unit `rank * parts + part` is those labels, with those bracelets.

    If units are `halved`, each of those is two: its first n / 2 windows, and the others.
    Tests limit the counters' bytes and the kept roots, to take small boards the way of large ones.
    """

    cdef void* block
    cdef ColourMemory* memory
    cdef Weighing* weighing
    cdef Labelling labelling
    cdef const uint16_t[::1] keys, cells
    cdef const int[::1] first_cell, first_bracelet, bracelets, boards
    cdef int n, parts, full_weight, products, first_window, last_window
    cdef bint symmetric, halved, weighs_squares
    cdef const uint32_t* whites  # The cells of the present window.
    cdef const uint32_t* blacks
    cdef uint64_t total_low, total_high

    def __cinit__(
        self, plan, int parts, bint halved=False, int narrowest=1, int widest=4,
        int most_roots=MOST_ROOTS,
    ):
        self.block = calloc(1, sizeof(ColourMemory) + sizeof(Weighing) + 2 * CACHE_LINE)
        if not self.block:
            raise MemoryError("no memory for the tables of the colour split")
        self.memory = <ColourMemory*>line_aligned(self.block)
        self.weighing = <Weighing*>line_aligned(self.memory + 1)
        self.n, self.parts, self.halved = plan.n, parts, halved
        self.symmetric, self.full_weight = plan.symmetric, plan.full_weight
        self.keys, self.cells, self.first_cell = plan.keys, plan.cells, plan.first_cell
        self.bracelets, self.first_bracelet = plan.bracelets, plan.first_bracelet
        self.boards = plan.boards
        set_labelling(&self.labelling, self.n, plan.forced, plan.free)
        self.memory.filler.search = search
        self.memory.filler.widest, self.memory.filler.counters.width = widest, narrowest
        self.memory.filler.most_roots = max(2 * OUTER_ROOM, min(most_roots, MOST_ROOTS))
        self.set_rows(plan.allowed)
        self.set_columns()

    def __dealloc__(self):
        free(self.block)

    cdef int set_rows(self, list allowed) except -1:
        cdef Filler* filler = &self.memory.filler
        cdef int row, queens
        for queens in range(self.n + 1):
            filler.widest_columns[queens] = widest_spread(self.n, queens)
        for row in range(self.n):
            self.memory.allowed[row] = allowed[row]
            # The columns of a bracelet's boards run past those of one board.
            filler.outer_allowed[row] = 0x1FFFF if self.symmetric else every_other(allowed[row])
            filler.inner_allowed[row] = 0xFFFF if self.symmetric else every_other(allowed[row] >> 1)
        return 0

    cdef void set_columns(self) noexcept:
        cdef Filler* filler = &self.memory.filler
        cdef int board, at, columns = self.n // 2
        filler.most_boards = min(<int>SLOT_BOARDS, 17 - columns) if self.symmetric else 1
        filler.inner.columns, filler.inner.cell_bits = columns, columns + filler.most_boards - 1
        filler.together = 1
        if columns < LONE_COLUMNS or not self.symmetric:
            filler.together <<= min(16 - filler.inner.cell_bits, <int>SLOT_BITS)
        for at in range(self.cells.shape[0]):
            for board in range(filler.most_boards):
                set_cell(&self.memory.white, board, at, self.cells[at])
                set_cell(&self.memory.black, board, at, self.cells[at] ^ low_bits(columns))
            self.memory.ranks[self.cells[at]] = 1 + at - self.first_cell[popcount(self.cells[at])]

    def count(self, units, uint64_t size, bytearray stop, windows=range(1 << 30), total=0):
        """Add what some `windows` of the units, modulo `size`, count for to a total below 2^128.

        The result is meaningless once `stop` is set.
        """
        self.weighs_squares = False
        return self.run(units, size, stop, windows, total)

    def square_counts(self, units, uint64_t size, bytearray stop):
        """What the units count for on each square, row by row."""
        cdef int at, n = self.n
        cdef Weighing* weighing = self.weighing
        memset(weighing.squares, 0, sizeof(weighing.squares))
        self.weighs_squares, weighing.ranks, weighing.stop = True, self.memory.ranks, stop
        total = self.run(units, size, stop, range(1 << 30), 0)
        counts = [weighing.squares[at // n][at % n] for at in range(n * n)]
        if sum(counts) != n * total and not stop[0]:
            raise ArithmeticError("the counts of the squares do not add up to that of the tables")
        return counts

    def tables(self, uint32_t labels, uint32_t outer_set):
        """The white and the black table of one board, in the order of the plan's cells."""
        cdef ColourMemory* memory = self.memory
        cdef uint32_t white = white_rows(labels, self.n), everything = low_bits((self.n + 1) // 2)
        cdef char never = 0
        if popcount(labels) != self.n // 2 or popcount(outer_set) != popcount(white & ~labels):
            raise ValueError("the labels and the outer set do not fit")
        cdef int at, cells = self.choose_cells(popcount(white & labels))
        add_board(&memory.filler, &memory.white, outer_set, 0, cells, False)
        add_board(&memory.filler, &memory.black, everything ^ outer_set, 0, cells, False)
        memory.filler.stop = &never
        self.fill_window(white, labels, 0)
        self.end_batch()
        self.raise_if_overflowed()
        return [self.whites[at] for at in range(cells)], [self.blacks[at] for at in range(cells)]

    cdef run(self, units, uint64_t size, bytearray stop, windows, total):
        cdef uint64_t unit = units.start % size, step = units.step % size, to_go = len(units)
        cdef uint64_t whole
        cdef int first = windows.start, last = windows.stop - 1, middle = self.n // 2
        self.memory.filler.stop = stop
        self.total_high, self.total_low = divmod(total, <object>1 << 64)
        with nogil:
            while to_go and not stop_requested(self.memory.filler.stop):
                self.first_window, self.last_window = first, last
                if self.halved and unit % 2:
                    self.first_window = max(first, middle)
                elif self.halved:
                    self.last_window = min(last, middle - 1)
                whole = unit >> self.halved
                self.count_unit(labels_at(&self.labelling, whole // self.parts), whole % self.parts)
                unit, to_go = (unit + step) % size, to_go - 1
        self.raise_if_overflowed()
        return <object>self.total_high << 64 | self.total_low

    cdef int raise_if_overflowed(self) except -1:
        if self.memory.filler.overflowed:
            self.memory.filler.overflowed = False
            raise OverflowError("a cell of the colour split overflowed; count with another method")
        return 0

    cdef int choose_cells(self, int white_columns) noexcept nogil:
        cdef Filler* filler = &self.memory.filler
        cdef int cells = self.first_cell[white_columns + 1] - self.first_cell[white_columns]
        filler.first_cell, filler.table_size = self.first_cell[white_columns], cells + GROUP
        return cells

    cdef void count_unit(self, uint32_t labels, int part) noexcept nogil:
        cdef int weight = 1, windows = windows_of(labels, self.n, &weight) if self.symmetric else 1
        if windows <= self.first_window:
            return
        cdef uint32_t white = white_rows(labels, self.n)
        cdef int at, ties, outer_rows = popcount(white & ~labels), even_key = -1, odd_key = -1
        cdef const PackedBracelet* bracelet
        if self.symmetric:
            even_key = self.keys[every_other(white)]
            if self.n % 2 == 0:
                odd_key = self.keys[every_other(white >> 1)]
        self.choose_cells(popcount(white & labels))
        at = self.first_bracelet[outer_rows] + part
        while at < self.first_bracelet[outer_rows + 1]:
            bracelet = <const PackedBracelet*>&self.bracelets[0] + at
            at += self.parts
            if bracelet.key >= max(even_key, odd_key):
                ties = 1 + (bracelet.key == even_key) + (bracelet.key == odd_key)
                self.add_bracelet(bracelet, weight, ties)
            if (
                self.products * self.memory.filler.table_size >= BATCH_CELLS
                or self.products + MOST_N > MOST_BOARDS
            ):
                self.count_batch(labels, windows)
        self.count_batch(labels, windows)

    cdef void add_bracelet(
        self, const PackedBracelet* bracelet, int weight, int ties
    ) noexcept nogil:
        cdef ColourMemory* memory = self.memory
        cdef Filler* filler = &memory.filler
        cdef Colour* white = &memory.white
        cdef Colour* black = &memory.black
        cdef Product* product
        cdef PackedBoard board
        cdef int at, cells = bracelet.cells_counted
        for at in range(bracelet.boards):
            board = (<const PackedBoard*>&self.boards[0])[bracelet.first_board + at]
            product = &memory.products[self.products]
            self.products += 1
            product.board = board
            product.white = add_board(filler, white, board.white, board.shift, cells, at > 0)
            product.black = add_board(filler, black, board.black, board.shift, cells, at > 0)
            product.cells_below, product.cells_counted = bracelet.cells_below, cells
            product.weight_below = weight * board.weight * self.full_weight // ties
            product.weight_tied = weight * board.weight * self.full_weight // (ties + 1)

    cdef void count_batch(self, uint32_t labels, int windows) noexcept nogil:
        if self.symmetric or self.weighs_squares:
            self.multiply_tables(labels, windows)
        else:
            self.count_without_tables(labels)
        self.end_batch()

    cdef void count_without_tables(self, uint32_t labels) noexcept nogil:
        cdef Side white = Side(&self.memory.white, white_rows(labels, self.n))
        cdef Side black = Side(&self.memory.black, white.rows ^ low_bits(self.n))
        cdef int first = 0
        while first < self.products:
            self.add_to_total(count_directly(&self.memory.filler, white, black, labels, first))
            first += self.memory.filler.together

    cdef void multiply_tables(self, uint32_t labels, int windows) noexcept nogil:
        cdef ColourMemory* memory = self.memory
        cdef uint32_t white = white_rows(labels, self.n), everything = low_bits(self.n)
        cdef int window, at, last = min(windows - 1, self.last_window)
        for window in range(last + 1 if self.products else 0):
            if window >= self.first_window and not stop_requested(memory.filler.stop):
                self.fill_window(white, labels, last - window)
                for at in range(self.products):
                    self.add_product(&memory.products[at])
                if self.weighs_squares:
                    self.add_unweighed(white, labels, True)
                    self.add_unweighed(everything ^ white, labels, False)
            labels, white = slid(labels, self.n), slid(white, self.n)
        if self.weighs_squares:
            self.weigh_colour(True)
            self.weigh_colour(False)

    cdef void fill_window(self, uint32_t white, uint32_t labels, int slides_left) noexcept nogil:
        cdef ColourMemory* memory = self.memory
        cdef uint32_t black = white ^ low_bits(self.n)
        self.whites = cells_for(&memory.filler, &memory.white, white, labels, self.n, slides_left)
        self.blacks = cells_for(&memory.filler, &memory.black, black, labels, self.n, slides_left)

    cdef void end_batch(self) noexcept nogil:
        self.products = 0
        clear_batch(&self.memory.white)
        clear_batch(&self.memory.black)

    cdef void add_product(self, Product* product) noexcept nogil:
        cdef int below = product.cells_below, tied = product.cells_counted - below
        cdef const uint32_t* white = self.whites + product.white
        cdef const uint32_t* black = self.blacks + product.black
        cdef uint64_t found = product.weight_below * dot(white, black, below)
        found += product.weight_tied * dot(white + below, black + below, tied)
        product.has_solutions = found != 0
        self.add_to_total(found)

    cdef void add_to_total(self, uint64_t found) noexcept nogil:
        self.total_low += found
        self.total_high += self.total_low < found

    cdef void add_unweighed(self, uint32_t rows, uint32_t labels, bint is_white) noexcept nogil:
        """Note what this colour's placements count for in the present window: the other's cells."""
        cdef Unweighed* colour = &self.memory.unweighed[is_white]
        cdef int at, table_size = self.memory.filler.table_size
        if colour.windows == SHARED_WINDOWS or not is_same(
            shape_of(rows, labels), shape_of(colour.rows, colour.labels)
        ):
            self.weigh_colour(is_white)
        if not rows:
            return
        if not colour.windows:
            colour.rows, colour.labels = rows, labels
            memset(colour.has_solutions, 0, self.products * sizeof(bint))
            memset(colour.weights, 0, self.products * table_size * sizeof(uint64_t))
        for at in range(self.products):
            if self.memory.products[at].has_solutions:
                colour.has_solutions[at] = True
                self.set_weights(colour, at, is_white)
        colour.slides[colour.windows] = lowest_bit(colour.rows) - lowest_bit(rows)
        colour.windows += 1

    cdef void set_weights(self, Unweighed* colour, int board, bint is_white) noexcept nogil:
        cdef const Product* product = &self.memory.products[board]
        cdef uint64_t* weights = &colour.weights[board * self.memory.filler.table_size + 1]
        cdef const uint32_t* other = (
            self.blacks + product.black if is_white else self.whites + product.white
        )
        cdef uint32_t below = product.weight_below, tied = product.weight_tied
        cdef Py_ssize_t at, first_tied = product.cells_below, counted = product.cells_counted
        cdef int shift = 32 * colour.windows
        for at in range(first_tied):
            weights[at] |= <uint64_t>(other[at] * below) << shift
        for at in range(first_tied, counted):
            weights[at] |= <uint64_t>(other[at] * tied) << shift

    cdef void weigh_colour(self, bint is_white) noexcept nogil:
        cdef Unweighed* colour = &self.memory.unweighed[is_white]
        cdef Weighing* weighing = self.weighing
        cdef PackedBoard board
        cdef int at, moved, outer_set
        weighing.flip = 0 if is_white else low_bits(self.n // 2)
        weighing.weights, weighing.table_size = colour.weights, self.memory.filler.table_size
        weighing.windows, weighing.slides = colour.windows, colour.slides
        # Half the boards of an even bracelet are moved: they start with an inner column.
        for moved in range(2 if colour.windows else 0):
            self.set_weighed_rows(colour.rows, colour.labels, moved)
            for at in range(self.products):
                board = self.memory.products[at].board
                if colour.has_solutions[at] and (board.white | board.black) & 1 != moved:
                    outer_set = board.white if is_white else board.black
                    add_weighed_board(weighing, at, outer_set >> moved)
            weigh(weighing, (self.n + 1) // 2)
        colour.windows = 0

    cdef void set_weighed_rows(self, uint32_t rows, uint32_t labels, int moved) noexcept nogil:
        cdef Weighing* weighing = self.weighing
        cdef Rows ordered
        cdef uint32_t chosen
        cdef int at, row, parity, is_outer
        weighing.size = 0
        for is_outer in range(2):
            parity = is_outer == moved
            chosen = rows & ~labels if is_outer else rows & labels
            order_rows(&ordered, chosen, rows, 0, self.memory.allowed)
            for at in range(ordered.size):
                row = ordered.row[at]
                weighing.size += 1
                weighing.rows[weighing.size] = WeighedRow(
                    row,
                    parity,
                    every_other(self.memory.allowed[row] >> parity),
                    0xFFFF0000U if is_outer and at == 0 else 0xFFFFFFFFU,
                )
