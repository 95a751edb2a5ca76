from libc.stdint cimport uint8_t, uint32_t


cdef extern from "slices.h" nogil:
    enum:
        SLICED_WORDS
        STEP_WORDS
        SLICE_LANES
        MOST_STEPS

    ctypedef struct Sliced:
        pass
    ctypedef struct SliceBand:
        pass
    ctypedef struct Picker:
        pass
    ctypedef struct Picked:
        pass
    ctypedef struct SharedBits:
        pass
    ctypedef struct Gate:
        pass

    void slice_words(Sliced* to, const uint32_t* one, const uint32_t* other)
    SliceBand slice_band(const Sliced* sliced, size_t step, size_t first, size_t second)
    void set_picker(Picker* picker, const uint8_t* slices)
    void pick_slices(Picked* to, SliceBand band, const Picker* picker, bint clean)
    SharedBits no_shared_bits()
    SharedBits add_shared(SharedBits sums, const Picked* a, const Picked* b)
    void set_gate(Gate* gate, unsigned open)
    void add_lanes(uint32_t* totals, SharedBits sums, const Gate* gate)
