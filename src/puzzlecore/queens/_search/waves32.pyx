"""List solutions in order, for boards whose rows fit lanes of 32 bits."""

# These are the names that waves.pxi uses, where the linter cannot see them.
from libc.stdint cimport uint32_t as Word  # no-cython-lint

from puzzlecore._simd.lanes cimport (
    ALL32 as ALL_LANES, LANES32 as LANES, Lanes32 as Lanes,  # no-cython-lint
    load32 as load, store32 as store, pack32 as pack, splat32 as splat,  # no-cython-lint
    and32 as both, or32 as either, but32 as without, disjoint32 as disjoint,  # no-cython-lint
    add32 as plus, sub32 as minus, up32 as up, down32 as down,  # no-cython-lint
)

include "waves.pxi"
