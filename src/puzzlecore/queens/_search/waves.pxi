# List solutions in lexicographic order, a wave at a time.
#
# The plain search lays out a wave of prefixes, in order, and the vector search finishes them all
# at once. On a large board nearly every early prefix is a dead end, which the search for the most
# constrained line can show far sooner than either, so it is asked first.

from libc.stdlib cimport free as release
from libc.string cimport memcpy

include "walk.pxi"
include "completion.pxi"
include "tails.pxi"


cdef enum:
    PROBED_ROWS = 16  # With fewer rows left, to search them all is cheaper than to ask.
    PROBE_STEPS = 1 << 16  # After these, give a prefix the benefit of the doubt.
    SLICE_STEPS = 1 << 16  # Send a wave off unfilled, so that Ctrl-C and output need not wait.


cdef struct Prefix:
    uint8_t columns[LARGEST]
    Row below


cdef class Waves:
    cdef Walk walk
    cdef Completion probe
    cdef Tails tails
    cdef Prefix prefixes[WAVE_PREFIXES]
    cdef bint unique, exhausted

    def __cinit__(self, list allowed not None, bint unique):
        if not 0 < len(allowed) <= 8 * <Py_ssize_t>sizeof(Word):
            raise ValueError(f"these lanes take from 1 to {8 * sizeof(Word)} rows")
        start_walk(&self.walk, allowed)
        start_tails(&self.tails, &self.walk)
        self.unique = unique

    def __dealloc__(self):
        release(self.tails.paths)

    cdef void lay_out_wave(self) noexcept nogil:
        cdef Walk* walk = &self.walk
        cdef Level* wave = &self.tails.levels[0]
        cdef Row* below
        self.probe.steps = 0
        while wave.count < WAVE_PREFIXES and self.probe.steps < SLICE_STEPS:
            below = &walk.rows[walk.placed]
            if below.untried and walk.n - walk.placed == self.tails.rows:
                memcpy(self.prefixes[wave.count].columns, walk.columns, LARGEST)
                self.prefixes[wave.count].below = below[0]
                add_prefix(&self.tails, below)
                below.untried = 0
            elif below.untried and walk.n - walk.placed >= PROBED_ROWS:
                start_completion(&self.probe, walk)
                if pursue(&self.probe, PROBE_STEPS) == IMPOSSIBLE:
                    below.untried = 0
            self.probe.steps += 1
            if not step(walk):
                self.exhausted = True
                return

    cdef size_t write_boards(self, uint8_t* boards) noexcept nogil:
        cdef int n = self.walk.n
        cdef size_t index, written = 0
        cdef uint32_t path
        cdef Prefix* prefix
        for index in range(self.tails.found):
            path = self.tails.paths[index]
            prefix = &self.prefixes[path >> PREFIX_SHIFT]
            follow(&self.tails, prefix.below, path, prefix.columns + n - self.tails.rows)
            if not self.unique or leads_its_class(prefix.columns, n):
                memcpy(boards + written, prefix.columns, n)
                written += n
        return written

    def next_boards(self):
        """The next wave's solutions, if any, at a byte a queen. None after the last wave."""
        cdef bint searched
        cdef size_t written
        if self.exhausted:
            return None
        with nogil:
            self.lay_out_wave()
            searched = search_tails(&self.tails)
        if not searched:
            self.exhausted = True
            raise MemoryError
        cdef bytearray room = bytearray(self.tails.found * self.walk.n)
        cdef uint8_t* boards = room
        with nogil:
            written = self.write_boards(boards)
        return boards[:written]
