import itertools
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import COUNTS, UNIQUE_COUNTS
from hypothesis import given, settings
from hypothesis import strategies as st
from interrupting import interrupt

from puzzlecore.queens import Board, count, solutions, solve, trace
from puzzlecore.reference import boards as twin

ALL, UNIQUE = COUNTS[:13], UNIQUE_COUNTS[:13]
SIX, EIGHT = list(twin.solutions(6)), list(twin.solutions(8))


@st.composite
def puzzles(draw, sizes):
    n = draw(sizes)
    square = st.tuples(st.integers(0, n - 1), st.integers(0, n - 1))
    fixed, blocked = st.lists(square, max_size=2), st.lists(square, max_size=n)
    return {"n": n, "fixed": draw(fixed), "blocked": draw(blocked)}


def unbatched(stream, size=1000):
    return [tuple(row) for batch in stream.batches(size) for row in batch.tolist()]


def large_product(board):
    return board[1] * board[5] * board[7] > 80


def test_the_search_takes_only_the_steps_that_it_needs():
    stream = solutions(4)
    assert stream.steps == 0
    assert (stream.take(0), stream.steps) == ([], 0)
    assert (stream.take(1), stream.steps) == ([(1, 3, 0, 2)], 8)
    assert (stream.take(1), stream.steps) == ([(1, 3, 0, 2)], 8)
    assert (len(stream.take(2)), stream.steps) == (2, 12)
    assert (len(list(stream)), stream.steps) == (2, 16)
    assert (len(stream.take(10**30)), stream.steps) == (2, 16)
    assert repr(stream) == "<Solutions for n=4: 2 in all, after 16 steps>"


def test_the_trace_of_four_queens_has_its_sixteen_boards_in_order():
    written = " ".join("".join(map(str, board)) for board in trace(4))
    assert written == "0 02 03 031 1 13 130 1302 2 20 203 2031 3 30 302 31"


@pytest.mark.parametrize("n", [0, 1, 2, 3, 7, 33, 64])
def test_the_trace_matches_its_twin(n):
    assert list(itertools.islice(trace(n), 600)) == list(itertools.islice(twin.trace(n), 600))


@pytest.mark.parametrize("n", range(len(ALL)))
@pytest.mark.parametrize("unique", [False, True])
def test_stream_and_batches_give_the_known_number_of_boards_in_order(simd, n, unique):
    boards = list(solutions(n, unique=unique))
    assert len(boards) == (UNIQUE if unique else ALL)[n]
    assert boards == sorted(set(boards)) == unbatched(solutions(n, unique=unique))
    assert all(type(board) is Board and board.is_solution for board in boards)


@pytest.mark.parametrize("n", range(9))
def test_a_class_is_represented_by_its_least_board(n):
    assert list(solutions(n, unique=True)) == list(twin.solutions(n, unique=True))


@given(puzzles(st.integers(1, 8)))
def test_constrained_stream_and_batches_match_their_twin(simd, puzzle):
    expected = list(twin.solutions(**puzzle))
    assert list(solutions(**puzzle)) == unbatched(solutions(**puzzle)) == expected


@given(puzzles(st.integers(1, 11)))
def test_there_are_as_many_boards_as_count_says(puzzle):
    assert len(solutions(**puzzle)[:]) == count(**puzzle, workers=1)


@pytest.mark.parametrize("n", [17, 24, 31, 32, 33, 48, 63, 64])
@pytest.mark.parametrize("scattered", [False, True])
def test_batches_of_a_large_board_match_the_stream(simd, n, scattered):
    board = solve(n, rng=n)
    rows = np.random.default_rng(n).permutation(n) if scattered else range(n)
    stream = solutions(n, fixed=[(row, board[row]) for row in rows[: n - 14]])
    assert unbatched(stream) == list(stream)
    assert board in stream


def test_the_first_batch_of_a_large_board_starts_with_its_first_solution(simd):
    batch = next(solutions(25).batches(20))
    assert [tuple(row) for row in batch.tolist()] == solutions(25).take(20)


@pytest.mark.parametrize(
    "constraints",
    [
        {"fixed": [(62, 0), (63, 1)]},
        {"blocked": [(row, 63) for row in range(64)]},
        {"blocked": [(row, column) for row in range(44, 64) for column in range(19, 64)]},
    ],
)
def test_a_large_board_without_room_ends_at_once(constraints):
    assert list(solutions(64, **constraints)) == unbatched(solutions(64, **constraints)) == []
    assert solve(64, **constraints) is None


