import pytest
from hypothesis import given
from strategies import puzzles

from puzzlecore import queens
from puzzlecore.queens._counting.backtrack import backtrack_method, symmetric_units
from puzzlecore.reference import counting

# A032522 and A033148 of the OEIS, from n = 0.
HALF_TURN = [1, 1, 0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152]
QUARTER_TURN = [1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128]
TURNS = {"half-turn": 2, "quarter-turn": 1}


def symmetric_solutions(n, symmetry, **constraints):
    def turned(board):
        for _ in range(TURNS[symmetry]):
            board = tuple(n - 1 - board.index(column) for column in range(n))
        return board

    return [board for board in queens.solutions(n, **constraints) if turned(board) == board]


def test_counts_are_those_of_the_oeis():
    assert [queens.count(n, symmetry="half-turn") for n in range(18)] == HALF_TURN
    assert [queens.count(n, symmetry="quarter-turn") for n in range(18)] == QUARTER_TURN
    assert [queens.count(n, symmetry="quarter-turn") for n in (24, 25, 26)] == [3328, 3264, 0]


@pytest.mark.slow
def test_larger_counts_are_those_of_the_oeis():
    assert queens.count(24, symmetry="half-turn") == 11_675_080
    assert [queens.count(n, symmetry="quarter-turn") for n in (28, 29)] == [32_896, 43_776]


@pytest.mark.parametrize("symmetry", TURNS)
@pytest.mark.parametrize("n", range(2, 13))
def test_the_twin_agrees(n, symmetry):
    assert queens.count(n, symmetry=symmetry) == counting.unchanged_by_turn(n, TURNS[symmetry])


@pytest.mark.parametrize("symmetry", TURNS)
@pytest.mark.parametrize("n", [0, 1, 4, 5, 7, 9, 12])
def test_unique_counts_each_set_of_images_once(n, symmetry):
    classes = {min(board.symmetries()) for board in symmetric_solutions(n, symmetry)}
    assert queens.count(n, symmetry=symmetry, unique=True) == len(classes)


@pytest.mark.parametrize("symmetry", TURNS)
@given(puzzle=puzzles(9))
def test_constraints_hold_for_every_queen(symmetry, puzzle):
    n, fixed, blocked = puzzle
    constraints = {"fixed": fixed[:1], "blocked": blocked[:3]}
    expected = len(symmetric_solutions(n, symmetry, **constraints))
    assert queens.count(n, symmetry=symmetry, **constraints) == expected


@pytest.mark.parametrize("rows", [3, 4])
def test_the_smaller_units_of_large_boards(monkeypatch, rows):
    for module in (backtrack_method, symmetric_units):
        monkeypatch.setattr(module, "prefix_rows", lambda n: rows)
    assert [queens.count(n, symmetry="half-turn") for n in (10, 11)] == HALF_TURN[10:12]
    assert queens.count(12, unique=True, method="colours") == 1787


def test_bad_arguments_say_why():
    with pytest.raises(ValueError, match="half-turn or quarter-turn"):
        queens.count(8, symmetry="mirror")
    with pytest.raises(ValueError, match="only backtracking"):
        queens.count(8, symmetry="half-turn", method="join")
