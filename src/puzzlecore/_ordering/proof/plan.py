"""A word list laid out for the exact search. docs/proof.md defines the terms.

A letter's *id* counts the letters that are inserted after it, so the unplaced letters always have
the lowest ids. Of two letters, the one with the greater id is the *hub*, and the other the *spoke*.
A *block* is the pairs of one hub with eight spokes in a row, which one vector can hold.

The search keeps all its sums in one array of *cells*. A cell belongs to a pair of letters, a
neighbour of the hub and a neighbour of the spoke. The cells of two neighbours are a *stretch*.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.proof import layout
from puzzlecore._ordering.proof.layout import END, IDS, LANES, NOWHERE, ROW, START
from puzzlecore.alphabet._keep import Rules
from puzzlecore.alphabet._lists.chains import Chains

SCALE = 64  # Scores are shared out among pairs of letters, so they need fractions.
HEADROOM = 8  # No sum in the bound is further from zero than this many times the total weight.
MOST_SCALED = 2**62 // HEADROOM  # The total weight that 64 bits can take.
BYTES_OF_A_WORD = 128  # In one search, at most about: it is in a few queues at a time.


class Plan:
    """What all the searches of one list share. None of them writes to it."""

    inserted: list[int]  # [size]: the codes, in the order of their insertion.
    size: int  # The number of letters,
    row_length: int  # and that rounded up to whole vectors.
    scale: int
    bonus: int  # What an order that obeys the rules gets from them, in points.
    enforces_rules: bool  # Whether one that breaks a rule must score less than the bonus.
    spellings: NDArray[
        np.uint8
    ]  # Those of the chains of some weight, as `layout.spell` gives them.
    offsets: NDArray[np.uint32]  # [words]: where the START of each is.
    weights: NDArray[np.int32] | NDArray[np.int64]  # [words], scaled.
    queue_starts: NDArray[np.int64]  # [size + 1]: by id, with room for all words that have it.
    hub_blocks: NDArray[np.int32]  # [size + 1]: by id, its first block as a hub.
    block_spokes: NDArray[np.int32]  # [blocks]: the id of its first spoke.
    pair_offsets: NDArray[np.int32]  # [IDS, IDS]: by hub and spoke, their cell within a stretch.
    stretches: NDArray[np.int32]  # [IDS, IDS]: by the neighbours of hub and spoke, its first cell.
    cell_count: int

    def __init__(self, rules: Rules) -> None:
        chains = rules.chains
        self.size = len(chains.letters)
        self.row_length = -(-self.size // LANES) * LANES
        self.inserted = layout.insertion_order(
            chains.codes, chains.starts, chains.weights, self.size
        )
        self.bonus, self.enforces_rules = 0, True
        self._spell(self._with_rules(rules) if rules else chains)
        uses, have_met = layout.meetings(self.spellings, self.offsets, self.size)
        self.queue_starts = np.append(0, np.cumsum(uses))
        self._make_blocks(have_met)
        self._place_stretches()

    @property
    def search_bytes(self) -> int:
        return BYTES_OF_A_WORD * len(self.weights) + 2 * self.weights.itemsize * self.cell_count

    def _with_rules(self, rules: Rules) -> Chains:
        """Each rule becomes a word of two letters that outweighs the list, if there is room."""
        chains, total = rules.chains, int(rules.chains.weights.sum())
        pairs = np.argwhere(rules.before & ~(rules.before @ rules.before))
        weight = min(total + 1, (MOST_SCALED - total) // len(pairs))
        self.bonus, self.enforces_rules = weight * len(pairs), weight > total
        return replace(
            chains,
            codes=np.append(chains.codes, pairs.astype(np.uint8)),
            starts=np.append(chains.starts, chains.starts[-1] + 2 * np.arange(1, len(pairs) + 1)),
            weights=np.append(chains.weights, np.full(len(pairs), weight, np.int64)),
        )

    def _spell(self, chains: Chains) -> None:
        total = int(chains.weights.sum())
        self.scale = min(SCALE, MOST_SCALED // max(total, 1))
        # With words of one length together, the kernel's loops over letters end as predicted.
        by_length = np.argsort(np.diff(chains.starts).astype(np.uint8), kind="stable")
        weighty = by_length[chains.weights[by_length] > 0].astype(np.int64, copy=False)
        weights = chains.weights[weighty] * self.scale
        is_narrow = total * self.scale * HEADROOM < 2**31
        self.weights = weights.astype(np.int32) if is_narrow else weights
        id_of = np.argsort(self.inserted[::-1]).astype(np.uint8)
        self.spellings, self.offsets = layout.spell(id_of[chains.codes], chains.starts, weighty)

    def _make_blocks(self, have_met: NDArray[np.bool_]) -> None:
        """Only letters that are in one word can have a table, so many blocks are left out."""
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

        Those of the first letters come first, so that a shallow search touches little memory.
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
