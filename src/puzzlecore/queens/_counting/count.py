"""Count solutions."""

from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from puzzlecore._run import RunOptions, run, run_shard
from puzzlecore._run.options import Path, Progress
from puzzlecore.queens._constraints import Squares
from puzzlecore.queens._counting.job import CountJob, count_of
from puzzlecore.queens._counting.question import Question

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from puzzlecore._run.status import Status

Method: TypeAlias = Literal["auto", "colours", "colors", "join", "backtrack"]
Symmetry: TypeAlias = Literal["half-turn", "quarter-turn"] | None


@overload
def count(n: int, *, shard: tuple[int, int], **options: Any) -> "Status": ...
@overload
def count(
    n: int,
    *,
    fixed: Squares = ...,
    blocked: Squares = ...,
    unique: bool = ...,
    symmetry: Symmetry = ...,
    method: Method = ...,
    workers: int | None = ...,
    executor: "Executor | None" = ...,
    checkpoint: Path | None = ...,
    progress: Progress = ...,
    shard: None = ...,
) -> int: ...
def count(  # type: ignore[misc]
    n: int,
    *,
    fixed: Squares = (),
    blocked: Squares = (),
    unique: bool = False,
    symmetry: Symmetry = None,
    method: Method = "auto",
    workers: int | None = None,
    executor: "Executor | None" = None,
    checkpoint: Path | None = None,
    progress: Progress = False,
    shard: tuple[int, int] | None = None,
) -> "int | Status":
    """Count the ways to put n queens on an n x n board so that none attacks another.

    Parameters
    ----------
    n : int
        From 0 to 32. `estimate` tells how long a large board would take.
    fixed, blocked : iterable of (row, column)
        Squares that must, or must not, hold a queen. Both numbers count from 0.
    unique : bool
        Count boards that differ by a turn or a reflection as one. Not with constraints.
    symmetry : {"half-turn", "quarter-turn"}, optional
        Count only the solutions that this turn leaves unchanged.
    method : {"auto", "colours", "join", "backtrack"}
        The three methods are independent of each other; "auto" takes the quickest.
    workers : int, optional
        Threads to use, or batches to keep at the executor. By default, all there are.
    executor : concurrent.futures.Executor, optional
        Run on a process pool or a Dask cluster.
    checkpoint : path, optional
        Save here every few seconds, and resume from here.
    progress : bool or callable
        True for a bar, or a function that takes the units done and their total.
    shard : (int, int), optional
        Do only part I of K, into `checkpoint`, and return its `runs.Status`.

    Raises
    ------
    ArithmeticError
        If the total fails a check that every right one passes.

    Examples
    --------
    >>> count(8), count(8, unique=True), count(8, fixed=[(0, 0)])
    (92, 12, 4)
    >>> count(12, symmetry="quarter-turn")
    8
    """
    options = RunOptions.checked(
        workers=workers, executor=executor, checkpoint=checkpoint, progress=progress, shard=shard
    )
    question = Question.checked(n, fixed, blocked, unique, symmetry)
    job = CountJob(question, question.method(method, options))
    if shard is not None:
        return run_shard(job, options)
    return count_of(job.parameters(), run(job, options).tally)
