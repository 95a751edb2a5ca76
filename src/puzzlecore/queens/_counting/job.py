"""A count as a long job: the units of its method, and the checks of its total."""

import time
from collections.abc import Callable
from typing import Any

from puzzlecore._run.job import Job, Json, Outcome, RunState, Summary, Turn
from puzzlecore.queens._constraints import rows_crowd_each_other
from puzzlecore.queens._counting.numbering import Family, Shuffled, Units
from puzzlecore.queens._counting.question import IMAGES, Question
from puzzlecore.queens._counting.units import (
    SMALLEST_JOIN,
    ColumnSets,
    Prefixes,
    Turned,
    open_board_sets,
)

QUICK_N = 13  # Up to here a count takes milliseconds.
UNIT_A_CALL_N = 24  # From here a unit of the join is slow enough for a call of its own.
MOST_UNITS_A_CALL = 256


class CountJob(Job):
    """One or two stretches of units, end to end."""

    kind = "count"

    def __init__(self, question: Question, method: str) -> None:
        self._question, self._method = question, method
        self.stretches = _stretches(question, method)
        self.scheme = "turned-1" if question.symmetry else f"{method}-1"
        self.units: int = sum(stretch.size for stretch in self.stretches)
        self.quick = question.n <= QUICK_N
        self.worker_bytes = max(stretch.worker_bytes for stretch in self.stretches)

    def __reduce__(self) -> tuple[Any, ...]:
        return CountJob, (self._question, self._method)

    def parameters(self) -> dict[str, Json]:
        return self._question.parameters(self._method)

    def work(self, units: range, turn: Turn) -> Outcome:
        return work_in_calls(self, units, turn, self._next_call)

    def _next_call(self, units: range, stop: bytearray) -> tuple[int, int]:
        for stretch in self.stretches:
            if units.start < stretch.size:
                break
            units = range(units.start - stretch.size, units.stop - stretch.size, units.step)
        part = range(units.start, min(units.stop, stretch.size), units.step)[: stretch.units_a_call]
        return len(part), stretch.count(part, stop)

    def release(self) -> None:
        for stretch in self.stretches:
            stretch.release()

    @staticmethod
    def empty() -> int:
        return 0

    @staticmethod
    def combine(first: int, second: int) -> int:
        return first + second

    @classmethod
    def summary(cls, parameters: dict[str, Json], standing: RunState) -> Summary:
        return Summary(tally=standing.tally, divisor=divisor_of(parameters))


def work_in_calls(
    job: Job, units: range, turn: Turn, next_call: Callable[[range, bytearray], tuple[int, Json]]
) -> Outcome:
    """`next_call` does a few of the first units that it is given: it returns how many, and what."""
    deadline = time.monotonic() + turn.seconds
    done, tally = 0, job.empty()
    while done < len(units):
        finished, found = next_call(units[done:], turn.stop)
        if turn.stop[0]:
            break
        done, tally = done + finished, job.combine(tally, found)
        if time.monotonic() >= deadline:
            break
    return Outcome(done, tally)


def _stretches(question: Question, method: str) -> list[Units]:
    n, allowed, is_open = question.n, question.allowed(), question.is_open
    if not is_open and rows_crowd_each_other(allowed):
        return [Shuffled([], 1)]
    if question.symmetry and n > 1:
        images = IMAGES[question.symmetry]
        turned = [Turned(allowed, images, _turned_rows(n), is_open)]
        if question.unique and images == 2:
            turned.append(Turned(allowed, 4, _turned_rows(n), is_open))
        return [Shuffled([*turned], 1)]
    if method == "colours" and n > 1:
        from puzzlecore.queens._counting.colours.units import ColourUnits

        stretches: list[Units] = [ColourUnits(allowed, is_open)]
        if question.unique:
            weight = _split_divisor(question.parameters(method))
            stretches.append(Shuffled(_turns(allowed, _turned_rows(n), weight), 1))
        return stretches

    families: list[Family]
    if method == "join" and n >= SMALLEST_JOIN:
        families = [*open_board_sets(n)] if is_open else [ColumnSets(allowed)]
    else:
        families = [Prefixes(allowed, mirror=is_open)]
    if question.unique and n > 1:
        families += _turns(allowed, rows=2, weight=1)
    if method == "backtrack" and n > QUICK_N:
        return [Shuffled(families, 4 ** max(0, 18 - n) if n >= 16 else 16)]
    return [Shuffled(families, min(MOST_UNITS_A_CALL, 4 ** max(0, UNIT_A_CALL_N - 1 - n)))]


def _turns(allowed: list[int], rows: int, weight: int) -> list[Family]:
    """By Burnside's lemma, unique = (all + half-turn + 2 * quarter-turn) / 8."""
    return [Turned(allowed, 2, rows, True, weight), Turned(allowed, 4, rows, True, 2 * weight)]


def _turned_rows(n: int) -> int:
    """Enough that a unit takes seconds at most."""
    return 2 if n <= 24 else 3 if n <= 28 else 4


def _split_divisor(parameters: dict[str, Json]) -> int:
    """The colour split of an even, open board counts in thirds."""
    n, is_open = parameters["n"], not parameters["fixed"] and not parameters["blocked"]
    return 3 if parameters["method"] == "colours" and is_open and n > 0 and n % 2 == 0 else 1


def divisor_of(parameters: dict[str, Json]) -> int:
    if not parameters.get("unique") or parameters["n"] < 2:
        return _split_divisor(parameters)
    # Among symmetric solutions, unique = (half-turn + quarter-turn) / 4, or quarter-turn / 2.
    images = IMAGES.get(parameters.get("symmetry", ""), 1)
    return 8 // images * _split_divisor(parameters)


def count_of(parameters: dict[str, Json], tally: int) -> int:
    """The count that a whole tally stands for, if it is one that a count can give."""
    factor = divisor = divisor_of(parameters)
    n = parameters["n"]
    if n > 1 and not (parameters["fixed"] or parameters["blocked"] or parameters["unique"]):
        # Solutions come in sets of 8, 4 or 2 images, and from n = 6 those of 2 come in pairs.
        factor *= 4 if n >= 6 else 2
    if tally < 0 or tally % factor:
        raise ArithmeticError(
            f"the sum {tally} is not a multiple of {factor}, so some unit was counted wrongly, "
            "perhaps by faulty hardware; count again, in shards that can be compared"
        )
    return tally // divisor
