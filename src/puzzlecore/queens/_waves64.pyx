"""List solutions in order, for boards whose rows fit lanes of 64 bits."""

from libc.stdint cimport uint64_t as Word  # no-cython-lint

from puzzlecore._simd.lanes cimport (  # no-cython-lint
    ALL64 as ALL_LANES,
    LANES64 as LANES,
    Lanes64 as Lanes,
    add64 as plus,
    and64 as both,
    but64 as without,
    disjoint64 as disjoint,
    down64 as down,
    load64 as load,
    or64 as either,
    pack64 as pack,
    splat64 as splat,
    store64 as store,
    sub64 as minus,
    up64 as up,
)

include "_waves.pxi"
