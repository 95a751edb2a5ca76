"""The exact search, for lists whose scaled scores fit 64 bits."""

from libc.stdint cimport int64_t as Score  # no-cython-lint

from puzzlecore._simd.scores cimport (  # no-cython-lint
    SCORE_LANES as LANES,
    Scores64 as Scores,
    add_scores64 as plus,
    and_scores64 as masked,
    load_scores64 as load,
    max_scores64 as larger,
    splat_scores64 as splat,
    store_scores64 as store,
    sub_scores64 as minus,
    sum_scores64 as lane_sum,
)

include "_proof_search.pxi"
