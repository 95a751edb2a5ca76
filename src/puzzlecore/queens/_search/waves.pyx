"""Find solutions in lexicographic order, a wave at a time.

The plain search lays out a wave of prefixes, in order, and the vector search finishes them all at
once. `Waves` lists them and forgets them. `LeapingSearch` adds them to a stream.
"""

cimport cython
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from puzzlecore._simd.lanes cimport splat32, splat64
from puzzlecore.queens._rows cimport NextRow
from puzzlecore.queens._search.completion cimport IMPOSSIBLE, Completion, pursue, start_completion
from puzzlecore.queens._search.images cimport leads_its_class
from puzzlecore.queens._search.stream cimport CachedSearch
from puzzlecore.queens._search.tails cimport (
    MOST_PREFIXES, PREFIX_SHIFT, TAIL_ROWS, Tails, follow, search_tails, sort_paths, start_tails,
)
from puzzlecore.queens._search.depth_first cimport LARGEST, DepthFirst, start_walk, take_step
from puzzlecore.queens._stacks cimport push
from puzzlecore.queens._vectors cimport Lanes


cdef enum:
    PROBED_ROWS = 16  # With fewer rows left, to search them all is cheaper than to ask.
    PROBE_STEPS = 1 << 16  # After these, give a prefix the benefit of the doubt.
    SLICE_STEPS = 1 << 16  # Send a wave off unfilled, so that Ctrl-C and output need not wait.
    FIRST_LEAP = 100  # A stream that is asked for fewer new boards than this only walks.


cdef struct Prefix:
    uint8_t columns[LARGEST]
    NextRow below


cdef struct Wave:
    DepthFirst walk  # Where the plain search stands after the wave.
    Tails tails
    Prefix prefixes[MOST_PREFIXES]
    int size
    uint64_t steps  # Those that laid it out.
    bint is_last


cdef Wave* new_wave(const DepthFirst* walk) except NULL:
    cdef Wave* wave = <Wave*>calloc(1, sizeof(Wave))
    if not wave:
        raise MemoryError
    wave.walk = walk[0]
    start_tails(&wave.tails, walk.n, walk.allowed)
    return wave


cdef void free_wave(Wave* wave) noexcept:
    if wave:
        free(wave.tails.paths)
    free(wave)


cdef void lay_out(Wave* wave, Completion* probe) noexcept nogil:
    """Walk on until the wave is full.

    On a large board nearly every early prefix is a dead end, which the search for the most
    constrained line can show far sooner than the others. So the probe, if any, is asked first.
    """
    cdef DepthFirst* walk = &wave.walk
    cdef NextRow* below
    cdef uint64_t probed = 0
    wave.size = wave.steps = 0
    while wave.size < MOST_PREFIXES and wave.steps + probed < SLICE_STEPS:
        below = &walk.rows[walk.placed]
        if below.untried and walk.n - walk.placed == wave.tails.rows:
            memcpy(wave.prefixes[wave.size].columns, walk.columns, LARGEST)
            wave.prefixes[wave.size].below = below[0]
            wave.size += 1
            below.untried = 0
        elif probe != NULL and below.untried and walk.n - walk.placed >= PROBED_ROWS:
            probe.steps = 0
            start_completion(probe, walk, False)
            if pursue(probe, PROBE_STEPS) == IMPOSSIBLE:
                below.untried = 0
            probed += probe.steps + 1
        if not take_step(walk):
            wave.is_last = True
            return
        wave.steps += 1


cdef inline bint search_in(Lanes width, Wave* wave, bint look_ahead) noexcept nogil:
    cdef uint32_t index
    for index in range(<uint32_t>wave.size):
        push(width, &wave.tails.stacks[0], &wave.prefixes[index].below, index << PREFIX_SHIFT)
    return search_tails(width, &wave.tails, look_ahead)


cdef bint search(Wave* wave, bint look_ahead) noexcept nogil:
    """False if memory ran out, after which the wave is of no more use."""
    if wave.walk.n <= 32:
        return search_in(splat32(0), wave, look_ahead)
    return search_in(splat64(0), wave, look_ahead)


cdef Py_ssize_t write_boards(Wave* wave, bint unique, uint8_t* boards) noexcept nogil:
    """Write the wave's solutions in order, and return their number."""
    cdef int n = wave.walk.n
    cdef size_t index, written = 0
    cdef uint32_t path
    cdef Prefix* prefix
    sort_paths(&wave.tails)
    for index in range(wave.tails.found):
        path = wave.tails.paths[index]
        prefix = &wave.prefixes[path >> PREFIX_SHIFT]
        follow(&wave.tails, prefix.below, path, prefix.columns + n - wave.tails.rows)
        if not unique or leads_its_class(prefix.columns, n):
            memcpy(boards + written * n, prefix.columns, n)
            written += 1
    return written


@cython.final
cdef class Waves:
    cdef Wave* wave
    cdef Completion probe
    cdef bint unique

    def __cinit__(self, list allowed not None, bint unique):
        cdef DepthFirst walk
        if not allowed:
            raise ValueError("a wave needs at least one row")
        start_walk(&walk, allowed)
        self.wave, self.unique = new_wave(&walk), unique

    def __dealloc__(self):
        free_wave(self.wave)

    def next_boards(self):
        """The next wave's solutions, if any, at a byte a queen. None after the last wave."""
        cdef Wave* wave = self.wave
        cdef bint searched
        cdef Py_ssize_t written
        if wave.is_last:
            return None
        with nogil:
            lay_out(wave, &self.probe)
            searched = search(wave, True)
        if not searched:
            wave.is_last = True
            raise MemoryError
        cdef bytearray room = bytearray(wave.tails.found * wave.walk.n)
        cdef uint8_t* boards = room
        with nogil:
            written = write_boards(wave, self.unique, boards)
        return boards[:written * wave.walk.n]


@cython.final
cdef class LeapingSearch(CachedSearch):
    """A stream's search that takes whole waves while the wanted board is further off than that.

    Its waves neither probe nor look ahead, so they take exactly the steps of the plain search.
    """

    cdef Wave* wave
    cdef Py_ssize_t latest_yield  # The solutions in the latest wave, as a guess at the next one's.

    def __cinit__(self):
        self.latest_yield = FIRST_LEAP

    def __dealloc__(self):
        free_wave(self.wave)

    cdef int leap(self, Py_ssize_t wanted) except -1:
        """Take the next wave, unless it holds the wanted board, at which the steps must end."""
        if not self.wave:
            self.wave = new_wave(&self.walk)
        cdef Wave* wave = self.wave
        wave.walk, wave.is_last = self.walk, False
        lay_out(wave, NULL)
        if not search(wave, False):
            self.wave = NULL
            free_wave(wave)
            raise MemoryError
        self.make_room(wave.tails.found)
        self.latest_yield = write_boards(wave, self.unique, self.cache + self.found * self.walk.n)
        if self.found + self.latest_yield < wanted:
            self.walk, self.exhausted = wave.walk, wave.is_last
            self.found += self.latest_yield
            self.steps += wave.steps + wave.tails.steps
        return 0

    def advance(self, wanted):
        """Search until so many solutions are found, or for one slice."""
        cdef Py_ssize_t enough = min(wanted, PY_SSIZE_T_MAX)
        cdef int prefix_rows = self.walk.n - TAIL_ROWS
        if prefix_rows <= 0 or enough - self.found <= self.latest_yield:
            self.walk_on(enough, 0)
        elif self.walk.placed > prefix_rows:
            self.walk_on(enough, prefix_rows + 1)
        else:
            self.leap(enough)
