"""Find solutions in lexicographic order, a wave at a time.

The plain search lays out a wave of prefixes, in order, and the vector search finishes them all at
once. `Waves` lists them and forgets them. `LeapingSearch` and `ProbingSearch` add them to a stream.
"""

import threading

cimport cython
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from puzzlecore._simd.vectors.lanes cimport splat32, splat64
from puzzlecore.queens._rows cimport NextRow
from puzzlecore.queens._search.images cimport leads_its_class
from puzzlecore.queens._search.probing cimport (
    ALL_GATHERED, MOST_GATHERED, UNFINISHED, Finding, Probe, probe_below,
)
from puzzlecore.queens._search.stream cimport CachedSearch
from puzzlecore.queens._search.tails cimport (
    MOST_PREFIXES, PREFIX_SHIFT, TAIL_ROWS, Tails, follow, search_tails, sort_paths, start_tails,
)
from puzzlecore.queens._search.depth_first cimport LARGEST, DepthFirst, start_walk, take_step
from puzzlecore.queens._stacks cimport push
from puzzlecore.queens._vectors cimport Lanes


cdef enum:
    PROBED_ROWS = 16  # With fewer rows left, to search them all is cheaper than to ask.
    SLICE_STEPS = 1 << 16  # Send a wave off unfilled, so that Ctrl-C and output need not wait.
    PROBE_SLICE_STEPS = 1 << 14  # Likewise.
    PROBE_PRICE = 16  # A probe's step takes as long as so many plain ones.
    TRIAL_SHARE = 32  # The way of listing that pays worse still gets one part in so many.
    FIRST_LEAP = 100  # A stream that is asked for fewer new boards than this only walks.


cdef struct Prefix:
    uint8_t columns[LARGEST]
    NextRow below


cdef struct Wave:
    DepthFirst walk  # Where the plain search stands after the wave.
    Tails tails
    Prefix prefixes[MOST_PREFIXES]
    int size
    int gathered  # Boards that the probe holds, in place of prefixes.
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


cdef void lay_out(Wave* wave, Probe* probe, int to_gather) noexcept nogil:
    """Walk on until the wave is full, or the probe has gathered some boards.

    On a large board nearly every early prefix is a dead end, which the probe, if any, can show far
    sooner than the other searches. With boards `to_gather`, it is asked about late prefixes too.
    """
    cdef DepthFirst* walk = &wave.walk
    cdef NextRow* below
    cdef Finding finding
    cdef uint64_t last_probe_step = probe.search.steps + PROBE_SLICE_STEPS if probe else 0
    wave.size = wave.steps = wave.gathered = 0
    while wave.size < MOST_PREFIXES and wave.steps < SLICE_STEPS and not wave.gathered:
        below = &walk.rows[walk.placed]
        if below.untried and walk.n - walk.placed == wave.tails.rows:
            memcpy(wave.prefixes[wave.size].columns, walk.columns, LARGEST)
            wave.prefixes[wave.size].below = below[0]
            wave.size += 1
            below.untried = 0
        elif probe != NULL and below.untried and (to_gather or walk.n - walk.placed >= PROBED_ROWS):
            if to_gather and wave.size:
                return  # Its boards come before any that the probe would gather.
            finding = probe_below(probe, walk, to_gather, last_probe_step - probe.search.steps)
            if finding == UNFINISHED:
                return
            if finding == ALL_GATHERED:
                below.untried, wave.gathered = 0, probe.gathered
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


# What one way of listing has cost and given so far.
cdef struct Earnings:
    double work  # In steps of the plain search.
    double boards


