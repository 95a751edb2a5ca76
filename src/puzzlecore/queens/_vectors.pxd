# The primitives of lanes.h for either width, so that one search serves rows of 32 and of 64 bits.
#
# An argument named `_width` is there for its type alone.

from libc.stdint cimport uint32_t, uint64_t

from puzzlecore._simd.vectors.lanes cimport (
    ALL32, ALL64, LANES32, LANES64, Lanes32, Lanes64, Mask, add32, add64, and32, and64, but32,
    but64, disjoint32, disjoint64, down32, down64, load32, load64, or32, or64, pack32, pack64,
    splat32, splat64, store32, store64, sub32, sub64, up32, up64,
)

ctypedef fused Lanes:
    Lanes32
    Lanes64


cdef inline int lane_count(Lanes _width) noexcept nogil:
    return LANES32 if Lanes is Lanes32 else LANES64


cdef inline Lanes splat(Lanes _width, uint64_t word) noexcept nogil:
    if Lanes is Lanes32:
        return splat32(<uint32_t>word)
    else:
        return splat64(word)


cdef inline Lanes load(Lanes _width, const void* words, int at) noexcept nogil:
    if Lanes is Lanes32:
        return load32(<const uint32_t*>words + at)
    else:
        return load64(<const uint64_t*>words + at)


cdef inline void store(void* words, int at, Lanes lanes) noexcept nogil:
    if Lanes is Lanes32:
        store32(<uint32_t*>words + at, lanes)
    else:
        store64(<uint64_t*>words + at, lanes)


cdef inline void pack(void* words, int at, Lanes lanes, Mask keep) noexcept nogil:
    if Lanes is Lanes32:
        pack32(<uint32_t*>words + at, lanes, keep)
    else:
        pack64(<uint64_t*>words + at, lanes, keep)


cdef inline Mask overlap(Lanes a, Lanes b) noexcept nogil:
    """The lanes in which the two share a bit."""
    if Lanes is Lanes32:
        return ALL32 ^ disjoint32(a, b)
    else:
        return ALL64 ^ disjoint64(a, b)


cdef inline Lanes both(Lanes a, Lanes b) noexcept nogil:
    if Lanes is Lanes32:
        return and32(a, b)
    else:
        return and64(a, b)


cdef inline Lanes either(Lanes a, Lanes b) noexcept nogil:
    if Lanes is Lanes32:
        return or32(a, b)
    else:
        return or64(a, b)


cdef inline Lanes without(Lanes a, Lanes b) noexcept nogil:
    if Lanes is Lanes32:
        return but32(a, b)
    else:
        return but64(a, b)


cdef inline Lanes plus(Lanes a, Lanes b) noexcept nogil:
    if Lanes is Lanes32:
        return add32(a, b)
    else:
        return add64(a, b)


cdef inline Lanes minus(Lanes a, Lanes b) noexcept nogil:
    if Lanes is Lanes32:
        return sub32(a, b)
    else:
        return sub64(a, b)


cdef inline Lanes moved_right(Lanes columns) noexcept nogil:
    if Lanes is Lanes32:
        return up32(columns, 1)
    else:
        return up64(columns, 1)


cdef inline Lanes moved_left(Lanes columns) noexcept nogil:
    if Lanes is Lanes32:
        return down32(columns, 1)
    else:
        return down64(columns, 1)
