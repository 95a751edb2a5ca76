"""The strongly connected components of a graph, by Kosaraju's two searches on bitsets.

Each search takes two steps for each item, however dense the graph is.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray


def bitsets(arcs: NDArray[np.bool_]) -> list[int]:
    """Each row as an integer, with bit j for column j."""
    packed = np.packbits(arcs, axis=1, bitorder="little")
    return [int.from_bytes(row.tobytes(), "little") for row in packed]


def strong_components(after: list[int], before: list[int]) -> list[list[int]]:
    """In an order in which no arc goes back. The bitsets hold each item's arcs out and in."""
    return [sorted(component) for component in _searches(before, arcs_forward(after))]


def arcs_forward(after: list[int]) -> list[int]:
    """An order in which no arc goes back, if there is one. Free items keep their own order."""
    finished = [item for tree in _searches(after, reversed(range(len(after)))) for item in tree]
    return finished[::-1]


def _searches(arcs: list[int], roots: Iterable[int]) -> Iterator[list[int]]:
    """For each root not yet seen, the new items that it reaches, as depth first finishes them."""
    unseen = (1 << len(arcs)) - 1
    for root in roots:
        if not unseen >> root & 1:
            continue
        unseen ^= 1 << root
        path, finished = [root], []
        while path:
            if ahead := arcs[path[-1]] & unseen:
                path.append(ahead.bit_length() - 1)
                unseen ^= 1 << path[-1]
            else:
                finished.append(path.pop())
        yield finished
