"""Count, for each square, the solutions that have a queen on it."""

from typing import TYPE_CHECKING, Any

from puzzlecore._run import RunOptions, long_job, run_to_result, stored_parameters
from puzzlecore._run.job import Json, RunState, Summary
from puzzlecore._run.options import Path, Progress
from puzzlecore.queens._constraints import Squares
from puzzlecore.queens._counting.choice import SQUARE_METHODS, CountPlan, plan_count, schemes_of
from puzzlecore.queens._counting.count_job import QUICK_COST, PlannedJob
from puzzlecore.queens._counting.question import Question

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from numpy.typing import NDArray

QUICK_N = 11  # Up to here the squares take milliseconds.


@long_job
def square_counts(
    n: int,
    *,
    fixed: Squares = (),
    blocked: Squares = (),
    method: str = "auto",
    workers: int | None = None,
    executor: "Executor | None" = None,
    checkpoint: Path | None = None,
    progress: Progress = False,
    shard: tuple[int, int] | None = None,
) -> "NDArray[Any]":
    """For each square, the number of solutions that have a queen on it.

    The parameters are those of `count`. The join does not count squares.

    Returns
    -------
    numpy.ndarray
        n x n, by row and column. Each row and each column sums to the count. Its type is int64,
        or Python's int if the sum of them all is too large for that.

    Examples
    --------
    >>> square_counts(8)[0].tolist()
    [4, 8, 16, 18, 18, 16, 8, 4]
    """
    options = RunOptions.checked(
        workers=workers, executor=executor, checkpoint=checkpoint, progress=progress, shard=shard
    )
    question = Question.checked(n, fixed, blocked)
    plan = plan_count(question, method, stored_parameters(options), squares=True)
    counts: NDArray[Any] = run_to_result(SquaresJob(plan), options)
    return counts


class SquaresJob(PlannedJob):
    """A tally has a sum for each square, row by row."""

    kind = "squares"
    result_key = "counts"
    parts = 30  # A tally is large, and a checkpoint should stay under a megabyte.
    schemes = schemes_of(SQUARE_METHODS)

    def __init__(self, plan: CountPlan) -> None:
        super().__init__(plan)
        self.quick = plan.question.n <= QUICK_N or plan.cost < QUICK_COST
        self._listed = listed = plan.square_units()
        self.units, self.worker_bytes = (listed.size, listed.worker_bytes) if listed else (0, 0)

    def _next_call(self, units: range, stop: bytearray) -> tuple[int, list[int]]:
        assert self._listed
        part = units[: self._listed.units_a_call]
        return len(part), self._plan.question.as_given(self._listed.square_counts(part, stop))

    def release(self) -> None:
        if self._listed:
            self._listed.release()

    @staticmethod
    def empty() -> list[int]:
        return []

    @staticmethod
    def combine(first: list[int], second: list[int]) -> list[int]:
        if not first or not second:
            return first or second
        return [a + b for a, b in zip(first, second, strict=True)]

    @classmethod
    def check_stored(cls, parameters: dict[str, Json], state: RunState) -> None:
        super().check_stored(parameters, state)
        if len(state.tally) not in (0, parameters["n"] ** 2):
            raise ValueError("a tally has one sum for each square")

    @classmethod
    def result_of(cls, parameters: dict[str, Json], tally: list[int]) -> "NDArray[Any]":
        import numpy as np

        rows = _checked_rows(CountPlan.from_parameters(parameters), tally)
        fits = sum(map(sum, rows)) <= np.iinfo(np.int64).max
        return np.array(rows, np.int64 if fits else object).reshape(len(rows), len(rows))

    @classmethod
    def summary(cls, parameters: dict[str, Json], state: RunState) -> Summary:
        plan = CountPlan.from_parameters(parameters)
        return Summary(tally=sum(state.tally[: plan.question.n]), divisor=plan.divisor())


def _checked_rows(plan: CountPlan, tally: list[int]) -> list[list[int]]:
    n, listed = plan.question.n, plan.square_units()
    tally = tally or [0] * (n * n)
    rows = [tally[row * n : (row + 1) * n] for row in range(n)]
    total, divisor = plan.count_of(sum(tally[:n])), plan.divisor()
    if listed and listed.pools_images:
        rows, divisor = _sum_of_images(rows), 8 * divisor
    counts = [[found // divisor for found in row] for row in rows]
    if any(sum(line) != total for line in [*counts, *zip(*counts, strict=True)]):
        raise ArithmeticError("the rows and columns have different sums; count again")
    return counts


def _sum_of_images(rows: list[list[int]]) -> list[list[int]]:
    ends = [(at, len(rows) - 1 - at) for at in range(len(rows))]
    return [
        [sum(rows[a][b] + rows[b][a] for a in row for b in column) for column in ends]
        for row in ends
    ]
