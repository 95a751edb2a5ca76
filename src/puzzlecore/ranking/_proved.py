"""Prove that a ranking is the best, or bound how far it may be from the best."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from puzzlecore._ordering.proof.cuts.branching import ComponentProof
from puzzlecore._ordering.proof.cuts.cuts_job import CutsJob
from puzzlecore._public import public
from puzzlecore._run import RunOptions, run_to_result
from puzzlecore._run.job import RunState, Summary
from puzzlecore._run.options import Progress
from puzzlecore.ranking._certificate import Certificate, Step
from puzzlecore.ranking._exact_cells import ExactCells
from puzzlecore.ranking._matrix import Matrix, as_matrix
from puzzlecore.ranking._ranked import short_order


@public
@dataclass(frozen=True)
class ProvedRanking:
    """What `prove` found.

    Attributes
    ----------
    order : tuple of labels
        The best order found. Others may tie with it.
    score, against : int or float
        Its sums above and below the diagonal. They are floats if the matrix has fractions.
    bound : int or float
        No order scores more.
    optimal : bool
        Whether the bound is the score. That is decided in exact arithmetic, for the numbers as
        they were given. It never rests on the solver's floats, or on its own branching.
    branches : int
        How often the proof split into two cases. With 0, the linear program sufficed.
    certificate : Certificate or None
        The evidence for `bound`. None if the proof had too many cases to keep.
    """

    order: tuple[Any, ...]
    score: float
    against: float
    bound: float
    optimal: bool
    branches: int
    certificate: Certificate | None = field(compare=False)

    def __repr__(self) -> str:
        return (
            f"ProvedRanking(order={short_order(self.order)}, score={self.score}, "
            f"bound={self.bound}, optimal={self.optimal})"
        )


def prove(
    matrix: Any,
    *,
    time_limit: float | None = None,
    on_best: Callable[[tuple[Any, ...], float], object] | None = None,
    workers: int | None = None,
    progress: Progress = False,
) -> ProvedRanking:
    """Find the order of the rows that has the most above the diagonal, and prove it.

    Parameters
    ----------
    matrix : Matrix, or anything that it takes
    time_limit : float, optional
        Stop after so many seconds, with the best order so far and a true bound.
    on_best : callable, optional
        Called with the order and its score, on the caller's thread, when the best improves.
    workers : int, optional
        Threads, which share out the matrix's strongly connected components. One component uses one.
    progress : bool or callable
        As for `puzzlecore.queens.count`. A unit is a component.

    Raises
    ------
    puzzlecore.Interrupted
        At Ctrl-C, with the best order so far and a true bound as its `result`.

    Examples
    --------
    >>> prove([[0, 1, 4], [5, 0, 2], [3, 6, 0]])
    ProvedRanking(order=(2, 1, 0), score=14, bound=14, optimal=True)
    """
    options = RunOptions.checked(
        workers=workers, progress=progress, time_limit=time_limit, on_best=on_best
    )
    matrix = as_matrix(matrix)
    started = time.monotonic()
    job = RankingProveJob(matrix)
    options = options.with_time_left(started)
    if len(job.proofs) <= 1:
        options = options._replace(workers=1)
    proved: ProvedRanking = run_to_result(job, options)
    return proved


class RankingProveJob(CutsJob):
    def __init__(self, matrix: Matrix) -> None:
        cells = ExactCells(matrix._points)
        super().__init__(cells.margins())
        self._matrix, self._denominator = matrix, cells.denominator
        self._scored: tuple[list[int], Fraction] | None = None

    def _standing(self) -> tuple[list[int], Fraction, Fraction]:
        """The best rows so far, their score and the bound."""
        rows, gap = self.order_and_gap()
        if self._scored is None or self._scored[0] != rows:
            self._scored = rows, self._matrix._points.above(rows)
        return *self._scored, self._scored[1] + Fraction(gap, self._denominator)

    def live_summary(self, state: RunState) -> Summary:
        (rows, score, bound), shown = self._standing(), self._matrix._points.shown
        order = tuple(self._matrix.labels[row] for row in rows)
        return Summary(order=order, score=shown(score), bound=shown(bound))

    def result(self, state: RunState) -> ProvedRanking:
        (rows, score, bound), points = self._standing(), self._matrix._points
        certificate = None
        if all(proof.tree for proof in self.proofs):
            components = [
                (proof.margins.rows.tolist(), list(_steps(proof))) for proof in self.proofs
            ]
            certificate = Certificate(self._matrix, rows, score, bound, components)
        shown_bound = points.shown(bound)
        if bound > score and shown_bound == points.shown(score):
            shown_bound = math.nextafter(shown_bound, math.inf)  # An open gap must show.
        return ProvedRanking(
            order=tuple(self._matrix.labels[row] for row in rows),
            score=points.shown(score),
            against=points.shown(points.above(rows[::-1])),
            bound=shown_bound,
            optimal=bound == score,
            branches=sum(proof.branches for proof in self.proofs),
            certificate=certificate,
        )

    def result_so_far(self, state: RunState) -> ProvedRanking:
        return self.result(state)


def _steps(proof: ComponentProof) -> Iterator[Step]:
    """The tree of cases, depth first, in rows of the whole matrix."""
    rows, waiting = proof.margins.rows.astype("u2"), [proof.tree] if proof.tree else []
    while waiting:
        case = waiting.pop()
        if case.split:
            winner, loser, keeps, loses = case.split
            yield int(rows[winner]), int(rows[loser])
            waiting += loses, keeps
        else:
            (sizes, items), flows = case.packing
            yield sizes, rows[items], flows
