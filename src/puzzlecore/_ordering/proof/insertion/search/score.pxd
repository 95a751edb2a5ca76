"""Scores, and vectors of them, in the width that the kernel names by defining OF_WIDTH."""

from libc.stdint cimport int64_t


cdef extern from "scores.h" nogil:
    """
    typedef OF_WIDTH(int, _t) Score;
    typedef OF_WIDTH(Scores, ) Scores;
    #define splat_scores OF_WIDTH(splat_scores, )
    #define load_scores OF_WIDTH(load_scores, )
    #define store_scores OF_WIDTH(store_scores, )
    #define add_scores OF_WIDTH(add_scores, )
    #define sub_scores OF_WIDTH(sub_scores, )
    #define and_scores OF_WIDTH(and_scores, )
    #define max_scores OF_WIDTH(max_scores, )
    #define sum_scores OF_WIDTH(sum_scores, )
    """
    enum: LANES "SCORE_LANES"

    ctypedef int64_t Score  # Cython needs only the kind of number; C has the true width.
    ctypedef struct Scores:
        pass
    Scores splat "splat_scores"(Score value)
    Scores load "load_scores"(const Score* at)
    void store "store_scores"(Score* at, Scores scores)
    Scores plus "add_scores"(Scores a, Scores b)
    Scores minus "sub_scores"(Scores a, Scores b)
    Scores masked "and_scores"(Scores a, Scores b)
    Scores larger "max_scores"(Scores a, Scores b)
    Score lane_sum "sum_scores"(Scores scores)
