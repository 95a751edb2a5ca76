from libc.stdint cimport int32_t, int64_t


cdef extern from "scores.h" nogil:
    enum: SCORE_LANES

    ctypedef struct Scores32:
        pass
    Scores32 splat_scores32(int32_t value)
    Scores32 load_scores32(const int32_t* at)
    void store_scores32(int32_t* at, Scores32 scores)
    Scores32 add_scores32(Scores32 a, Scores32 b)
    Scores32 sub_scores32(Scores32 a, Scores32 b)
    Scores32 and_scores32(Scores32 a, Scores32 b)
    Scores32 max_scores32(Scores32 a, Scores32 b)
    int32_t sum_scores32(Scores32 scores)

    ctypedef struct Scores64:
        pass
    Scores64 splat_scores64(int64_t value)
    Scores64 load_scores64(const int64_t* at)
    void store_scores64(int64_t* at, Scores64 scores)
    Scores64 add_scores64(Scores64 a, Scores64 b)
    Scores64 sub_scores64(Scores64 a, Scores64 b)
    Scores64 and_scores64(Scores64 a, Scores64 b)
    Scores64 max_scores64(Scores64 a, Scores64 b)
    int64_t sum_scores64(Scores64 scores)
