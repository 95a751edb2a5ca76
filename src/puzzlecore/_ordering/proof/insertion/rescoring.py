"""The search for weights that the kernel cannot hold: it proposes, and exact sums decide."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.chains import ChainProblem
from puzzlecore._ordering.proof.insertion.fitting import Fit, Fitter
from puzzlecore._ordering.proof.insertion.paths import order_at
from puzzlecore._ordering.proof.insertion.proof_units import PAUSED, new_search
from puzzlecore._ordering.proof.insertion.search.proof_plan import (
    MOST_SCALED,
    SCALE,
    ProofPlan,
    insertion_order,
)

# An order that the kernel proposes and that falls short is a *near miss*. Rescoring one reads all
# the chains, so their number is limited by that work, to several seconds for each reference.
NEAR_MISS_WORK = 1 << 33
OVERHEAD_OF_A_MISS = 40_000  # In items of chains.


class RescoringPlan:
    """What all the searches of one problem with exact weights share."""

    def __init__(self, problem: ChainProblem, amounts: NDArray[np.object_]) -> None:
        self.problem, self.amounts = problem, amounts
        self.inserted = insertion_order(problem.chains)
        # Each precedence must outweigh all the chains.
        room = MOST_SCALED // SCALE // (len(problem.precedences.direct()) + 1)
        self._fitter = Fitter(amounts, room)
        self.first = self.fitted(np.zeros(len(amounts), np.bool_))
        self.undecided: list[int] = []  # Orders that score up to the greatest were passed over.

    def fitted(self, kept: NDArray[np.bool_]) -> tuple[Fit, ProofPlan]:
        fit = self._fitter.fit(kept)
        problem = ChainProblem(
            replace(self.problem.chains, weights=fit.weights), self.problem.precedences
        )
        return fit, ProofPlan(problem, self.inserted, self.amounts > 0)


class RescoringSearch:
    """One thread's search. It is used as `TreeSearch` is, with exact scores."""

    def __init__(self, shared: RescoringPlan) -> None:
        self._shared = shared
        self._refer_to(-1, *shared.first)
        self.first_bound = self._fit.most_behind(self._search.first_bound)

    def _refer_to(self, score: int, fit: Fit, plan: ProofPlan) -> None:
        self._reference_score, self._fit, self._search = score, fit, new_search(plan)
        self._misses_left = NEAR_MISS_WORK // (
            len(self._shared.problem.chains.codes) + OVERHEAD_OF_A_MISS
        )
        self._floor = 0  # Once no misses are left, the kernel proposes nothing below this.

    def advance(
        self,
        path: bytearray,
        fixed: int,
        need: int,
        last_tie: bytes | None,
        effort: int,
        stop: bytearray,
    ) -> int:
        shared, least = self._shared, max(self._fit.least_reaching(need), self._floor)
        fitted = self._search.advance(path, fixed, least, last_tie, effort, stop)
        if fitted < 0:
            return fitted
        kept = shared.problem.chains.kept(order_at(bytes(path), shared.inserted))
        score = int(shared.amounts[kept].sum())
        if score >= need:
            return score
        path[-1] += 1
        if score > self._reference_score:  # Then no order that keeps these chains misses again.
            self._refer_to(score, *shared.fitted(kept))
        elif self._misses_left:
            self._misses_left -= 1
        else:
            self._floor = fitted + 1
            shared.undecided.append(self._fit.most_behind(fitted))
        return PAUSED
