"""A word list laid out for the exact search. docs/proof.md defines the terms.

Letters have three numberings here. A letter's *rank* is the depth at which it is inserted. Its
*lane* counts from the other end, so that the unplaced letters are always the first lanes. Its
*slot* names it as a neighbour: slots 0 and 1 are the two ends of an order, and rank r has r + 2.

A *step* is what remains of a chain when one of its letters is the next of them to be inserted.
Chains that look alike from there on share the step. Its *charge* adds the step's weight to two
cells and takes it from two others, so that running sums of cells give the rows and tables.
"""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlecore.alphabet._chains import Chains

SCALE = 64  # Scores are shared out among pairs of letters, so they need fractions.
HEADROOM = 8  # No sum in the bound is further from zero than this many times the total weight.
HALVINGS = 9  # How often a weight can be halved exactly, with the sum still within 63 bits.
LANES = 8
START, END, FIRST_SLOT = 0, 1, 2
KEPT = 0  # The step of a chain with no letter left, and the cell that it is charged to.
UNREAD = 1  # A cell for the corners that a charge does not need.
FIRST_ROW_CELL = LANES

# A step's last two letters in the order of insertion, and their neighbours. All are slots.
_CHARGE = np.dtype(
    [(name, np.int8) for name in ("last", "last_before", "last_after")]
    + [(name, np.int8) for name in ("hub", "hub_before", "hub_after")]
    + [("hub_leads", np.bool_)]  # Has a meaning only when the two have the same neighbours.
)
_NO_LETTER = 0

Ints: TypeAlias = NDArray[Any]


def insertion_order(chains: Chains) -> list[int]:
    """The codes in the order of their insertion. It numbers the units, so it must never change.

    Next comes the letter whose chains weigh most. A chain counts half as much for each letter of
    it that is already inserted, since it is less and less likely to be live.
    """
    lengths = np.diff(chains.starts)
    pulls = np.where(lengths > 1, chains.weights << HALVINGS, 0)
    totals = np.zeros(len(chains.letters), np.int64)
    np.add.at(totals, chains.codes, np.repeat(pulls, lengths))
    owners = np.repeat(np.arange(len(chains), dtype=np.int32), lengths)
    inserted = []
    for _ in chains.letters:
        code = int(totals.argmax())
        inserted.append(code)
        having = owners[chains.codes == code]
        drops, counts = pulls[having] >> 1, lengths[having]
        pulls[having] -= drops
        places = np.repeat(chains.starts[having + 1] - np.cumsum(counts), counts)
        places += np.arange(len(places))
        np.subtract.at(totals, chains.codes[places], np.repeat(drops, counts))
        totals[code] = -1
    return inserted


