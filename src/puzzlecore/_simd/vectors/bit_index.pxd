from puzzlecore._simd.vectors.lanes cimport Lanes32


cdef extern from "bit_index.h" nogil:
    Lanes32 bit_index32(Lanes32 lanes)
