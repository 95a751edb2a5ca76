"""Puzzles whose cost depends on the way up, and their eight images."""

import random

from puzzlecore import queens


def tight(n, open_rows, choices, seed, start=0):
    """All rows but a block of open ones have a few squares each, among them a solution's."""
    rng, board = random.Random(seed), queens.solve(n, rng=seed)
    blocked = []
    for row in range(n):
        if (row - start) % n >= open_rows:
            others = [column for column in range(n) if column != board[row]]
            blocked += [(row, column) for column in rng.sample(others, n - choices)]
    return {"n": n, "fixed": [], "blocked": blocked}


def fixed_queens(n, queens_given, seed):
    """In the last two thirds of the rows."""
    board, rows = queens.solve(n, rng=seed), range(n // 3, n)
    fixed = [(row, board[row]) for row in random.Random(seed).sample(rows, queens_given)]
    return {"n": n, "fixed": fixed, "blocked": []}


def random_blocks(n, open_squares, seed):
    blocked = random.Random(seed).sample(range(n * n), n * n - open_squares)
    return {"n": n, "fixed": [], "blocked": [divmod(at, n) for at in sorted(blocked)]}


def images(puzzle):
    last = puzzle["n"] - 1
    for _ in range(4):
        for move in (lambda r, c: (c, r), lambda r, c: (last - r, c)):
            yield puzzle
            moved = {key: [move(*at) for at in puzzle[key]] for key in ("fixed", "blocked")}
            puzzle = puzzle | moved


def transposed(puzzle):
    return list(images(puzzle))[1]


PUZZLES = {
    "tight rows 20": tight(20, 11, 3, seed=1),
    "tight rows 24": tight(24, 11, 3, seed=2),
    "tight rows 28": tight(28, 10, 2, seed=3),
    "tight columns 22": transposed(tight(22, 10, 4, seed=4)),
    "tight columns 26": transposed(tight(26, 12, 2, seed=5)),
    "tight middle 24": tight(24, 10, 2, seed=6, start=19),
    "fixed queens 20": fixed_queens(20, 4, seed=7),
    "fixed queens 24": fixed_queens(24, 7, seed=8),
    "fixed queens 28": fixed_queens(28, 11, seed=9),
    "random blocks 20": random_blocks(20, 160, seed=10),
    "random blocks 24": random_blocks(24, 170, seed=11),
    "random blocks 28": random_blocks(28, 180, seed=12),
}
