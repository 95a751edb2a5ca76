"""What a Matrix takes and refuses, and that its sums are exact."""

import itertools
import math
import pickle
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlecore.ranking import Matrix

CELLS = [[0, 3, -2], [1, 0, 5], [4, 0, 0]]
NAMES = ("a", "b", "c")


def pairs(matrix):
    return {
        matrix.labels[row] + matrix.labels[column]: value
        for (row, column), value in np.ndenumerate(matrix.values)
        if value
    }


def test_rows_are_numbered_from_0_without_labels():
    matrix = Matrix(CELLS)
    assert (matrix.labels, matrix.values.tolist()) == ((0, 1, 2), CELLS)
    assert repr([matrix.score([0, 1, 2]), matrix.score(np.array([2, 1, 0]))]) == "[6, 5]"


@pytest.mark.parametrize("dtype", [np.int8, np.int64, np.float32, np.float64, np.longdouble, "O"])
def test_an_array_of_any_type_is_copied(dtype):
    array = np.asfortranarray(CELLS, dtype)
    np.fill_diagonal(array, 7)
    matrix = Matrix(array, np.array(NAMES))
    assert array[0, 0] == 7
    array[0, 1] = 9
    assert matrix == Matrix(CELLS, NAMES)
    assert (matrix.values.dtype, type(matrix.labels[0])) == (np.int64, str)
    assert matrix._points.cells.flags.c_contiguous
    assert not matrix.values.flags.writeable


def test_the_diagonal_may_hold_anything():
    assert Matrix([["-", 1], [2, None]]) == Matrix([[math.nan, 1], [2, math.inf]])


def test_a_frames_columns_are_matched_to_its_rows_by_label():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(CELLS, NAMES, NAMES)
    assert Matrix(frame[["c", "a", "b"]]) == Matrix(frame.astype("Int64")) == Matrix(CELLS, NAMES)
    assert pairs(Matrix(frame, ["c", "b", "a"])) == pairs(Matrix(frame))
    assert Matrix(pandas.DataFrame(CELLS), NAMES) == Matrix(frame)
    assert Matrix(pandas.DataFrame([[1, 0], [0, 2]], [7, 8], ["8", "7"])).score([8, 7]) == 2
    with pytest.raises(ValueError, match="row 'c' has no column"):
        Matrix(frame[["a", "b"]])
    with pytest.raises(ValueError, match="'a' comes twice in the columns"):
        Matrix(frame[["a", "b", "a"]])
    with pytest.raises(ValueError, match=r"cell \['b', 'c'\] must be a finite number"):
        Matrix(frame.replace(5, math.nan))
    with pytest.raises(ValueError, match="labels of its own"):
        Matrix(frame, ["x", "y", "z"])


def test_a_frame_of_edges_is_read_by_name_and_totals_are_never_ranked():
    pandas = pytest.importorskip("pandas")
    games = pandas.DataFrame({"loser": ["b", "a", "b"], "winner": ["a", "b", "a"]})
    assert pairs(Matrix.from_edges(games)) == {"ab": 2, "ba": 1}
    assert pairs(Matrix.from_edges(games.set_axis([0, 1], axis=1))) == {"ab": 1, "ba": 2}
    with pytest.raises(ValueError, match="'All' are totals"):
        Matrix(pandas.crosstab(games.winner, games.loser, margins=True))


def test_a_sparse_matrix_is_read_and_a_huge_one_is_not_expanded():
    sparse = pytest.importorskip("scipy.sparse")
    for kind in (sparse.csr_matrix, sparse.csc_array, sparse.coo_array, sparse.dok_array):
        assert Matrix(kind(np.array(CELLS))) == Matrix(CELLS)
    with pytest.raises(ValueError, match="at most 5,000 rows"):
        Matrix(sparse.coo_array((10**6, 10**6)))


def test_mappings_of_mappings_and_of_pairs_agree():
    nested = {"a": {"c": -2, "b": 3}, "b": {"a": 1, "c": 5, "b": None}, "c": {"a": 4}}
    flat = {tuple(pair): value for pair, value in pairs(Matrix(CELLS, NAMES)).items()}
    assert Matrix(nested) == Matrix(flat) == Matrix(CELLS, NAMES)
    assert Matrix({"a": {}}, ["z", "a"]).labels == ("z", "a")


