"""Count solutions: choose a method, and run its units as a long job."""

import math
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from puzzlecore._arguments import quoted, whole_number
from puzzlecore._run import Options, run, stored_parameters
from puzzlecore._run.job import Job, Json, Outcome, Turn
from puzzlecore._run.options import Path, Progress
from puzzlecore.queens._constraints import (
    Square,
    Squares,
    allowed_columns,
    checked_squares,
    refuse_unique_with_constraints,
    rows_crowd_each_other,
)
from puzzlecore.queens._counting import units as _units

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_N = 32
METHODS = ("auto", "join", "backtrack")
QUICK_N = 13  # Up to here a count takes milliseconds.
JOIN_N = 14  # From here the join is the quicker on an open board,
JOIN_SQUARES_A_ROW = 14  # and with constraints, if they leave about so much.
UNIT_A_CALL_N = 24  # From here a unit is slow enough for a call of its own.
MOST_UNITS_A_CALL = 256


def count(
    n: int,
    *,
    fixed: Squares = (),
    blocked: Squares = (),
    unique: bool = False,
    method: Literal["auto", "join", "backtrack"] = "auto",
    workers: int | None = None,
    executor: "Executor | None" = None,
    checkpoint: Path | None = None,
    progress: Progress = False,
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
    method : {"auto", "join", "backtrack"}
        The two methods are independent of each other; "auto" takes the quicker.
    workers : int, optional
        Threads to use, or batches to keep at the executor. By default, all there are.
    executor : concurrent.futures.Executor, optional
        Run on a process pool or a Dask cluster.
    checkpoint : path, optional
        Save here every few seconds, and resume from here.
    progress : bool or callable
        True for a bar, or a function that takes the units done and their total.

    Examples
    --------
    >>> count(8), count(8, unique=True), count(8, fixed=[(0, 0)])
    (92, 12, 4)
    """
    options = Options.checked(
        workers=workers, executor=executor, checkpoint=checkpoint, progress=progress
    )
    job = plan_count(n, fixed, blocked, unique, method, options)
    return count_of(job.parameters(), run(job, options).tally)


def plan_count(
    n: int, fixed: Squares, blocked: Squares, unique: bool, method: str, options: Options
) -> "CountJob":
    n = whole_number("n", n, 0, MAX_N)
    fixed, blocked = checked_squares("fixed", fixed, n), checked_squares("blocked", blocked, n)
    if unique:
        refuse_unique_with_constraints(fixed, blocked)
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, not {quoted(method)}")
    if method == "auto":
        # A run goes on as it began, even if a later release would choose otherwise.
        begun = stored_parameters(options).get("method")
        method = begun if begun in METHODS[1:] else _quicker_method(n, fixed, blocked)
    return CountJob(n, fixed, blocked, bool(unique), method)


def _quicker_method(n: int, fixed: list[Square], blocked: list[Square]) -> str:
    if not fixed and not blocked:
        return "join" if n >= JOIN_N else "backtrack"
    # Constraints cost the join its symmetries, and shorten its lists more than its loops.
    squares = sum(mask.bit_count() for mask in allowed_columns(n, fixed, blocked))
    return "join" if squares >= max(JOIN_SQUARES_A_ROW * n, 2 * n * n // 3) else "backtrack"


def count_of(parameters: dict[str, Json], tally: int) -> int:
    # By Burnside's lemma, unique = (all + half-turn + 2 * quarter-turn) / 8.
    return tally // 8 if parameters["unique"] and parameters["n"] > 1 else tally


class CountJob(Job):
    """The units of all families, end to end, taken in a fixed shuffled order."""

    kind = "count"

    def __init__(
        self, n: int, fixed: list[Square], blocked: list[Square], unique: bool, method: str
    ) -> None:
        self._arguments = n, fixed, blocked, unique, method
        self._families = _families(n, fixed, blocked, method)
        if unique and n > 1:
            self._families += [_units.Turned(n, 2, weight=1), _units.Turned(n, 4, weight=2)]
        self.scheme = f"{method}-1"
        self.units: int = sum(family.size for family in self._families)
        self.quick = n <= QUICK_N
        self._stride = _golden_stride(self.units)
        self._units_a_call = min(MOST_UNITS_A_CALL, 4 ** max(0, UNIT_A_CALL_N - 1 - n))
        if method == "backtrack" and not self.quick:
            self._units_a_call = 4 ** max(0, 18 - n) if n >= 16 else 16

    def __reduce__(self) -> tuple[Any, ...]:
        return CountJob, self._arguments

    def parameters(self) -> dict[str, Json]:
        n, fixed, blocked, unique, method = self._arguments
        return {
            "n": n,
            "fixed": [list(square) for square in fixed],
            "blocked": [list(square) for square in blocked],
            "unique": unique,
            "method": method,
        }

    def work(self, units: range, turn: Turn) -> Outcome:
        deadline = time.monotonic() + turn.seconds
        done = tally = 0
        while done < len(units):
            part = units[done : done + self._units_a_call]
            found = self.count_units(part, turn.stop)
            if turn.stop[0]:
                break
            done, tally = done + len(part), tally + found
            if time.monotonic() >= deadline:
                break
        return Outcome(done, tally)

    def prepare(self) -> None:
        """Build the join's tables now, and not with the first unit."""
        for family in self._families:
            if isinstance(family, _units.ColumnSets):
                family.tables()

    def count_units(self, units: Iterable[int], stop: bytearray) -> int:
        places = [unit * self._stride % self.units for unit in units]
        found = start = 0
        for family in self._families:
            end = start + family.size
            if own := [place - start for place in places if start <= place < end]:
                found += family.count(own, stop)
            start = end
        return found

    @staticmethod
    def empty() -> int:
        return 0

    @staticmethod
    def combine(first: int, second: int) -> int:
        return first + second


def _families(
    n: int, fixed: list[Square], blocked: list[Square], method: str
) -> list[_units.Family]:
    allowed, is_open = allowed_columns(n, fixed, blocked), not fixed and not blocked
    if not is_open and rows_crowd_each_other(allowed):
        return []
    if method == "backtrack" or n < _units.SMALLEST_JOIN:
        return [_units.Prefixes(allowed, mirror=is_open)]
    return [*_units.open_board_sets(n)] if is_open else [_units.ColumnSets(allowed)]


def _golden_stride(size: int) -> int:
    """A step that visits all of a cycle, and spreads any run of its visits evenly."""
    stride = (math.isqrt(5 * size * size) - size) // 2
    while size and math.gcd(stride, size) != 1:
        stride += 1
    return stride
