"""Count solutions."""

from typing import TYPE_CHECKING, Literal, TypeAlias

from puzzlecore._run import RunOptions, long_job, run_to_result, stored_parameters
from puzzlecore._run.options import Path, Progress
from puzzlecore.queens._constraints import Squares
from puzzlecore.queens._counting.choice import CountPlan, plan_count
from puzzlecore.queens._counting.count_job import CountJob
from puzzlecore.queens._counting.question import Question

if TYPE_CHECKING:
    from concurrent.futures import Executor

Symmetry: TypeAlias = Literal["half-turn", "quarter-turn"] | None


@long_job
def count(
    n: int,
    *,
    fixed: Squares = (),
    blocked: Squares = (),
    unique: bool = False,
    symmetry: Symmetry = None,
    method: str = "auto",
    workers: int | None = None,
    executor: "Executor | None" = None,
    checkpoint: Path | None = None,
    progress: Progress = False,
    shard: tuple[int, int] | None = None,
) -> int:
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
    method : str
        One of `COUNT_METHODS`, or "auto" for the quickest, which `count_method` tells.
        For a shard, "auto" takes the same method on every machine.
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
    found: int = run_to_result(CountJob(_plan(question, method, options)), options)
    return found


def count_method(
    n: int,
    *,
    fixed: Squares = (),
    blocked: Squares = (),
    symmetry: Symmetry = None,
    method: str = "auto",
    checkpoint: Path | None = None,
    shard: tuple[int, int] | None = None,
) -> str:
    """The method that `count` takes when it is given these arguments. Nothing is counted.

    Examples
    --------
    >>> count_method(8), count_method(18)
    ('backtrack', 'colours')
    """
    options = RunOptions.checked(checkpoint=checkpoint, shard=shard)
    question = Question.checked(n, fixed, blocked, symmetry=symmetry)
    return _plan(question, method, options).method.name


def _plan(question: Question, method: str, options: RunOptions) -> CountPlan:
    begun = stored_parameters(options)
    return plan_count(question, method, begun, is_shard=not options.shard.is_whole)
