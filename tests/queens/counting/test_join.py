"""The join's own paths, of which some run only on large boards."""

import math
import random
import subprocess
import sys

import pytest
from helpers import COUNTS, partly_solved

from puzzlecore import queens
from puzzlecore.queens._constraints import allowed_columns
from puzzlecore.queens._counting.join import join_units
from puzzlecore.reference import counting

METHODS = ["join", "backtrack"]


@pytest.mark.parametrize("n", [13, 14, 16])
def test_each_unit_of_the_join_matches_the_twin(simd, n):
    allowed = allowed_columns(n, [], [])
    family = join_units.ColumnSets(allowed)
    for unit in random.Random(n).sample(range(family.size), 10):
        expected = counting.join_unit(allowed, family.tables().columns(unit))
        assert family.count([unit], bytearray(1)) == expected


@pytest.mark.parametrize("longest", [1, 7, 100])
def test_lists_that_are_cut_short_give_the_same_count(simd, monkeypatch, longest):
    monkeypatch.setattr(join_units, "LONGEST_LIST", longest)
    for n in (9, 12, 13):
        assert queens.count(n, method="join") == COUNTS[n]
    fixed = partly_solved(24, 12, seed=1)
    assert len({queens.count(24, fixed=fixed, method=method) for method in METHODS}) == 1


@pytest.mark.parametrize("longest", [300, 2000])
def test_a_full_stack_gives_the_same_count(simd, monkeypatch, longest):
    monkeypatch.setattr(join_units, "LONGEST_LIST", longest)
    assert queens.count(15, method="join") == COUNTS[15]


@pytest.mark.parametrize("n", [12, 13])
@pytest.mark.parametrize("spare_bits", [1, 2, 3, 5])
def test_the_short_keys_and_four_strips_of_large_boards(simd, monkeypatch, n, spare_bits):
    monkeypatch.setattr(join_units, "SIGNATURE_BITS", 2 * (n - 1) + spare_bits)
    monkeypatch.setattr(join_units, "_STRIP_ROWS", {6: (2, 1, 1, 2), 7: (1, 2, 2, 2)})
    assert queens.count(n, method="join") == COUNTS[n]


@pytest.mark.parametrize("n", [22, 24, 26, 27, 28, 31])
def test_a_large_unit_weighs_each_solution_by_its_keys(simd, n):
    rng, board, top = random.Random(n), queens.solve(n, rng=n), (n + 1) // 2
    sides = [board[:top] if row < top else board[top:] for row in range(n)]
    choices = [{board[row], *rng.sample(sides[row], 7)} for row in range(n)]
    blocked = [(row, c) for row in range(n) for c in range(n) if c not in choices[row]]
    family = join_units.ColumnSets(allowed_columns(n, [], blocked), transpose=True)

    def key(columns):
        patterns = [[c < top for c in side[: min(n // 2, 65 - 2 * n)]] for side in columns]
        return min(*patterns, *([not bit for bit in pattern] for pattern in patterns))

    transposed = [board.index(column) for column in range(n)]
    column_key = key([transposed, transposed[::-1]])
    row_keys = [key([found, found[::-1]]) for found in queens.solutions(n, blocked=blocked)]
    expected = sum((row_key >= column_key) + (row_key > column_key) for row_key in row_keys)
    assert row_keys
    assert family.count([0], bytearray(1)) == expected


def test_no_counter_overflows_at_32():
    # One pass pairs two lists, counts a pair twice at most, and weighs it 4 at most.
    assert 8 * join_units.LONGEST_LIST**2 < 2**64
    (largest,) = join_units.open_board_sets(32)
    assert largest.size == math.comb(32, 16) < 2**32
    assert largest.tables().columns(largest.size - 1) == 0xFFFF0000
    assert [largest.tables().weight(unit) for unit in (0, 1, 2, largest.size - 1)] == [2, 2, 4, 0]


def test_the_total_carries_into_its_second_word(simd):
    (family,) = join_units.open_board_sets(12)
    counter = join_units.join_kernel.JoinCounter(family.tables(), join_units.LONGEST_LIST)
    nearly = 2**100 + 2**64 - 5
    assert counter.count(list(range(family.size)), bytearray(1), nearly) == nearly + COUNTS[12]


@pytest.mark.measures_memory
@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_running_out_of_memory_raises_memory_error():
    script = """
import resource
from puzzlecore.queens._counting.join import join_units
(family,) = join_units.open_board_sets(30)
family.tables()
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (30 << 20),) * 2)
try:
    family.count(list(range(1000)), bytearray(1))
except MemoryError as error:
    print(error)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert b"no memory" in result.stdout, result.stderr