class Plan:
    """What all the searches of one list share. None of them writes to it."""

    def __init__(self, chains: Chains, inserted: list[int]) -> None:
        self.size = len(inserted)
        self.scale = SCALE
        is_narrow = int(chains.weights.sum()) * SCALE * HEADROOM < 1 << 31
        self.score_type = np.int32 if is_narrow else np.int64
        self._lay_out_cells(self._make_steps(chains, inserted))

    def _make_steps(self, chains: Chains, inserted: list[int]) -> Ints:
        """Number the steps from the last letter to the first, and return their charges."""
        step_of_chain = np.full(len(chains), KEPT, np.int64)
        charges = np.zeros(len(chains.codes) + 1, _CHARGE)
        next_steps = np.zeros(len(charges), np.int32)
        groups, lane_groups, count = [], [0], KEPT + 1
        for slot, owners, before, after in _neighbours(chains, inserted):
            keys, which = np.unique(
                before << 40 | after << 32 | step_of_chain[owners], return_inverse=True
            )
            step_of_chain[owners] = count + which
            before, after, following = keys >> 40, keys >> 32 & 0xFF, keys & 0xFFFFFFFF
            new = slice(count, count + len(keys))
            next_steps[new] = following
            charges[new] = _charges_before(charges.take(following), slot, before, after)
            edges = np.flatnonzero(np.diff(keys >> 32, prepend=-1, append=-1))
            firsts = edges[:-1]
            groups.append(
                np.stack([count + firsts, count + edges[1:], before[firsts], after[firsts]], 1)
            )
            lane_groups.append(lane_groups[-1] + len(firsts))
            count = new.stop

        self.next_steps = next_steps[:count].copy()
        # Steps with the same letter and neighbours. A row has: start, stop, before and after.
        self.groups = np.concatenate(groups).astype(np.int32)
        self.lane_groups = np.array(lane_groups, np.int32)
        self.first_weights = np.zeros(count, self.score_type)
        np.add.at(
            self.first_weights, step_of_chain, (chains.weights * SCALE).astype(self.score_type)
        )
        return charges[:count]

    def _lane(self, slots: Ints) -> Ints:
        return self.size + FIRST_SLOT - 1 - slots.astype(np.int32)

    def _lay_out_cells(self, charges: Ints) -> None:
        """The rows come first, by slot and then lane. Then come the blocks.

        A block has the tables of one letter, its *hub*, with eight lanes that are inserted later.
        """
        size = self.size
        self.row_length = -(-size // LANES) * LANES
        pairs = charges.compress(charges["hub"] != _NO_LETTER)
        has_table = np.zeros((size, self.row_length), np.bool_)
        has_table[self._lane(pairs["hub"]), self._lane(pairs["last"])] = True
        by_block = has_table.reshape(size, -1, LANES)
        hubs, parts = np.nonzero(by_block.any(axis=2))
        self.block_lanes = (parts * LANES).astype(np.int32)
        self.block_masks = np.where(by_block[hubs, parts], -1, 0).astype(self.score_type)
        self.hub_blocks = np.searchsorted(hubs, np.arange(size + 1)).astype(np.int32)
        # At [y, x]: with how many hubs up to lane y lane x has a table.
        self.earlier_partners = np.cumsum(has_table, axis=0, dtype=np.int32)
        self.later_partners = has_table.sum(axis=1, dtype=np.int32)
        self.first_row_cell = FIRST_ROW_CELL
        self._place_blocks(FIRST_ROW_CELL + (size + FIRST_SLOT) * self.row_length)

        pair_offsets = np.zeros(by_block.shape, np.int32)
        pair_offsets[hubs, parts] = np.arange(len(hubs) * LANES).reshape(-1, LANES)
        self.corners = self._corners(charges, pair_offsets.reshape(has_table.shape))

    def _place_blocks(self, first_cell: int) -> None:
        """Each two slots have a stretch of cells, for all the blocks whose hub is inserted later.

        Those of the first slots come first, so a shallow search touches little memory.
        """
        newest = np.maximum(*np.indices((self.size + FIRST_SLOT,) * 2)).ravel()
        unplaced = np.minimum(self.size + FIRST_SLOT - 1 - newest, self.size)
        by_age = np.argsort(newest, kind="stable")
        edges = first_cell + np.append(0, np.cumsum(self.hub_blocks[unplaced][by_age] * LANES))
        self.cells = int(edges[-1])
        self.stretches = np.empty((self.size + FIRST_SLOT,) * 2, np.int32)
        self.stretches.flat[by_age] = edges[:-1]

    def _corners(self, charges: Ints, pair_offsets: Ints) -> Ints:
        """For each step, the two cells that gain its weight and the two that lose it."""
        corners = np.full((len(charges), 4), UNREAD, np.int32)
        corners[KEPT, 0] = KEPT
        is_pair = charges["hub"] != _NO_LETTER
        is_single = ~is_pair & (charges["last"] != _NO_LETTER)

        single = charges.compress(is_single)
        for corner, side in ((0, "last_before"), (2, "last_after")):
            row = FIRST_ROW_CELL + single[side].astype(np.int32) * self.row_length
            corners[is_single, corner] = row + self._lane(single["last"])

        pair = charges.compress(is_pair)
        offset = pair_offsets[self._lane(pair["hub"]), self._lane(pair["last"])]
        sides = [("before", "after"), ("after", "before"), ("before", "before"), ("after", "after")]
        cells = [offset + self.stretches[pair[f"last_{a}"], pair[f"hub_{b}"]] for a, b in sides]
        # Letters with the same neighbours have a triangle, not a rectangle. One corner makes it.
        together = pair["last_before"] == pair["hub_before"]
        cells[0][together & pair["hub_leads"]] = UNREAD
        cells[1][together & ~pair["hub_leads"]] = UNREAD
        for corner, cell in enumerate(cells):
            corners[is_pair, corner] = cell
        return corners


def _neighbours(chains: Chains, inserted: list[int]) -> Iterator[tuple[int, Ints, Ints, Ints]]:
    """Take the letters out of the chains, the last to be inserted first.

    Yields each letter's slot, the chains of some weight that have it, and its neighbours there.
    """
    slot_of = (np.argsort(inserted) + FIRST_SLOT).astype(np.int8)
    # One linked list of all the chains, each between a START and an END of its own.
    ends = np.repeat(chains.starts, 2)[1:-1]
    slots = np.insert(slot_of[chains.codes], ends, np.tile([START, END], len(chains)))
    owners = np.cumsum(slots == START, dtype=np.int32) - 1
    has_weight = (chains.weights > 0)[owners]
    previous = np.arange(-1, len(slots) - 1, dtype=np.int32)
    following = previous + 2
    for slot in reversed(range(FIRST_SLOT, FIRST_SLOT + len(inserted))):
        places = np.flatnonzero((slots == slot) & has_weight)
        left, right = previous[places], following[places]
        following[left], previous[right] = right, left
        yield slot, owners[places], slots[left].astype(np.int64), slots[right].astype(np.int64)


def _charges_before(placed: Ints, slot: int, before: Ints, after: Ints) -> Ints:
    """The charges while a letter is unplaced, from those with it placed and its neighbours."""
    charges = placed.copy()
    were_apart = placed["last_before"] != placed["hub_before"]
    were_apart |= placed["hub"] == _NO_LETTER
    charges["hub_leads"][were_apart] = (placed["last_before"] == slot)[were_apart]
    is_last = placed["last"] == _NO_LETTER
    is_hub = ~is_last & (placed["hub"] == _NO_LETTER)
    for letter, is_new in (("last", is_last), ("hub", is_hub)):
        charges[letter][is_new] = slot
        for side, own in ((f"{letter}_before", before), (f"{letter}_after", after)):
            charges[side] = np.where(is_new | (placed[side] == slot), own, placed[side])
    return charges