def test_repeated_edges_add_up_exactly():
    edges = [("a", "b", 0.1), ["a", "b", 0.2], ("b", "c"), ("d", "d", 5)]
    matrix = Matrix.from_edges(iter(edges))
    assert (matrix.labels, pairs(matrix)) == (("a", "b", "c", "d"), {"ab": 0.3, "bc": 1})
    assert pairs(Matrix.from_edges([("a", "b", {"weight": 2}), ("a", "b", {})])) == {"ab": 3}
    assert pairs(Matrix.from_edges(Counter([("a", "b"), ("a", "b")]))) == {"ab": 2}
    assert pairs(Matrix.from_edges({("a", "b", 0): {"weight": 2}, ("a", "b", 1): {}})) == {"ab": 3}


def test_ballots_count_pairs_with_ties_and_weights():
    ballots = [["a", {"c", "b"}], ["c"], ["b", "a"], []]
    last = Matrix.from_ballots(ballots, [2, 3, 0.5, 9], unlisted="last")
    assert pairs(last) == {"ab": 2, "ac": 2.5, "ca": 3, "cb": 3, "ba": 0.5, "bc": 0.5}
    ignored = Matrix.from_ballots(ballots, unlisted="ignored", labels=["a", "b", "c", "d"])
    assert (pairs(ignored), len(ignored)) == ({"ab": 1, "ac": 1, "ba": 1}, 4)
    assert pairs(Matrix.from_ballots(Counter([("a", "b")] * 3))) == {"ab": 3}


@pytest.mark.parametrize("data", [[], {}, np.zeros((0, 0)), [[5]]])
def test_no_row_or_one_scores_nothing(data):
    matrix = Matrix(data)
    assert matrix.score(matrix.labels) == 0
    assert len(matrix._digest) == 64
    assert len(Matrix.from_edges([])) == len(Matrix.from_ballots([])) == 0


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Matrix([[0, math.nan], [1, 0]]), ValueError, r"cell \[0, 1\] must be a finite"),
        (lambda: Matrix([[0, 1], [-math.inf, 0]], NAMES[:2]), ValueError, r"\['b', 'a'\].*-inf"),
        (lambda: Matrix([[0, Decimal("nan")], [1, 0]]), ValueError, r"\[0, 1\] must be a finite"),
        (lambda: Matrix([[0, Decimal("1e999999999")], [1, 0]]), ValueError, "out of range"),
        (lambda: Matrix(np.ma.masked_equal(CELLS, 5)), ValueError, r"cell \[1, 2\]"),
        (lambda: Matrix([[0, 2**52], [-(2**52) - 1, 0]]), ValueError, r"\[1, 0\].*too large"),
        (lambda: Matrix([[0, 10**5000], [1, 0]]), ValueError, r"\[0, 1\].*too large"),
        (lambda: Matrix(np.full((2, 2), -(2**63))), ValueError, "too large"),
        (lambda: Matrix(np.full((2, 2), 2**64 - 1, np.uint64)), ValueError, "too large"),
        (lambda: Matrix(np.full((2, 2), 1e308)), ValueError, "too large"),
        (lambda: Matrix([[0, "3"], [1, 0]]), TypeError, r"\[0, 1\] must be a number, not '3'"),
        (lambda: Matrix(np.ones((2, 2), complex)), TypeError, "must be a number"),
        (lambda: Matrix([[0, 1], [1]]), ValueError, "row 1 has 1 cell"),
        (lambda: Matrix(np.ones((2, 3))), ValueError, "must be square"),
        (lambda: Matrix([1, 2]), TypeError, "row 0 must be a list"),
        (lambda: Matrix("league.csv"), TypeError, "Matrix.read"),
        (lambda: Matrix(None), TypeError, "data must be"),
        (lambda: Matrix({"a": ["b"]}), TypeError, "a mapping must be"),
        (lambda: Matrix(CELLS, ["a", "b", "a"]), ValueError, "'a' comes twice.* 1 and 3"),
        (lambda: Matrix(CELLS, ["a", "b"]), ValueError, "3 rows cannot have 2 labels"),
        (lambda: Matrix(CELLS, set(NAMES)), TypeError, "labels must be a list"),
        (lambda: Matrix(np.broadcast_to(1, (5001, 5001))), ValueError, "at most 5,000"),
        (lambda: Matrix.from_edges((0, n) for n in itertools.count()), ValueError, "5,000"),
        (lambda: Matrix.from_edges(["ab"]), TypeError, "an edge must be"),
        (lambda: Matrix.from_edges([(1, 2, 3, 4)]), ValueError, "an edge is"),
        (lambda: Matrix.from_edges([("a", math.nan)]), ValueError, "a label is missing"),
        (lambda: Matrix.from_edges([("a", "b", 2**62)] * 4), ValueError, "'b'.*too large"),
        (lambda: Matrix.from_edges([("a", "b")], labels=["a"]), ValueError, "not among"),
        (lambda: Matrix.from_ballots([["a", "b"], ["a"]]), ValueError, "2 leaves out 'b'.*unl"),
        (lambda: Matrix.from_ballots([["a", {"a"}]]), ValueError, "ballot 1: 'a' is on .* twice"),
        (lambda: Matrix.from_ballots(["Ann", "Bob"]), TypeError, "ballot 1: it must be a list"),
        (lambda: Matrix.from_ballots([[(1, 2)], [2, 1]]), ValueError, "a tie as a set"),
        (lambda: Matrix.from_ballots([{"a": 1}]), TypeError, "best first"),
        (lambda: Matrix.from_ballots([NAMES], [1, 2]), ValueError, "cannot have 2 weights"),
        (lambda: Matrix.from_ballots([NAMES], [-1]), ValueError, "below zero"),
        (lambda: Matrix.from_ballots([NAMES], [2**52]), ValueError, "cell.*too large"),
        (lambda: Matrix.from_ballots([NAMES], unlisted="first"), ValueError, "'last' or"),
        (lambda: Matrix(CELLS).score([0, 1]), ValueError, "lacks 2"),
        (lambda: Matrix(CELLS).score([0, 1, 1]), ValueError, "twice"),
        (lambda: Matrix(CELLS).score([0, 1, "2"]), ValueError, "'2', which is not a label"),
    ],
)
def test_bad_input_is_named(make, error, message):
    with pytest.raises(error, match=message):
        make()


