"""Check and list boards: the twins of the kernels behind `Board` and `solutions`."""

import re
from collections.abc import Collection, Iterator
from typing import TypeAlias

from puzzlecore.reference.teaching import Board, is_safe

Squares: TypeAlias = Collection[tuple[int, int]]


def conflicts(board: Board) -> list[tuple[int, int]]:
    """The pairs of rows whose queens share a line, with no queen between them."""
    pairs = []
    for row, column in enumerate(board):
        for slope in (-1, 0, 1):
            below = range(row + 1, len(board))
            seen = [other for other in below if board[other] == column + slope * (other - row)]
            pairs += [(row, other) for other in seen[:1]]
    return sorted(pairs)


def listed_solutions(text: str, form: str, from_one: bool) -> list[Board] | None:
    """The boards on the lines, if each is a solution and has the form, with 0 for each number."""
    boards = []
    for line in text.splitlines(keepends=True):
        board = tuple(int(number) - from_one for number in re.findall("[0-9]+", line))
        is_on_board = all(0 <= column < len(board) for column in board)
        if re.sub("[0-9]+", "0", line) != form or not is_on_board or conflicts(board):
            return None
        boards.append(board)
    return boards


def fingerprint(board: Board) -> int:
    """A hash of 64 bits, by which boards that repeat are found."""
    value = len(board)
    for column in board:
        value = (value ^ column) * 0x9E3779B97F4A7C15 % 2**64
        value ^= value >> 32
    return value


def symmetries(board: Board) -> list[Board]:
    """The distinct turns and reflections of a board that has one queen in each column."""
    images = set()
    for _ in range(4):
        board = tuple(len(board) - 1 - board.index(column) for column in range(len(board)))
        images |= {board, board[::-1]}
    return sorted(images)


def open_squares(n: int, fixed: Squares, blocked: Squares) -> set[tuple[int, int]]:
    """The squares that are neither blocked nor attacked by a fixed queen."""
    squares = {(row, column) for row in range(n) for column in range(n)} - set(blocked)
    return {s for s in squares if not any(s != queen and attack(s, queen) for queen in fixed)}


def attack(first: tuple[int, int], second: tuple[int, int]) -> bool:
    """Whether two squares share a row, a column or a diagonal."""
    down, across = abs(first[0] - second[0]), abs(first[1] - second[1])
    return down == 0 or across in (0, down)


def trace(n: int, *, fixed: Squares = (), blocked: Squares = ()) -> Iterator[Board]:
    """The partial board after each step of the depth-first search."""
    squares = open_squares(n, fixed, blocked)

    def after(board: Board) -> Iterator[Board]:
        for column in range(n):
            if (len(board), column) in squares and is_safe(board, column):
                yield (*board, column)
                yield from after((*board, column))

    return after(())


def solutions(
    n: int, *, fixed: Squares = (), blocked: Squares = (), unique: bool = False
) -> Iterator[Board]:
    """The solutions in lexicographic order."""
    for board in trace(n, fixed=fixed, blocked=blocked) if n else [()]:
        if len(board) == n and (not unique or board == symmetries(board)[0]):
            yield board
