"""The exact search, for lists whose scaled scores fit 32 bits."""

from libc.stdint cimport int32_t as Score  # no-cython-lint

from puzzlecore._simd.scores cimport (  # no-cython-lint
    SCORE_LANES as LANES,
    Scores32 as Scores,
    add_scores32 as plus,
    and_scores32 as masked,
    load_scores32 as load,
    max_scores32 as larger,
    splat_scores32 as splat,
    store_scores32 as store,
    sub_scores32 as minus,
    sum_scores32 as lane_sum,
)

include "_proof_search.pxi"