@pytest.mark.parametrize(
    ("cells", "denominator"),
    [([0.1, 0.25], 100), ([Decimal("0.1"), Fraction(1, 3)], 30), ([2.0**-80, 2.0**-70], 2**80)],
)
def test_decimals_and_fractions_are_counted_exactly(cells, denominator):
    points = Matrix([[0, cells[0]], [cells[1], 0]])._points
    assert (points.is_exact, points.denominator) == (True, denominator)


def check_exact(matrix, cells):
    """The cells are Fractions. A float may stand for the decimal that reads as it."""
    points, rows = matrix._points, range(len(cells))
    assert np.abs(points.cells).sum() < 2**53
    score = sum(cells[row][column] for row, column in itertools.combinations(rows[::-1], 2))
    assert points.above(rows[::-1]) == score
    assert matrix.score(rows[::-1]) == float(score)
    for row, column in itertools.permutations(rows, 2):
        assert matrix.values[row, column] == float(cells[row][column])
        assert abs(cells[row][column] * points.denominator - int(points.cells[row, column])) <= 0.5
    again = pickle.loads(pickle.dumps(matrix))
    assert b"ranking._" not in pickle.dumps(matrix)
    assert (again, again._digest) == (matrix, matrix._digest)


FLOATS = st.floats(-1e12, 1e12)
FRACTIONS = st.fractions(-(10**9), 10**9)


@given(st.lists(FLOATS, min_size=7, max_size=7) | st.lists(FRACTIONS, min_size=7, max_size=7))
def test_any_floats_and_fractions_are_scored_exactly(numbers):
    # With pi among them, the floats are no short decimals.
    cells = [[0, type(numbers[0])(math.pi), numbers[0]], numbers[1:4], numbers[4:]]
    check_exact(Matrix(cells), [list(map(Fraction, row)) for row in cells])


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), FLOATS), max_size=12))
def test_any_edges_are_added_exactly(edges):
    edges.append((0, 1, math.pi))
    cells = [[Fraction(0)] * 3 for _ in range(3)]
    for row, column, weight in edges:
        cells[row][column] += Fraction(weight)
    check_exact(Matrix.from_edges(edges, labels=range(3)), cells)


@given(
    st.lists(st.tuples(st.dictionaries(st.integers(0, 3), st.integers(0, 2)), FRACTIONS.map(abs))),
    st.sampled_from(["last", "ignored"]),
)
def test_any_ballots_are_counted_as_by_hand(votes, unlisted):
    cells = [[Fraction(0)] * 4 for _ in range(4)]
    for places, weight in votes:
        for row, column in itertools.product(places, range(4) if unlisted == "last" else places):
            cells[row][column] += weight * (places[row] < places.get(column, 3))
    ballots = [
        [{row for row in places if places[row] == at} for at in range(3)] for places, _ in votes
    ]
    weights = [weight for _, weight in votes]
    check_exact(Matrix.from_ballots(ballots, weights, unlisted=unlisted, labels=range(4)), cells)
