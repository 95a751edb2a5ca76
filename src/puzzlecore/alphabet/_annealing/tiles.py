"""Share out each letter's chains among the tiles that the reinsertion kernel scores at once.

Chains with the same two neighbours of the letter go together: half of those tiles can be skipped
unread, and the others add to one range of places. The few that such a group has left over go into
mixed tiles, so that many letters or few words do not leave the vectors nearly empty.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlecore.alphabet._chains import Chains

LEAST_FILL = 0.2  # Of a tile with shared neighbours. With less, its chains cost less when mixed.


class Tiles(NamedTuple):
    members: NDArray[np.int32]  # A row of chains for each tile, padded with -1.
    lengths: NDArray[np.uint8]  # Of the longest member, without the letter.
    digits: NDArray[np.uint8]  # Of the largest weight, in base 256.
    shared: int  # How many tiles come before the mixed ones.


def plan_tiles(chains: Chains, width: int, ends: tuple[int, int]) -> Iterator[Tiles]:
    """The tiles of each letter, and then those of the whole chains."""
    lengths = np.diff(chains.starts).astype(np.uint8)
    digits = np.searchsorted(256 ** np.arange(1, 7, dtype=np.int64), chains.weights, "right") + 1
    chain_at = np.repeat(np.arange(len(chains), dtype=np.int32), lengths)
    before, after = np.roll(chains.codes, 1), np.roll(chains.codes, -1)
    before[chains.starts[:-1]], after[chains.starts[1:] - 1] = ends

    for letter in range(len(chains.letters)):
        at = np.flatnonzero(chains.codes == letter)
        neighbours = (before[at].astype(np.uint16) << 8 | after[at]).astype(np.uint16)
        yield _tiles(chain_at[at], neighbours, np.maximum(lengths, 2) - 1, digits, width)
    whole = np.arange(len(chains), dtype=np.int32)
    yield _tiles(whole, np.zeros(len(chains), np.uint16), lengths, digits, width)


def _tiles(
    members: NDArray[np.int32],
    neighbours: NDArray[np.uint16],
    lengths: NDArray[np.uint8],
    digits: NDArray[np.intp],
    width: int,
) -> Tiles:
    # The longest come last in a group, so its leftovers are the chains that are seldom kept.
    ranked = np.lexsort((lengths[members], neighbours))
    members = members[ranked]
    _, firsts, sizes = np.unique(neighbours[ranked], return_index=True, return_counts=True)
    tiles = sizes // width + (sizes % width >= LEAST_FILL * width)
    nth = np.arange(len(members)) - np.repeat(firsts, sizes)
    is_shared = nth < np.repeat(tiles * width, sizes)
    slots = np.repeat((np.cumsum(tiles) - tiles) * width, sizes) + nth

    mixed = members[~is_shared]
    shared = int(tiles.sum())
    lanes = np.full((shared + -(-len(mixed) // width)) * width, -1, np.int32)
    lanes[slots[is_shared]] = members[is_shared]
    lanes[shared * width :][: len(mixed)] = mixed[np.argsort(lengths[mixed], kind="stable")]

    # Tiles of one shape stand together, so that the kernel's loops are predictable.
    rows = lanes.reshape(-1, width)
    longest, most_digits = (np.where(rows < 0, 0, of[rows]).max(axis=1) for of in (lengths, digits))
    by_shape = np.lexsort((most_digits, longest, np.arange(len(rows)) >= shared))
    return Tiles(
        rows[by_shape],
        longest[by_shape].astype(np.uint8),
        most_digits[by_shape].astype(np.uint8),
        shared,
    )
