"""Count, for each square, the solutions that have a queen on it."""

from typing import TYPE_CHECKING, Any, overload

from puzzlecore._run import RunOptions, run, run_shard
from puzzlecore._run.job import Job, Json, Outcome, RunState, Summary, Turn
from puzzlecore._run.options import Path, Progress
from puzzlecore.queens._constraints import Squares, rows_crowd_each_other
from puzzlecore.queens._counting.colours.squares import of_whole_board
from puzzlecore.queens._counting.colours.units import ColourUnits
from puzzlecore.queens._counting.job import count_of, divisor_of, work_in_calls
from puzzlecore.queens._counting.question import Question
from puzzlecore.queens._counting.units import Prefixes

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from numpy.typing import NDArray

    from puzzlecore._run.status import Status

QUICK_N = 11


@overload
def square_counts(n: int, *, shard: tuple[int, int], **options: Any) -> "Status": ...
@overload
def square_counts(
    n: int,
    *,
    fixed: Squares = ...,
    blocked: Squares = ...,
    workers: int | None = ...,
    executor: "Executor | None" = ...,
    checkpoint: Path | None = ...,
    progress: Progress = ...,
    shard: None = ...,
) -> "NDArray[Any]": ...
def square_counts(  # type: ignore[misc]
    n: int,
    *,
    fixed: Squares = (),
    blocked: Squares = (),
    workers: int | None = None,
    executor: "Executor | None" = None,
    checkpoint: Path | None = None,
    progress: Progress = False,
    shard: tuple[int, int] | None = None,
) -> "NDArray[Any] | Status":
    """For each square, the number of solutions that have a queen on it.

    The parameters are those of `count`.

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
    job = plan_squares(Question.checked(n, fixed, blocked), options)
    if shard is not None:
        return run_shard(job, options)
    return array_of(job.parameters(), run(job, options).tally)


def plan_squares(question: Question, options: RunOptions) -> "SquaresJob":
    return SquaresJob(question, question.method("auto", options, ("colours", "backtrack")))


class SquaresJob(Job):
    """The units are those of a count. A tally has a sum for each square, row by row."""

    kind = "squares"

    def __init__(self, question: Question, method: str) -> None:
        self._question, self._method, self._allowed = question, method, question.allowed()
        self.scheme = f"{method}-1"
        self.quick = question.n <= QUICK_N
        self._colours: ColourUnits | None = None
        self.units: int = 0
        if not question.is_open and rows_crowd_each_other(self._allowed):
            return
        if method == "colours":
            self._colours = ColourUnits(self._allowed, question.is_open)
            self.units, self.worker_bytes = self._colours.size, self._colours.worker_bytes
        else:
            self._prefixes = Prefixes(self._allowed, mirror=False).prefixes
            self.units = len(self._prefixes)

    def __reduce__(self) -> tuple[Any, ...]:
        return SquaresJob, (self._question, self._method)

    def parameters(self) -> dict[str, Json]:
        return self._question.parameters(self._method)

    def work(self, units: range, turn: Turn) -> Outcome:
        return work_in_calls(self, units, turn, self._next_call)

    def _next_call(self, units: range, stop: bytearray) -> tuple[int, list[int]]:
        if self._colours:
            part = units[: self._colours.units_a_call]
            return len(part), self._colours.square_counts(part, stop)
        prefix = [1 << column for column in self._prefixes[units[0]]]
        return 1, of_whole_board(prefix + self._allowed[len(prefix) :], stop)

    def release(self) -> None:
        if self._colours:
            self._colours.release()

    @staticmethod
    def empty() -> list[int]:
        return []

    @staticmethod
    def combine(first: list[int], second: list[int]) -> list[int]:
        if not first or not second:
            return first or second
        return [a + b for a, b in zip(first, second, strict=True)]

    @classmethod
    def summary(cls, parameters: dict[str, Json], standing: RunState) -> Summary:
        first_row = standing.tally[: parameters["n"]]
        return Summary(tally=sum(first_row), divisor=divisor_of(parameters))


def rows_of(parameters: dict[str, Json], tally: list[int]) -> list[list[int]]:
    n = parameters["n"]
    tally = tally or [0] * (n * n)
    if len(tally) != n * n:
        raise ValueError("a tally has one sum for each square")
    rows = [tally[row * n : (row + 1) * n] for row in range(n)]
    total, divisor = count_of(parameters, sum(tally[:n])), divisor_of(parameters)
    if parameters["method"] == "colours" and not parameters["fixed"] and not parameters["blocked"]:
        # A solution was counted for all its images, so they share what it gave.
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


def array_of(parameters: dict[str, Json], tally: list[int]) -> "NDArray[Any]":
    import numpy as np

    rows = rows_of(parameters, tally)
    fits = sum(map(sum, rows)) <= np.iinfo(np.int64).max
    return np.array(rows, np.int64 if fits else object).reshape(len(rows), len(rows))
