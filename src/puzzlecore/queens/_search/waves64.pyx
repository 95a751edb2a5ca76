"""List solutions in order, for boards whose rows fit lanes of 64 bits."""

# These are the names that waves.pxi uses, where the linter cannot see them.
from libc.stdint cimport uint64_t as Word  # no-cython-lint

from puzzlecore._simd.lanes cimport (
    ALL64 as ALL_LANES, LANES64 as LANES, Lanes64 as Lanes,  # no-cython-lint
    load64 as load, store64 as store, pack64 as pack, splat64 as splat,  # no-cython-lint
    and64 as both, or64 as either, but64 as without, disjoint64 as disjoint,  # no-cython-lint
    add64 as plus, sub64 as minus, up64 as up, down64 as down,  # no-cython-lint
)

include "waves.pxi"
