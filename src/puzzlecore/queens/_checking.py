"""Read boards and puzzles from files, and check the boards."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from puzzlecore._arguments import whole_number
from puzzlecore._files.source import File, ReadOptions, opened
from puzzlecore._public import public
from puzzlecore.queens._attacks import attacks, fingerprints
from puzzlecore.queens._board import Board, unchecked_board
from puzzlecore.queens._constraints import Square, Squares, checked_squares
from puzzlecore.queens._files.board_reading import FoundBoards, readings
from puzzlecore.queens._files.puzzle_reading import puzzle_squares

_LARGEST_PUZZLE = 1000
_MOST_FAULTS = 20
_MOST_COMPARED = 1 << 25  # Boards among which repeats are looked for, at 8 bytes each.


@public
@dataclass(frozen=True)
class Fault:
    """A board that is no solution.

    Attributes
    ----------
    line : int
        Where it starts in the file.
    board : Board
        Its `conflicts()` are the queens that attack each other.
    broken : tuple of (row, column)
        The fixed squares that have no queen, and the blocked ones that have one.
    """

    line: int
    board: Board
    broken: tuple[Square, ...]


@public
@dataclass(frozen=True)
class Checked:
    """What `check` found.

    Attributes
    ----------
    boards, invalid, repeats : int
        How many boards there were, how many are no solution, and how many came before.
    sizes : tuple of int
        Each size of board, from the smallest.
    faults : tuple of Fault
        The first 20 boards that are no solution.
    notes : tuple of str
        What the reader passed over, and each choice that it made.
    """

    boards: int
    invalid: int
    repeats: int
    sizes: tuple[int, ...]
    faults: tuple[Fault, ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)

    @property
    def valid(self) -> bool:
        """Whether every board is a solution."""
        return not self.invalid


def read_boards(file: File, **table: Any) -> Iterator[Board]:
    """The boards in a file of any length, in any form that `queens check` reads.

    Parameters
    ----------
    file : str, path or open file
    **table
        `encoding`, `separator`, `decimal` and `sheet`, as for `Words.read`.

    Raises
    ------
    ValueError
        On reaching a line that is neither a board nor prose, or the end of a file with no board.
    """
    return (board for each in _readings(file, ReadOptions(**table), []) for board in _boards(each))


def read_puzzle(file: File, n: int, **table: Any) -> tuple[list[Square], list[Square]]:
    """The fixed and the blocked squares of a grid of n rows, which marks them with Q and x.

    The other arguments are as for `read_boards`.
    """
    n = whole_number("n", n, 0, _LARGEST_PUZZLE)
    with opened(file, ReadOptions(**table)) as source:
        return puzzle_squares(source, n)


def check(
    file: File,
    *,
    fixed: Squares = (),
    blocked: Squares = (),
    puzzles: Iterable[File] = (),
    on_verdict: Callable[[int, Fault | None], object] | None = None,
    **table: Any,
) -> Checked:
    """Say whether the boards in a file are solutions, and whether they repeat or differ in size.

    Parameters
    ----------
    file, **table
        As for `read_boards`.
    fixed, blocked : iterable of (row, column)
        Squares that must have a queen, and squares that must not.
    puzzles : iterable of str, path or open file
        Files with more such squares, for boards of the size of the first.
    on_verdict : callable, optional
        Called in the file's order: with a number of solutions and None, or with 1 and a `Fault`.
    """
    if isinstance(puzzles, str) or hasattr(puzzles, "read"):
        raise TypeError("puzzles must be a list of files")
    puzzles, notes = list(puzzles), list[str]()
    boards = invalid = 0
    sizes, faults, seen = set[int](), list[Fault](), bytearray()
    wanted: list[tuple[Square, bool]] = []  # Each square, and whether it must have a queen.
    for reading in _readings(file, ReadOptions(**table), notes):
        n = len(reading.columns) // reading.boards
        if not sizes:
            given = [(fixed, blocked), *(read_puzzle(each, n, **table) for each in puzzles)]
            for queens, crosses in given:
                wanted += [(square, True) for square in checked_squares("fixed", queens, n)]
                wanted += [(square, False) for square in checked_squares("blocked", crosses, n)]
        elif puzzles and n not in sizes:
            raise ValueError(f"line {reading.line:,}: this board is not of the puzzle's size")
        sizes.add(n)
        if boards < _MOST_COMPARED:
            seen += _fingerprints(reading, n)
        boards += reading.boards
        for alike, fault in _verdicts(reading, n, wanted):
            invalid += fault is not None
            if fault and len(faults) < _MOST_FAULTS:
                faults.append(fault)
            if on_verdict:
                on_verdict(alike, fault)
    if len(seen) < 8 * boards:
        notes.append(f"repeats were looked for among the first {len(seen) // 8:,} boards")
    return Checked(boards, invalid, _repeats(seen), (*sorted(sizes),), (*faults,), (*notes,))


def _readings(file: File, options: ReadOptions, notes: list[str]) -> Iterator[FoundBoards]:
    with opened(file, options, endless=True) as source:
        yield from readings(source)
        notes += source.notes


def _boards(reading: FoundBoards) -> Iterator[Board]:
    n = len(reading.columns) // reading.boards
    return (unchecked_board(reading.columns[at * n : at * n + n]) for at in range(reading.boards))


def _verdicts(
    reading: FoundBoards, n: int, wanted: list[tuple[Square, bool]]
) -> Iterator[tuple[int, Fault | None]]:
    is_listing = reading.boards > 1  # Then no queens attack each other.
    if is_listing and all(
        row < n > column and reading.columns[row::n].count(column) == reading.boards * has_queen
        for (row, column), has_queen in wanted
    ):
        yield reading.boards, None
        return
    for line, board in zip(count(reading.line, reading.step), _boards(reading)):
        broken = {(r, c) for (r, c), has_queen in wanted if (r < n and board[r] == c) != has_queen}
        is_wrong = broken or (not is_listing and attacks(board, 1))
        yield 1, Fault(line, board, tuple(sorted(broken))) if is_wrong else None


def _fingerprints(reading: FoundBoards, n: int) -> bytes | bytearray:
    if 0 < n < 256:
        return fingerprints(bytes(reading.columns), n)
    return hash(tuple(reading.columns)).to_bytes(8, sys.byteorder, signed=True)


def _repeats(seen: bytearray) -> int:
    if len(seen) < 1 << 20:  # A set is quicker than importing NumPy.
        return len(seen) // 8 - len(set(memoryview(seen).cast("Q")))
    import numpy as np

    hashes = np.frombuffer(seen, np.uint64)
    hashes.sort()
    return int(np.count_nonzero(hashes[1:] == hashes[:-1]))