@cython.final
cdef class Waves:
    """With `gathers`, it also lets the probe list boards, and keeps to the way that pays better."""

    cdef Wave* wave
    cdef Probe* probe
    cdef bint unique, gathers, gathering, has_lost_boards
    cdef Earnings earnings[2]  # By `gathering`.
    cdef double turn_work
    cdef readonly uint64_t steps

    def __cinit__(self, list allowed not None, bint unique, bint gathers):
        cdef DepthFirst walk
        if not allowed or unique and gathers:
            raise ValueError("a wave needs at least one row, and cannot gather unique boards")
        start_walk(&walk, allowed)
        self.wave, self.probe = new_wave(&walk), <Probe*>calloc(1, sizeof(Probe))
        if not self.probe:
            raise MemoryError
        self.unique, self.gathers, self.gathering = unique, gathers, gathers

    def __dealloc__(self):
        free_wave(self.wave)
        free(self.probe)

    cpdef bytes next_boards(self):
        """The next wave's solutions, if any, at a byte a queen. None after the last wave."""
        cdef Wave* wave = self.wave
        cdef int index, n = wave.walk.n
        cdef uint64_t probed = self.probe.search.steps
        cdef bint searched
        cdef Py_ssize_t written
        if self.has_lost_boards:
            raise MemoryError
        if wave.is_last:
            return None
        self.has_lost_boards = True  # Until they are safely returned.
        with nogil:
            lay_out(wave, self.probe, self.to_gather())
            searched = search(wave, True)
        if not searched:
            raise MemoryError
        cdef bytearray room = bytearray((wave.tails.found + wave.gathered) * n)
        cdef uint8_t* boards = room
        with nogil:
            written = write_boards(wave, self.unique, boards)
            for index in range(wave.gathered):
                memcpy(boards + written * n, self.probe.boards[index], n)
                written += 1
        self.take_stock(self.probe.search.steps - probed, written)
        cdef bytes found = boards[:written * n]
        self.has_lost_boards = False
        return found

    cdef int to_gather(self) noexcept nogil:
        """As many again as have been listed, so that the first boards come soon."""
        return <int>min(self.probe.listed + 1, <uint64_t>MOST_GATHERED) if self.gathering else 0

    cdef void take_stock(self, uint64_t probed, Py_ssize_t boards) noexcept:
        """Count the steps. Between turns, choose the way with more boards for its work."""
        cdef Earnings* present = &self.earnings[self.gathering]
        cdef Earnings* other = &self.earnings[not self.gathering]
        cdef double work = self.wave.steps + self.wave.tails.steps / 4.0 + PROBE_PRICE * probed
        self.steps += self.wave.steps + self.wave.tails.steps + probed
        self.probe.listed += boards
        present.work, present.boards = present.work + work, present.boards + boards
        self.turn_work += work
        if not self.gathers or self.probe.running or self.turn_work < SLICE_STEPS:
            return
        if self.gathering and not boards:
            return
        self.turn_work = 0
        if present.boards * other.work >= other.boards * present.work:
            self.gathering ^= present.work > TRIAL_SHARE * (other.work + SLICE_STEPS / 4.0)
        else:
            self.gathering ^= other.work <= TRIAL_SHARE * present.work


@cython.final
cdef class ProbingSearch(CachedSearch):
    """A stream's search for a large puzzle, where a plain one could be lost for hours."""

    cdef Waves waves
    cdef bytes waiting  # Found, but not yet in the cache.
    cdef object lock  # Waves release the GIL.

    def __cinit__(self, list allowed not None, bint unique):
        self.waves, self.lock = Waves(allowed, unique, True), threading.Lock()

    def advance(self, wanted):
        """Search for one slice, unless another thread has found enough in the meantime."""
        cdef Py_ssize_t size
        with self.lock:
            if self.found >= wanted:
                return
            if self.waiting is None:
                self.waiting = self.waves.next_boards() or b""
            size = len(self.waiting)
            self.make_room(size // self.walk.n)
            memcpy(self.cache + self.found * self.walk.n, <const char*>self.waiting, size)
            self.found, self.waiting = self.found + size // self.walk.n, None
            self.steps, self.exhausted = self.waves.steps, self.waves.wave.is_last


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
        lay_out(wave, NULL, 0)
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
