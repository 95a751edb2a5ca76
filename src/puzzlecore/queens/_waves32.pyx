"""List solutions in order, for boards whose rows fit lanes of 32 bits."""

from libc.stdint cimport uint32_t as Word  # no-cython-lint

from puzzlecore._simd.lanes cimport (  # no-cython-lint
    ALL32 as ALL_LANES,
    LANES32 as LANES,
    Lanes32 as Lanes,
    add32 as plus,
    and32 as both,
    but32 as without,
    disjoint32 as disjoint,
    down32 as down,
    load32 as load,
    or32 as either,
    pack32 as pack,
    splat32 as splat,
    store32 as store,
    sub32 as minus,
    up32 as up,
)

include "_waves.pxi"
