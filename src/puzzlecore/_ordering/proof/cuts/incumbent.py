"""The best order that a proof has, and the annealing that goes on beside it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing.anneal_job import drawn_start
from puzzlecore._ordering.annealing.pairwise.margin_table import MarginTable
from puzzlecore._ordering.annealing.pairwise.pairwise_method import (
    PairwisePlan,
    PairwiseRestart,
    restart_steps,
    sweep_cells,
)
from puzzlecore._ordering.components import arcs_forward, bitsets
from puzzlecore._ordering.proof.cuts.margins import Margins

OPENING_STEPS = 128
POLISHING_STEPS = 32


class Best(NamedTuple):
    order: Sequence[int]
    loss: int


class Incumbent:
    def __init__(self, margins: Margins) -> None:
        self._margins = margins
        by_lead = np.argsort(-margins.points.sum(axis=1), kind="stable").tolist()
        self.best = Best(by_lead, margins.loss(by_lead))
        self.cells = 0  # The work of annealing so far.
        self._restarts = 0
        self._restart: PairwiseRestart | None = None
        self._offered = -1  # The best score of a restart that has been looked at.

    @cached_property
    def _table(self) -> MarginTable:
        return MarginTable(np.maximum(self._margins.points, 0))

    def anneal(self, cells: int, stop: bytearray) -> Iterator[None]:
        """Work until `self.cells` reaches this, and yield now and then."""
        size = self._margins.size
        while self.cells < cells:
            if self._restart is None:
                plan = PairwisePlan.of(size, restart_steps(OPENING_STEPS, self._restarts), None)
                (order, random), is_first = drawn_start(0, self._restarts, size), not self._restarts
                start = self.best.order if is_first else order
                self._restart = PairwiseRestart.at(self._table, plan, start, random, is_first)
                self._restarts += 1
            restart, step = self._restart, self._restart.step
            is_over = restart.advance(stop, lambda: False)
            self.cells += max(1, restart.step - step) * sweep_cells(size)
            if is_over or self.cells >= cells:
                self.take_annealed()
            self._restart = None if is_over else restart
            yield

    def take_annealed(self) -> None:
        if self._restart and self._restart.best_score > self._offered:
            self._offered = self._restart.best_score
            self._offer(self._restart.best_order)

    def follow(self, is_kept: NDArray[np.bool_], stop: bytearray) -> None:
        """Try an order that keeps these arcs, as far as they allow."""
        order = np.array(self.best.order)
        order = order[arcs_forward(bitsets(is_kept[np.ix_(order, order)]))].tolist()
        self._offer(order)
        plan = PairwisePlan.of(len(order), POLISHING_STEPS, None)
        polish = PairwiseRestart.at(self._table, plan, order, 0, is_cold=True)
        polish.advance(stop, lambda: False)
        self._offer(polish.best_order)

    def _offer(self, order: Sequence[int]) -> None:
        if (loss := self._margins.loss(order)) < self.best.loss:
            self.best = Best(order, loss)
