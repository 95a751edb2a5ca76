"""The exact search, for lists whose scaled scores fit 64 bits."""

from libc.stdint cimport int64_t as Score  # no-cython-lint

from puzzlecore._simd.scores cimport (
    SCORE_LANES as LANES, Scores64 as Scores,  # no-cython-lint
    load_scores64 as load, store_scores64 as store, splat_scores64 as splat,  # no-cython-lint
    add_scores64 as plus, sub_scores64 as minus, and_scores64 as masked,  # no-cython-lint
    max_scores64 as larger, sum_scores64 as lane_sum,  # no-cython-lint
)

include "search.pxi"
