"""Chains laid out for the exact search. docs/proof.md defines the terms.

An item's *id* counts the items that are inserted after it, so the unplaced items always have
the lowest ids. Of two items, the one with the greater id is the *hub*, and the other the *spoke*.
A *block* is the pairs of one hub with eight spokes in a row, which one vector can hold.

The search keeps all its sums in one array of *cells*. A cell belongs to a pair of items, a
neighbour of the hub and a neighbour of the spoke. The cells of two neighbours are a *stretch*.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.chains import ChainProblem, Chains
from puzzlecore._ordering.proof.insertion.search import layout
from puzzlecore._ordering.proof.insertion.search.layout import END, IDS, LANES, NOWHERE, ROW, START

SCALE = 64  # Scores are shared out among pairs of items, so they need fractions.
HEADROOM = 8  # No sum in the bound is further from zero than this many times the total weight.
MOST_SCALED = 2**62 // HEADROOM  # The total weight that 64 bits can take.
BYTES_OF_A_CHAIN = 128  # In one search, at most about: it is in a few queues at a time.


def insertion_order(chains: Chains) -> list[int]:
    return layout.insertion_order(chains.codes, chains.starts, chains.weights, chains.size)


class ProofPlan:
    """What all the searches of one problem share. None of them writes to it."""

    inserted: list[int]  # [size]: the codes, in the order of their insertion.
    size: int  # The number of items,
    row_length: int  # and that rounded up to whole vectors.
    scale: int
    bonus: int  # What an order that obeys the precedences gets from them, in points.
    enforces_precedences: bool  # Whether one that breaks any must score less than the bonus.
    sequences: NDArray[np.uint8]  # Of the chains of some weight, as `layout.lay_out` gives them.
    offsets: NDArray[np.uint32]  # [chains]: where the START of each is.
    weights: NDArray[np.int32] | NDArray[np.int64]  # [chains], scaled.
    queue_starts: NDArray[np.int64]  # [size + 1]: by id, with room for all chains that have it.
    hub_blocks: NDArray[np.int32]  # [size + 1]: by id, its first block as a hub.
    block_spokes: NDArray[np.int32]  # [blocks]: the id of its first spoke.
    pair_offsets: NDArray[np.int32]  # [IDS, IDS]: by hub and spoke, their cell within a stretch.
    stretches: NDArray[np.int32]  # [IDS, IDS]: by the neighbours of hub and spoke, its first cell.
    cell_count: int

    def __init__(
        self,
        problem: ChainProblem,
        inserted: list[int] | None = None,
        matters: NDArray[np.bool_] | None = None,
    ) -> None:
        """`matters` marks chains that must tell orders apart even if their weight here is 0."""
        chains = problem.chains
        self.size = chains.size
        self.row_length = -(-self.size // LANES) * LANES
        self.inserted = inserted or insertion_order(chains)
        self.bonus, self.enforces_precedences = 0, True
        chains = self._with_precedences(problem) if problem.precedences else chains
        is_laid_out = chains.weights > 0
        if matters is not None:
            is_laid_out[: len(matters)] |= matters
        self._lay_out(chains, is_laid_out)
        uses, have_met = layout.meetings(self.sequences, self.offsets, self.size)
        self.queue_starts = np.append(0, np.cumsum(uses))
        self._make_blocks(have_met)
        self._place_stretches()

    @property
    def search_bytes(self) -> int:
        return BYTES_OF_A_CHAIN * len(self.weights) + 2 * self.weights.itemsize * self.cell_count

    def _with_precedences(self, problem: ChainProblem) -> Chains:
        """Each becomes a chain of two items that outweighs all others, if 64 bits have room."""
        chains, pairs = problem.chains, problem.precedences.direct()
        total = int(chains.weights.sum())
        weight = min(total + 1, (MOST_SCALED - total) // len(pairs))
        self.bonus, self.enforces_precedences = weight * len(pairs), weight > total
        return Chains(
            chains.size,
            codes=np.append(chains.codes, pairs.astype(np.uint8)),
            starts=np.append(chains.starts, chains.starts[-1] + 2 * np.arange(1, len(pairs) + 1)),
            weights=np.append(chains.weights, np.full(len(pairs), weight, np.int64)),
        )

    def _lay_out(self, chains: Chains, is_laid_out: NDArray[np.bool_]) -> None:
        total = int(chains.weights.sum())
        self.scale = min(SCALE, MOST_SCALED // max(total, 1))
        # With chains of one length together, the kernel's loops over items end as predicted.
        by_length = np.argsort(np.diff(chains.starts).astype(np.uint8), kind="stable")
        weighty = by_length[is_laid_out[by_length]].astype(np.int64, copy=False)
        weights = chains.weights[weighty] * self.scale
        is_narrow = total * self.scale * HEADROOM < 2**31
        self.weights = weights.astype(np.int32) if is_narrow else weights
        id_of = np.argsort(self.inserted[::-1]).astype(np.uint8)
        self.sequences, self.offsets = layout.lay_out(id_of[chains.codes], chains.starts, weighty)

    def _make_blocks(self, have_met: NDArray[np.bool_]) -> None:
        """Only items that are in one chain can have a table, so many blocks are left out."""
        is_pair = np.zeros((self.size, self.row_length), np.bool_)
        is_pair[:, : self.size] = np.tril(have_met, -1)
        hubs, vectors = np.nonzero(is_pair.reshape(self.size, -1, LANES).any(axis=2))
        self.hub_blocks = np.searchsorted(hubs, np.arange(self.size + 1)).astype(np.int32)
        self.block_spokes = (vectors * LANES).astype(np.int32)
        self.pair_offsets = np.zeros((IDS, IDS), np.int32)
        spokes = self.block_spokes[:, None] + np.arange(LANES)
        self.pair_offsets[hubs[:, None], spokes] = np.arange(spokes.size).reshape(spokes.shape)
        self.pair_offsets[NOWHERE, : self.size] = np.arange(self.size)  # Rows go by id.

    def _place_stretches(self) -> None:
        """A stretch needs only the blocks whose hub is inserted after both its neighbours.

        Those of the first items come first, so that a shallow search touches little memory.
        """
        neighbours = np.array([ROW, START, END, *reversed(range(self.size))])
        of_hub, of_spoke = np.meshgrid(neighbours, neighbours, indexing="ij")
        unplaced = np.minimum(np.minimum(of_hub, of_spoke), self.size).ravel()
        lengths = self.hub_blocks[unplaced] * LANES
        lengths[(of_hub == ROW).ravel()] = self.row_length
        by_depth = np.argsort(-unplaced, kind="stable")
        unread = max(self.row_length, lengths.max())  # The stretch of NOWHERE, at cell 0.
        edges = np.cumsum([unread, *lengths[by_depth]])
        self.stretches = np.zeros((IDS, IDS), np.int32)
        self.stretches[of_hub.flat[by_depth], of_spoke.flat[by_depth]] = edges[:-1]
        self.cell_count = int(edges[-1])
