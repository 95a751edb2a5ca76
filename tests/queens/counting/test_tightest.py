"""The search for the tightest line, and the samples that predict a search's size."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import puzzles
from turned_puzzles import random_blocks

from puzzlecore import _simd, queens
from puzzlecore.queens._counting.search_sizes import partial_boards
from puzzlecore.queens._counting.tightest import tightest_units
from puzzlecore.reference import boards, counting


def counter_of(n, fixed, blocked):
    kernel = _simd.kernel("queens._counting.tightest.tightest_kernel")
    return kernel.TightestCounter(counting.allowed_columns(n, fixed, blocked))


@settings(max_examples=30)
@given(puzzles(8), st.integers(0, 5))
def test_each_path_matches_the_twin_and_all_add_up(simd, puzzle, bits):
    (n, fixed, blocked), paths = puzzle, range(1 << bits, 2 << bits)
    found = [counter_of(*puzzle).count([path], bytearray(1)) for path in paths]
    assert found == [counting.tightest(n, fixed=fixed, blocked=blocked, path=at) for at in paths]
    assert sum(found) == counting.backtrack(n, fixed=fixed, blocked=blocked)


@settings(max_examples=20)
@given(puzzles(9))
def test_the_sample_of_choices_matches_the_twin(simd, puzzle):
    expected = counting.tightest_choices(puzzle[0], boards.open_squares(*puzzle), sample=32)
    assert counter_of(*puzzle).choices() == expected


@pytest.mark.parametrize("unit_bits", [0, 12, 40])
def test_any_number_of_units_gives_the_same_squares(simd, monkeypatch, unit_bits):
    monkeypatch.setattr(tightest_units, "UNIT_BITS", unit_bits)
    puzzle = random_blocks(14, 110, seed=1)
    found = queens.square_counts(**puzzle, method="tightest")
    assert found.any()
    assert (found == queens.square_counts(**puzzle, method="backtrack")).all()


@pytest.mark.parametrize(("n", "sample"), [(1, 1), (6, 256), (12, 16), (32, 5)])
def test_partial_boards_match_the_twin(n, sample):
    rng = random.Random(n)
    rows = [(row, rng.getrandbits(n) | rng.getrandbits(n)) for row in rng.sample(range(n), n)]
    assert partial_boards(rows, sample) == counting.partial_boards(rows, sample)


def test_a_sample_that_holds_every_board_is_exact():
    assert partial_boards([(row, 0b111111) for row in range(6)], 256) == [6, 20, 36, 46, 40, 4]