def test_batches_are_full_arrays_of_their_own_and_cache_nothing():
    stream = solutions(8)
    batches = list(stream.batches(np.int64(40)))
    assert [batch.shape for batch in batches] == [(40, 8), (40, 8), (12, 8)]
    assert np.count_nonzero(large_product(np.concatenate(batches).T)) == 15
    batches[0][:] = 0
    assert unbatched(stream, 10**30) == EIGHT
    assert stream.steps == 0


def peak_bytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_batches_need_far_less_memory_than_the_boards():
    assert peak_bytes(lambda: sum(map(len, solutions(14).batches(1000)))) < 365_596 * 14 / 5


def test_the_cache_holds_a_byte_for_each_queen():
    assert 1 <= peak_bytes(lambda: solutions(12)[-1]) / (ALL[12] * 12) < 1.25


def test_a_filter_is_lazy_and_cached_and_shares_the_search():
    asked = []
    stream = solutions(8)
    matches = stream.filter(lambda board: asked.append(board) or large_product(board))
    assert (asked, matches.steps) == ([], 0)
    assert matches.take(3) == [
        (1, 4, 6, 0, 2, 7, 5, 3),
        (1, 5, 0, 6, 3, 7, 2, 4),
        (1, 7, 5, 0, 2, 4, 6, 3),
    ]
    assert asked[-1] == matches[2]
    assert matches.steps == stream.steps == list(trace(8)).index(matches[2]) + 1
    assert len(list(matches)) == len(list(matches)) == 15
    assert asked == EIGHT


def test_filters_stack_and_apply_to_batches():
    stream = solutions(8).filter(large_product).filter(lambda board: board[0] > 2)
    expected = [board for board in EIGHT if large_product(board) and board[0] > 2]
    assert list(stream) == unbatched(stream, 2) == expected


def test_a_predicate_may_use_the_stream_that_it_filters():
    stream = solutions(8)
    assert list(stream.filter(lambda board: board > stream[89])) == EIGHT[90:]


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt, StopIteration])
def test_an_exception_in_a_predicate_skips_nothing(error):
    calls = itertools.count()

    def fails_once(board):
        if next(calls) == 2:
            raise error
        return True

    stream = solutions(6).filter(fails_once)
    boards = iter(stream)
    assert [next(boards), next(boards)] == SIX[:2]
    with pytest.raises(RuntimeError if error is StopIteration else error):
        next(boards)
    assert list(boards) == SIX[2:]
    assert list(stream) == SIX


def test_ctrl_c_leaves_the_stream_whole():
    stream = solutions(18)
    matches = stream.filter(lambda board: board[-1] % 2)
    for _ in range(3):
        interrupt(lambda: stream[-1])
        interrupt(lambda: matches[-1])
    expected = [tuple(row) for row in next(stream.batches(30_000)).tolist()]
    odd = [board for board in expected if board[-1] % 2]
    assert stream.take(len(expected)) == expected
    assert matches.take(len(odd)) == odd


def test_ctrl_c_ends_searches_that_find_nothing(simd):
    interrupt(lambda: solutions(64)[0])
    interrupt(lambda: next(solutions(64).batches(1)))
    interrupt(lambda: solve(10_000_000, rng=1))
    # No solution keeps to one colour, but the search has to try them all to see that.
    dark = [(row, column) for row in range(63) for column in range(63) if (row + column) % 2]
    interrupt(lambda: solve(63, blocked=dark))


ends = st.none() | st.integers(-100, 100) | st.sampled_from([10**30, -(10**30)])


@given(ends, ends, ends.filter(lambda step: step != 0))
def test_slices_are_those_of_a_list(start, stop, step):
    assert solutions(8)[start:stop:step] == EIGHT[start:stop:step]


def test_indices_are_those_of_a_list():
    assert [solutions(6)[index] for index in np.arange(-4, 4)] == SIX + SIX
    for index in (4, -5, 10**30):
        with pytest.raises(IndexError, match="length is 4"):
            solutions(6)[index]
    assert solutions(1)
    assert not solutions(3)


@pytest.mark.parametrize(
    ("index", "steps"), [(0, 8), (slice(1), 8), (slice(1, None, -1), 12), (slice(5, 2), 0)]
)
def test_an_index_searches_no_further_than_it_must(index, steps):
    stream = solutions(4)
    stream[index]
    assert stream.steps == steps


