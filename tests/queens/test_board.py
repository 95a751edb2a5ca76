import io
import itertools
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlecore.queens import Board, solve
from puzzlecore.queens._drawing import png
from puzzlecore.reference import boards as twin

any_board = st.integers(1, 9).flatmap(lambda n: st.tuples(*[st.integers(0, n - 1)] * n))


def test_a_board_is_a_tuple_of_plain_ints():
    board = Board(np.array([1, 3, 0, 2], np.uint8))
    assert board == (1, 3, 0, 2)
    assert {type(column) for column in board} == {int}
    assert repr(board) == "Board((1, 3, 0, 2))"
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert repr(pickle.loads(pickle.dumps(board, protocol))) == repr(board)


@given(any_board)
def test_conflicts_match_their_twin_and_name_every_attacked_queen(columns):
    board = Board(columns)
    pairs = itertools.combinations(enumerate(columns), 2)
    attacked = {row for pair in pairs if twin.attack(*pair) for row, _ in pair}
    assert board.conflicts() == twin.conflicts(columns)
    assert set(itertools.chain(*board.conflicts())) == attacked
    assert board.is_solution is (not attacked)


def test_queens_in_one_line_attack_only_their_neighbours():
    assert Board(range(100_000)).conflicts() == list(itertools.pairwise(range(100_000)))


@given(st.integers(0, 8).flatmap(lambda n: st.permutations(range(n))))
def test_symmetries_match_their_twin(columns):
    assert Board(columns).symmetries() == twin.symmetries(tuple(columns))


def test_a_board_with_a_shared_column_cannot_be_turned_a_quarter():
    assert Board([0, 0, 1]).symmetries() == [(0, 0, 1), (1, 0, 0), (1, 2, 2), (2, 2, 1)]


@pytest.mark.parametrize(
    ("columns", "error", "cause"),
    [
        ([0, 2], ValueError, "row 1 must be from 0 to 1, not 2"),
        ([-1], ValueError, "row 0"),
        ([0.0], TypeError, "whole number"),
        ([False], TypeError, "whole number"),
        ("", TypeError, "sequence"),
        ({0: 0}, TypeError, "sequence"),
        (8, TypeError, "sequence"),
        (itertools.repeat(0), ValueError, "10,000,000"),
    ],
)
def test_what_is_not_a_board_is_refused(columns, error, cause):
    with pytest.raises(error, match=cause):
        Board(columns)


def test_a_board_prints_as_a_chessboard_unless_it_is_huge():
    assert str(Board([1, 3, 0, 2])) == ". Q . .\n. . . Q\nQ . . .\n. . Q ."
    huge = solve(200_000)
    assert str(huge).startswith("<Board of 200,000 queens: 1, 3, 5, 7, 9, ..., ")
    assert huge._repr_svg_() is None


@pytest.mark.parametrize("board", [solve(8), solve(200), Board([1, 3, 2, 0])], ids=len)
def test_a_notebook_shows_each_queen_on_its_square_and_attacked_ones_in_red(board):
    queens = ElementTree.fromstring(board._repr_svg_()).findall("*[@transform]")
    places = [f"translate({column} {row})" for row, column in enumerate(board)]
    assert [queen.get("transform") for queen in queens] == places
    red = [row for row, queen in enumerate(queens) if queen.get("fill") == "#c81e1e"]
    assert red == ([] if board.is_solution else [1, 2])


@pytest.mark.parametrize("n", [7, 120])
def test_a_png_is_black_where_the_queens_stand(n):
    image = pytest.importorskip("matplotlib.image")
    board = solve(n, rng=1)
    pixels = image.imread(io.BytesIO(png(board)))[..., 0]
    centres = ((np.arange(n) + 0.5) * len(pixels) / n).astype(int)
    black = np.argwhere(pixels[np.ix_(centres, centres)] < 0.3)
    assert [tuple(square) for square in black.tolist()] == list(enumerate(board))
