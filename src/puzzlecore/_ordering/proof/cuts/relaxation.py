"""The linear program: lose as little as may be, if pairs may be lost in part.

A column is the share of a pair that is lost, and a row says that a cycle has a whole arc against
it. Both are added only when a cut needs them, and rows that stay slack are dropped. HiGHS solves
it in floats, and nothing rests on those: its duals are rounded to a packing, and `least_loss` works
out in whole numbers what that packing proves.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import highspy
import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.proof.cuts.margins import Items, Margins, Wholes
from puzzlecore._ordering.proof.cuts.packing import (
    FLOW_DIVISOR,
    Assumed,
    Cycles,
    Packing,
    Solution,
    Zoom,
)
from puzzlecore._ordering.proof.cuts.separation import ABSENT, WHOLE, Separator

COST_BITS = 20  # The greatest cost is about this long, which suits the solver's tolerances.
MOST_COST = 1 << 28  # Under a zoom, a greater cost says no more than this one.
GAP_BITS = 8  # A zoom makes the gap that is left a cost of this length,
HELD_BITS = 14  # and holds this much of each flow back, as room for the solver to correct it.
MOST_SPARE = 1 << 30
ITEMS_A_ROUND = 60_000  # In all its cuts.
# In a small program a round costs more than its rows. So it has all its columns from the start,
# and a round is filled up with cuts that share arcs.
FEW_PAIRS = 1000
FEW_ITEMS = 1000
SLACK_ROUNDS = 3  # A row that is slack so often in a row is dropped.
TOLERANCE = 1e-6
# A longer solve asks after each pivot whether to stop, which would slow a short one by a third.
UNWATCHED_WORK = 1 << 22  # About 2,000 quick pivots.
SLICE_PIVOTS = 1000

_OPTIONS: dict[str, Any] = {"output_flag": False, "threads": 1, "presolve": "off"}


class Relaxation:
    def __init__(self, margins: Margins, stop: bytearray) -> None:
        self._margins, self._stop, points = margins, stop, margins.points
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        for name, value in _OPTIONS.items():
            self._highs.setOptionValue(name, value)

        heaviest = np.unravel_index([points.argmax()], points.shape)
        self._heaviest: int = margins.exact(*heaviest)[0]
        self.zoom = self.no_zoom = Zoom(max(margins.grain, self._heaviest >> COST_BITS))
        self.lengths = (points < 0) * np.int32(WHOLE) + (points == 0) * np.int32(ABSENT)
        self._spares = (np.abs(points) * (MOST_SPARE / points[heaviest])).astype(np.int32)
        self._separator = Separator(self.lengths, self._spares)

        self._column_of = np.zeros(points.shape, np.int32)  # Plus 1. Negative from loser to winner.
        self.winners = self.losers = np.zeros(0, np.uint16)
        self._weights: Wholes = np.zeros(0, object)
        self._assumed: Assumed = {}
        self._cycles = Cycles()
        self._floors = np.zeros(0)  # Of the rows.
        self._slack_for = np.zeros(0, np.intp)
        self._lost_arcs = self.winners, self.losers

        self._is_small = np.count_nonzero(points) <= 2 * FEW_PAIRS
        if self._is_small:
            self._add_columns(*(points > 0).nonzero())

        self.shares = np.zeros(len(self.winners))  # These four are of the last solve.
        self.is_solved = False
        self.cost = 0.0
        self.solution = Solution(self._cycles, np.zeros(0), self.zoom)
        self.work = 0  # Of all pivots: a clock that every run agrees on.

    def look_from(self, order: Sequence[int]) -> None:
        """Every cycle has an arc that goes back in this order. A good one has few to try."""
        self._places = np.argsort(order).astype(np.int16)
        winners, losers = self._margins.lost(order).nonzero()
        self._lost_arcs = winners.astype(np.uint16), losers.astype(np.uint16)

    def add_cuts(self) -> bool:
        """Add rows that the last solution breaks, and say whether there were any."""
        places = self._places
        doubted = (self.shares > TOLERANCE) & (places[self.winners] < places[self.losers])
        tails = np.concatenate([self._lost_arcs[0], self.losers[doubted]])
        heads = np.concatenate([self._lost_arcs[1], self.winners[doubted]])
        # Short arcs go first, since they have the fewest ways round.
        by_span = np.argsort(places[tails] - places[heads], kind="stable")
        tails, heads = tails[by_span], heads[by_span]
        cuts = Cycles(*self._separator.cuts(tails, heads, ITEMS_A_ROUND, False, self._stop))
        if not len(cuts.sizes):
            return False
        if self._is_small and (room := FEW_ITEMS - len(cuts.items)) > 0:
            shared = self._separator.cuts(self.winners, self.losers, room, True, self._stop)
            cuts = cuts.joined(Cycles(*shared))
        self._drop_slack_rows()
        tails, heads, starts = cuts.items, cuts.heads(), cuts.starts
        if not self._is_small:
            self._add_columns(tails, heads)
        columns = self._column_of[tails, heads]
        floors = 1.0 - np.add.reduceat(columns < 0, starts, dtype=np.intp)
        ceilings = np.full(len(floors), np.inf)
        entries = starts.astype(np.int32), np.abs(columns) - 1, np.sign(columns).astype(float)
        self._highs.addRows(len(floors), floors, ceilings, len(columns), *entries)
        self._cycles, self._floors = self._cycles.joined(cuts), np.append(self._floors, floors)
        self._slack_for = np.append(self._slack_for, np.zeros(len(floors), np.intp))
        return True

    def _drop_slack_rows(self) -> None:
        is_kept = self._slack_for < SLACK_ROUNDS
        if not is_kept.all():
            dropped = np.flatnonzero(~is_kept).astype(np.int32)
            self._highs.deleteRows(len(dropped), dropped)
            self._cycles, self._floors = self._cycles.only(is_kept), self._floors[is_kept]
            self._slack_for = self._slack_for[is_kept]

    def _add_columns(self, tails: Items, heads: Items) -> None:
        size, is_new = self._margins.size, self._column_of[tails, heads] == 0
        if not is_new.any():
            return
        tails, heads = tails[is_new].astype(np.intp), heads[is_new].astype(np.intp)
        is_won = self._margins.points[tails, heads] > 0
        pairs = np.sort(np.where(is_won, tails * size + heads, heads * size + tails))
        pairs = pairs[np.append(True, pairs[1:] != pairs[:-1])]
        winners, losers = (items.astype(np.uint16) for items in np.divmod(pairs, size))
        numbers = np.arange(len(pairs)) + len(self.winners) + 1
        self._column_of[winners, losers], self._column_of[losers, winners] = numbers, -numbers
        weights = self._margins.exact(winners, losers) * FLOW_DIVISOR
        self.winners, self.losers = np.append(self.winners, winners), np.append(self.losers, losers)
        self._weights = np.append(self._weights, weights)
        limits, no_entries = (np.zeros(len(pairs)), np.ones(len(pairs))), np.zeros(0, np.int32)
        self._highs.addCols(
            len(pairs), self._costs(weights), *limits, 0, no_entries, no_entries, np.zeros(0)
        )

    def _costs(self, weights: Wholes) -> NDArray[np.float64]:
        unit = self.zoom.unit * FLOW_DIVISOR
        if self.zoom is not self.no_zoom:
            weights = weights.clip(-MOST_COST * unit, MOST_COST * unit)
        return np.asarray(weights / unit, float)

    def enter(self, assumed: Assumed, zoom: Zoom) -> None:
        """Make it the program of another case."""
        changed = sorted({column for column, _ in self._assumed.items() ^ assumed.items()})
        if changed:
            least = np.array([assumed.get(column, False) for column in changed], float)
            most = np.array([assumed.get(column, True) for column in changed], float)
            self._highs.changeColsBounds(len(changed), np.array(changed, np.int32), least, most)
        self._assumed = assumed
        if zoom is not self.zoom:
            self.zoom = zoom
            costs = self._costs(self._left_by(zoom.given)[1])
            self._highs.changeColsCost(len(costs), np.arange(len(costs), dtype=np.int32), costs)

    def zoom_on(self, packing: Packing, gap: int) -> Zoom | None:
        """A closer look, if the gap that the packing leaves may be the solver's rounding."""
        unit = max(self._margins.grain, gap >> GAP_BITS)
        if 16 * gap > self.zoom.unit or unit >= self.zoom.unit:
            return None
        return Zoom(unit, packing.lowered(unit * FLOW_DIVISOR << HELD_BITS))

    def solving(self) -> Iterator[None]:
        """Yield between slices of a long solve. Even then, `solution` gives a bound."""
        highs, self.is_solved = self._highs, not len(self._floors)
        if self.is_solved:
            return
        status, found = self._run(UNWATCHED_WORK // self._pivot_work())
        while status == highspy.HighsModelStatus.kIterationLimit:
            yield
            highs.cbSimplexInterrupt.subscribe(watch := _watcher(self._stop))
            status, found = self._run(SLICE_PIVOTS + len(self._floors) // 16)
            highs.cbSimplexInterrupt.unsubscribe(watch)
        self.is_solved = status == highspy.HighsModelStatus.kOptimal
        if not self.is_solved:
            highs.clearSolver()  # A basis can go bad, and the slack one cannot.
            return
        self.shares, self.cost = self.shares.clip(0, 1), highs.getObjectiveValue()
        is_slack = np.array(found.row_value) > self._floors + TOLERANCE
        self._slack_for = (self._slack_for + 1) * is_slack
        self._tell_separator(np.abs(found.col_dual))

    def _run(self, most_pivots: int) -> tuple[highspy.HighsModelStatus, highspy.HighsSolution]:
        self._highs.setOptionValue("simplex_iteration_limit", most_pivots)
        self._highs.run()
        found = self._highs.getSolution()
        if found.value_valid and found.dual_valid:
            self.shares = np.array(found.col_value)
            self.solution = Solution(self._cycles, np.array(found.row_dual), self.zoom)
        self.work += (self._highs.getInfo().simplex_iteration_count + 20) * self._pivot_work()
        return self._highs.getModelStatus(), found

    def _pivot_work(self) -> int:
        """Fitted to timings. Shares other than 0 and 1 are what make a pivot slow."""
        in_doubt = int(np.count_nonzero(abs(self.shares * (1 - self.shares)) > TOLERANCE))
        return 500 + 30 * math.isqrt(len(self._floors)) + 12 * in_doubt

    def _tell_separator(self, reduced_costs: NDArray[np.float64]) -> None:
        there, back = (self.winners, self.losers), (self.losers, self.winners)
        lengths = np.rint(self.shares * WHOLE)
        self.lengths[there], self.lengths[back] = lengths, WHOLE - lengths
        spares = reduced_costs * (self.zoom.unit * MOST_SPARE / self._heaviest)
        self._spares[there] = self._spares[back] = np.minimum(spares, MOST_SPARE)

    def may_exceed(self, loss: int) -> bool:
        """Whether the last solution may prove a greater loss. This only saves exact checks."""
        return self.zoom is not self.no_zoom or self.cost > loss / self.zoom.unit + TOLERANCE

    def least_loss(self, packing: Packing, assumed: Assumed) -> int:
        """No order that obeys the assumptions loses less. It is exact."""
        loss, left = self._left_by(packing)
        is_lost = np.asarray(left < 0, bool)
        is_lost[list(assumed)] = list(assumed.values())
        loss += int(left[is_lost].sum())
        grain = self._margins.grain
        return -(-loss // (grain * FLOW_DIVISOR)) * grain

    def _left_by(self, packing: Packing) -> tuple[int, Wholes]:
        """An order loses at least the first, and the second's share for each pair that it loses."""
        cycles = packing.cycles
        columns = self._column_of[cycles.items, cycles.heads()]
        loads, is_back = packing.flows.repeat(cycles.sizes), columns < 0
        left = self._weights.copy()
        np.subtract.at(left, columns[~is_back] - 1, loads[~is_back])
        np.add.at(left, -columns[is_back] - 1, loads[is_back])
        return packing.flows.sum() - loads[is_back].sum(), left


def _watcher(stop: bytearray) -> Callable[[Any], None]:
    def watch(event: Any) -> None:
        if stop[0]:
            event.data_in.user_interrupt = True

    return watch
