import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_matrices import drawn, graph, squares

from puzzlecore._ordering.annealing.anneal_job import drawn_start
from puzzlecore._ordering.annealing.anneal_method import NEVER
from puzzlecore._ordering.annealing.pairwise import pairwise_method
from puzzlecore._ordering.annealing.pairwise.margin_table import MarginTable
from puzzlecore._ordering.annealing.pairwise.pairwise_method import (
    BreederState,
    PairwiseMethod,
    PairwisePlan,
    PairwiseRestart,
    restart_steps,
)
from puzzlecore.reference._random import SplitMix
from puzzlecore.reference.pairwise import PlainBreeder, PlainSweeps


def small_plan(steps):
    """Few members, so that most steps go to children."""
    return PairwisePlan(steps, 3, 2, 3, 1 / 8, 1 / 8, 0.6, NEVER)


def finished(restart):
    while not restart.advance(bytearray(1), bool):
        pass
    return restart


def assert_as_the_twin(cells, plan, seed=1, is_cold=False):
    table = MarginTable(cells)
    start, random = drawn_start(seed, 0, table.size)
    plan = plan._replace(target=table.top)
    restart = finished(PairwiseRestart.at(table, plan, start, random, is_cold))
    draws = SplitMix(random)
    sweeps = PlainSweeps(cells.tolist(), table.scales.tolist(), table.noises.tolist(), draws)
    twin = PlainBreeder(sweeps, plan, table.component_of.tolist())
    assert (restart.best_order, restart.records) == twin.run(start, is_cold)
    state = BreederState.loaded(restart.saved() | {"best_score": 0}, table.size, plan)
    assert list(zip(state.members.tolist(), state.scores, strict=True)) == twin.members
    assert SplitMix(state.random).bits() == draws.bits()


@pytest.mark.parametrize(("size", "most", "width"), [(33, 99, 2), (17, 10**6, 4), (16, 10**13, 8)])
def test_each_width_takes_the_steps_of_the_twin(simd, size, most, width):
    cells = drawn(size, -most, most)
    assert MarginTable(cells).blocks().itemsize == width
    assert_as_the_twin(cells, small_plan(70))


def test_a_graph_of_many_components_and_blocks_takes_the_steps_of_the_twin(simd):
    cells = graph(67, 2)
    assert len(MarginTable(cells).components) > 5
    assert_as_the_twin(cells, small_plan(30), is_cold=True)


@settings(max_examples=25)
@given(squares(st.integers(-3, 3), 10), st.integers(0, 99), st.booleans())
def test_any_matrix_takes_the_steps_of_the_twin(simd, square, seed, is_cold):
    cells = np.array(square, np.int64).reshape(len(square), len(square))
    np.fill_diagonal(cells, 0)
    assert_as_the_twin(cells, small_plan(40), seed, is_cold)


@pytest.mark.parametrize("most", [2**15 - 1, 2**15, 2**31 - 1, 2**31])
def test_a_running_sum_at_the_edge_of_its_width_does_not_overflow(simd, most):
    cells = np.zeros((4, 4), np.int64)
    cells[0, 1], cells[0, 2], cells[1, 3], cells[2, 3], cells[3, 0] = most - 5, 5, 7, 9, 11
    assert_as_the_twin(cells, small_plan(60))
    assert_as_the_twin(cells.T.copy(), small_plan(60))


def test_no_item_of_a_member_has_a_better_place(simd):
    table, plan = MarginTable(cells := drawn(75, -50, 50)), small_plan(300)
    restart = finished(PairwiseRestart.at(table, plan, range(75), 1, False))
    state = BreederState.loaded(restart.saved() | {"best_score": 0}, 75, plan)
    for order, score in zip(state.members, state.scores, strict=True):
        gains = (cells - cells.T)[np.ix_(order, order)].cumsum(axis=0)
        assert (gains.max(axis=0, initial=0) == gains.diagonal()).all()
        assert table.score(order) == score


def test_a_restart_that_is_saved_at_every_step_goes_the_same_way(monkeypatch):
    table, plan = MarginTable(graph(40, 3)), small_plan(120)
    whole = finished(PairwiseRestart.at(table, plan, range(40), 1, False))
    monkeypatch.setattr(pairwise_method, "CELLS_A_CALL", 1)
    restart = PairwiseRestart.at(table, plan, range(40), 1, False)
    while not restart.advance(bytearray(1), bool):
        saved = json.loads(json.dumps(restart.saved())) | {"best_score": restart.best_score}
        restart = PairwiseRestart(
            table, plan, BreederState.loaded(saved, 40, plan), restart.records
        )
    assert (restart.saved(), restart.records) == (whole.saved(), whole.records)


@pytest.mark.parametrize(
    "change",
    [{"orders": "AAAA" * 8}, {"orders": "?"}, {"scores": [1]}, {"cooling": 9}, {"step": -1}],
)
def test_a_senseless_saved_restart_is_refused(change):
    table, plan = MarginTable(drawn(6)), small_plan(9)
    saved = PairwiseRestart.at(table, plan, range(6), 1, False).saved() | {"best_score": 0}
    with pytest.raises(ValueError):  # noqa: PT011
        BreederState.loaded(saved | change, 6, plan)


def test_restarts_lie_end_to_end_however_many_there_are():
    for number in (0, 1, 12, 13, 70, 200, 10**9):
        begins = [PairwiseMethod().steps_before(256, each) for each in (number, number + 1)]
        assert begins[1] - begins[0] == restart_steps(256, number)
