"""The exact search, for lists whose scaled scores fit 32 bits."""

from libc.stdint cimport int32_t as Score  # no-cython-lint

from puzzlecore._simd.scores cimport (
    SCORE_LANES as LANES, Scores32 as Scores,  # no-cython-lint
    load_scores32 as load, store_scores32 as store, splat_scores32 as splat,  # no-cython-lint
    add_scores32 as plus, sub_scores32 as minus, and_scores32 as masked,  # no-cython-lint
    max_scores32 as larger, sum_scores32 as lane_sum,  # no-cython-lint
)

include "search.pxi"
