"""Prove the best order of one strong component: cut, and where that is not enough, branch.

A *case* is the orders that lose some pairs and keep some others. It is closed when a packing shows
that none of them beats the incumbent, and otherwise split in two on one more pair.
"""

import heapq
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing.pairwise.pairwise_method import sweep_cells
from puzzlecore._ordering.proof.cuts.incumbent import OPENING_STEPS, Best, Incumbent
from puzzlecore._ordering.proof.cuts.margins import Margins
from puzzlecore._ordering.proof.cuts.packing import Assumed, Packing, Solution, Zoom
from puzzlecore._ordering.proof.cuts.separation import WHOLE

MOST_CERTIFIED_ITEMS = 5_000_000  # In all cycles of a component's certificate.
MOST_OPENING_CELLS = 1 << 32  # Annealed before the first cut: about a second.
UNAIDED_WORK = 1 << 25  # Most proofs are over by then, and need no more annealing.
CELLS_A_WORK = 30  # After that, annealing has about an eighth of the time.
FRACTIONAL = 1e-3  # A share is further than this from 0 and from 1.
MOST_FAILURES = 3  # Of the solver, in one case. The case then stays open, with a true bound.


@dataclass(eq=False)
class Case:
    assumed: Assumed = field(default_factory=dict)
    least_loss: int = 0
    packing: Packing = field(default_factory=Packing)  # It proves `least_loss`.
    zoom: Zoom | None = None
    # If it is split, and the tree is kept: the winner, the loser, and the cases that keep and lose.
    split: "tuple[int, int, Case, Case] | None" = None


class ComponentProof:
    """One thread at a time takes `steps`. Any thread may read `best` and `least_loss`."""

    def __init__(self, margins: Margins) -> None:
        self.margins = margins
        self.least_loss = 0
        self.branches = 0
        self._case = Case()
        self.tree: Case | None = self._case  # None once it is too large to keep.
        self._tree_items = 0
        self._incumbent = Incumbent(margins)
        self._open: list[tuple[int, int, Case]] = []  # A heap, by least loss.
        self._left_open: list[int] = []  # The least losses of cases that the solver failed in.
        self._unchecked: Solution | None = None
        self._seen_from: Best | None = None

    @property
    def best(self) -> Best:
        return self._incumbent.best

    def steps(self, stop: bytearray) -> Iterator[None]:
        """Yield often. Once `stop` is set, take no further step."""
        # Imported here, so that only a proof with a cycle waits for HiGHS to load.
        from puzzlecore._ordering.proof.cuts.relaxation import Relaxation

        opening = min(OPENING_STEPS * sweep_cells(self.margins.size), MOST_OPENING_CELLS)
        yield from self._incumbent.anneal(opening, stop)
        self._program = Relaxation(self.margins, stop)
        yield
        while True:
            column = yield from self._tighten(self._case, stop)
            self._count_in_tree(self._case)
            if column is not None:
                self._case = self._split(self._case, column)
            elif self._open and self._open[0][0] < self.best.loss:
                self._case = heapq.heappop(self._open)[2]
            else:
                break
        self.settle()
        del self._program

    def settle(self) -> None:
        """Bring `best` and `least_loss` up to date with all the work so far."""
        self._incumbent.take_annealed()
        self._check()
        losses = [self._case.least_loss, *self._left_open, *(top[0] for top in self._open[:1])]
        self.least_loss = min(self.best.loss, *losses)

    def _tighten(self, case: Case, stop: bytearray) -> Generator[None, None, int | None]:
        """Cut until the case is closed, or else return the column to split it on."""
        program, failures = self._program, 0
        while case.least_loss < self.best.loss and failures < MOST_FAILURES:
            program.enter(case.assumed, case.zoom or program.no_zoom)
            for _ in program.solving():
                yield from self._pause(stop)
            self._unchecked = program.solution
            if not program.is_solved:
                yield
                failures += 1
                continue
            if program.may_exceed(self.best.loss - self.margins.grain) and self._is_closed():
                return None
            yield from self._pause(stop)
            if self._seen_from is not self.best:
                self._seen_from = self.best
                program.look_from(self.best.order)
            has_cuts = program.add_cuts()
            yield
            if has_cuts:
                continue
            doubts = np.minimum(program.shares, 1 - program.shares)
            is_whole = doubts.max(initial=0) < FRACTIONAL
            if is_whole or not case.assumed:
                self._incumbent.follow(program.lengths < WHOLE // 2, stop)
            if self._is_closed():
                return None
            if zoom := program.zoom_on(case.packing, self.best.loss - case.least_loss):
                case.zoom = zoom
            elif is_whole:
                break
            else:
                return self._choose(doubts)
        if case.least_loss < self.best.loss:
            self._left_open.append(case.least_loss)
        return None

    def _pause(self, stop: bytearray) -> Iterator[None]:
        """Let the run look at its clock, and annealing catch up with its share of the work."""
        self._unchecked = self._program.solution
        yield
        yield from self._incumbent.anneal(CELLS_A_WORK * (self._program.work - UNAIDED_WORK), stop)

    def _choose(self, doubts: NDArray[np.float64]) -> int:
        """A pair in doubt that is heavy, and far apart, since deciding it then decides others."""
        winners, losers = self._program.winners, self._program.losers
        places = np.argsort(self.best.order)
        merits = (
            doubts * self.margins.points[winners, losers] * abs(places[winners] - places[losers])
        )
        return int((merits * (doubts >= FRACTIONAL)).argmax())

    def _is_closed(self) -> bool:
        self._check()
        return self._case.least_loss >= self.best.loss

    def _check(self) -> None:
        if self._unchecked is None:
            return
        case, packing, self._unchecked = self._case, self._unchecked.packing(), None
        least_loss = self._program.least_loss(packing, case.assumed)
        if least_loss >= case.least_loss:
            case.least_loss, case.packing = least_loss, packing

    def _split(self, case: Case, column: int) -> Case:
        """Returns the half that is taken at once, while the solver's basis still suits it."""
        program = self._program
        keeps, loses = (
            Case({**case.assumed, column: is_lost}, case.least_loss, case.packing, case.zoom)
            for is_lost in (False, True)
        )
        if self.tree:
            case.split = int(program.winners[column]), int(program.losers[column]), keeps, loses
        case.packing = Packing()
        if not self.tree:
            keeps.packing = loses.packing = case.packing
        now, later = (loses, keeps) if program.shares[column] > 0.5 else (keeps, loses)
        self.branches += 1
        heapq.heappush(self._open, (later.least_loss, -self.branches, later))
        return now

    def _count_in_tree(self, case: Case) -> None:
        self._tree_items += len(case.packing.cycles.items)
        if self._tree_items > MOST_CERTIFIED_ITEMS:
            self.tree = None