def test_iterators_keep_their_own_places():
    stream = solutions(8)
    ahead = itertools.islice(stream, 1, None)
    assert list(zip(stream, ahead, strict=False)) == list(itertools.pairwise(EIGHT))


@pytest.fixture
def pool():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as threads:
        yield threads
    sys.setswitchinterval(interval)


def test_threads_share_one_search_and_ask_about_each_board_once(pool):
    asked, expected = [], list(solutions(11))
    stream = solutions(11)
    matches = stream.filter(lambda board: asked.append(board) or board[3] % 2)
    odd = [board for board in expected if board[3] % 2]
    assert list(pool.map(list, [matches, stream] * 3)) == [odd, expected] * 3
    assert asked == expected


def test_threads_that_share_an_iterator_get_each_board_once(pool):
    shares = pool.map(list, [iter(solutions(11))] * 4)
    assert sorted(itertools.chain(*shares)) == list(solutions(11))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: solutions(65), ValueError, "0 to 64"),
        (lambda: solutions(8.0), TypeError, "whole number"),
        (lambda: trace(-1), ValueError, "0 to 64"),
        (lambda: solutions(8, fixed=[(8, 0)]), ValueError, "off the 8x8 board"),
        (lambda: solutions(8, blocked=(1, 2)), TypeError, "pairs"),
        (lambda: solutions(8, fixed=[(0, 0)], unique=True), ValueError, "cannot be combined"),
        (lambda: solutions(8).take(-1), ValueError, "at least 0"),
        (lambda: solutions(8).batches(0), ValueError, "at least 1"),
        (lambda: solutions(8).filter(None), TypeError, "callable"),
        (lambda: solutions(8)["a"], TypeError, "integer"),
        (lambda: solutions(8)[::0], ValueError, "zero"),
    ],
)
def test_bad_arguments_are_refused_at_once(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def walked(wanted, **puzzle):
    """The boards and the steps of a stream that is asked for one board at a time."""
    stream = solutions(**puzzle)
    return list(itertools.islice(stream, wanted)), stream.steps


@pytest.mark.parametrize("unique", [False, True])
@settings(max_examples=10)
@given(st.integers(11, 13), st.lists(st.integers(0, 3000), min_size=1, max_size=3))
def test_a_leap_ends_with_the_steps_and_the_cache_of_a_walk(simd, unique, n, indices):
    stream = solutions(n, unique=unique)
    for index in indices:
        stream[index : index + 1]
    wanted = max(indices) + 1
    assert (stream[:wanted], stream.steps) == walked(wanted, n=n, unique=unique)


@pytest.mark.parametrize("n", [15, 32, 33, 64])
def test_a_leap_to_the_end_of_a_puzzle_takes_the_steps_of_a_walk(simd, n):
    fixed = list(enumerate(solve(n, rng=n)))[: n - 13]
    stream = solutions(n, fixed=fixed)
    assert (stream[:], stream.steps) == walked(None, n=n, fixed=fixed)


def test_a_leap_takes_the_steps_of_its_twin(simd):
    fixed = [(0, 3), (5, 4), (11, 8)]
    stream, steps = solutions(12, fixed=fixed), list(twin.trace(12, fixed=fixed))
    assert stream[:] == [board for board in steps if len(board) == 12]
    assert stream.steps == len(steps)


def test_a_leap_stops_short_of_the_wave_that_holds_the_wanted_board():
    stream = solutions(11)
    ends = [stream.steps for _ in stream]
    for index in (100, 101, 2678, 2679):
        leaping = solutions(11)
        assert (leaping[index], leaping.steps) == (stream[index], ends[index])


def test_text_has_the_boards_as_lines_up_to_a_limit():
    stream = solutions(8).filter(large_product)
    assert "".join(stream.text()).splitlines() == [" ".join(map(str, board)) for board in stream]
    assert "".join(solutions(4).text(1, json=True)) == "[1, 3, 0, 2]\n"
    assert (list(solutions(0).text()), list(solutions(8).text(0))) == (["[]\n"], [])
    with pytest.raises(ValueError, match="limit"):
        stream.text(-1)


def test_threads_and_ctrl_c_leave_the_stream_of_a_large_puzzle_whole(pool):
    stream = solutions(20, fixed=[(9, 3)])
    interrupt(lambda: stream[-1])
    wanted = 20_000
    expected = [tuple(row) for row in next(stream.batches(wanted)).tolist()]
    assert stream.take(wanted) == expected
    shared = solutions(20, fixed=[(9, 3)])
    assert list(pool.map(shared.take, [wanted] * 3)) == [expected] * 3
