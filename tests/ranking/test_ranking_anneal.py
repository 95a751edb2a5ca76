import pickle
import threading
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from fractions import Fraction
from multiprocessing import get_context

import numpy as np
import pytest
from checkpoint_edits import edit, stop_at
from hypothesis import given, settings
from hypothesis import strategies as st
from interrupting import interrupt
from random_matrices import drawn, graph, squares

from puzzlecore import CheckpointError, Interrupted, ranking, runs
from puzzlecore.ranking import Matrix, anneal
from puzzlecore.reference.cuts import best_score

HARD = Matrix(drawn(60, -100, 100), [f"team {row}" for row in range(60)])
KINDS = {
    "whole": HARD,
    "decimal": Matrix(drawn(40) / 100, [(row, "x") for row in range(40)]),
    "rounded": Matrix(drawn(40, -100, 100) * np.pi),
}


def assert_true_of(matrix, found):
    assert (found.score, found.against) == tuple(
        map(matrix.score, (found.order, found.order[::-1]))
    )
    steps, scores = map(list, zip(*found.history, strict=True))
    assert (steps, scores) == (sorted(set(steps)), sorted(set(scores)))
    assert scores[-1] == found.score
    assert steps[-1] <= found.total_steps


@settings(max_examples=30)
@given(squares(st.integers(-5, 5)))
def test_a_small_matrix_gets_its_best_score(square):
    found = anneal(square, rng=1, workers=1)
    assert found.score == best_score(square)
    assert_true_of(Matrix(square), found)


@pytest.mark.parametrize("kind", KINDS)
def test_one_seed_gives_one_result_with_any_workers_shards_or_breaks(tmp_path, kind):
    def call(**run):
        return anneal(KINDS[kind], restarts=4, rng=7, **run)

    alone = call(workers=1)
    assert_true_of(KINDS[kind], alone)
    assert alone == call(workers=2) == pickle.loads(pickle.dumps(alone))
    assert call(checkpoint=stop_at(0.5, call, tmp_path / "half")) == alone
    shards = [tmp_path / f"shard{part}" for part in range(3)]
    assert all(call(shard=(part, 3), checkpoint=shards[part]).complete for part in range(3))
    assert runs.merge(shards) == alone


def test_a_seed_gives_the_same_result_on_every_machine(simd):
    found = anneal(HARD, restarts=4, rng=1)
    assert (found.score, found.history[-1][0], found.order[0]) == (21408, 705, "team 41")


def test_a_drawn_seed_is_reported_and_kept_by_a_checkpoint(tmp_path):
    found = anneal(HARD, restarts=2, checkpoint=tmp_path / "run")
    assert anneal(HARD, restarts=2, rng=found.seed) == found
    longer = anneal(HARD, restarts=3, checkpoint=tmp_path / "run")
    assert longer == anneal(HARD, restarts=3, rng=found.seed)


def test_other_processes_need_not_unpickle_the_labels():
    matrix = Matrix(drawn(12), [threading.Lock() for _ in range(12)])
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert anneal(matrix, rng=1, executor=pool) == anneal(matrix, rng=1)


def test_merged_labels_that_json_lacks_are_their_text(tmp_path):
    matrix = Matrix([[0, 1], [2, 0]], [date(2020, 1, 1), 0.5])
    assert anneal(matrix, checkpoint=tmp_path / "run").order == (0.5, date(2020, 1, 1))
    assert runs.merge([tmp_path / "run"]).order == (0.5, "2020-01-01")


@pytest.mark.parametrize(
    ("other", "cause"), [(Matrix(drawn(60), HARD.labels), "matrix"), (HARD.values, "labels")]
)
def test_a_checkpoint_refuses_another_matrix(tmp_path, other, cause):
    anneal(HARD, restarts=1, checkpoint=tmp_path / "run")
    with pytest.raises(CheckpointError, match=f"{cause} differs"):
        anneal(other, restarts=1, checkpoint=tmp_path / "run")


@pytest.mark.parametrize("spelled", ["0 0 1", "0 1 7", "0 1 2;1.0", "0 1 2;nan;1", "a"])
def test_a_checkpoint_with_a_senseless_order_is_refused(tmp_path, spelled):
    def change(fields):
        fields["pieces"][0][2]["orders"][0][1] = spelled
        return fields

    anneal(drawn(3), restarts=1, checkpoint=tmp_path / "run")
    with pytest.raises(CheckpointError, match="damaged"):
        runs.merge([edit(tmp_path / "run", change)])


@pytest.mark.parametrize("kind", KINDS)
def test_any_score_of_the_history_is_a_target_that_stops_there(kind):
    history = anneal(KINDS[kind], restarts=2, rng=1).history
    for step, score in history[-4:]:
        found = anneal(KINDS[kind], target=score, rng=1, time_limit=60)
        assert found.history[-1] == (step, pytest.approx(score, rel=1e-12))


def test_a_target_may_be_negative_or_out_of_reach():
    cells = drawn(20, -100, -1)
    assert anneal(cells, target=-(10**400), rng=1).history[-1][0] == 0
    assert anneal(cells, target=10**400, rng=1) == anneal(cells, rng=1)


def test_the_result_is_no_worse_than_the_start():
    best = anneal(HARD, rng=1, restarts=5)
    assert anneal(HARD, start=best.order, time_limit=0).score == best.score
    assert anneal(HARD, start=best.order, restarts=1).score >= best.score


def test_a_graph_without_a_cycle_ends_the_search_at_once():
    found = anneal(np.eye(300, k=-1), time_limit=600, rng=1)
    assert (found.against, found.restarts) == (0, 1)


def test_a_sparse_graph_gets_its_best_score():
    cells = graph(60, 3)
    assert anneal(cells, restarts=6, rng=1).score == ranking.prove(cells).score


@pytest.mark.parametrize("kind", KINDS)
def test_on_best_gets_labels_and_true_scores(kind):
    seen = []
    found = anneal(KINDS[kind], restarts=3, rng=1, on_best=lambda *best: seen.append(best))
    assert seen[-1][1] == found.score
    assert all(KINDS[kind].score(order) == score for order, score in seen)


def test_ctrl_c_gives_the_best_so_far_and_a_checkpoint_that_goes_on(tmp_path):
    seen, run = [], {"rng": 1, "checkpoint": tmp_path / "run"}
    stop = interrupt(
        lambda: anneal(HARD, time_limit=600, on_best=lambda *_: seen.append(1), **run),
        when=lambda: seen,
    )
    assert isinstance(stop, Interrupted)
    assert stop.saved
    assert_true_of(HARD, stop.result)
    assert anneal(HARD, time_limit=0, **run).score == stop.result.score


@pytest.mark.slow
@pytest.mark.measures_memory
def test_the_most_rows_keep_to_a_time_limit_in_less_memory_than_the_matrix():
    matrix = Matrix(np.random.default_rng(1).integers(-99, 99, (5000, 5000)))
    tracemalloc.start()
    started = time.process_time()
    found = anneal(matrix, time_limit=3, rng=1, workers=1)
    seconds, (_, peak) = time.process_time() - started, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert seconds < 10
    assert peak < matrix.values.nbytes
    assert_true_of(matrix, found)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"restarts": 0}, ValueError, "restarts"),
        ({"target": "high"}, TypeError, "target"),
        ({"target": float("nan")}, ValueError, "target"),
        ({"start": ["team 1"]}, ValueError, "start lacks"),
        ({"time_limit": -1}, ValueError, "time limit"),
        ({"shard": (0, 2), "checkpoint": "unused"}, ValueError, "needs rng"),
    ],
)
def test_a_bad_option_is_named(options, error, cause):
    with pytest.raises(error, match=cause):
        anneal(HARD, **options)


def test_fractions_are_scored_exactly():
    assert anneal([[0, Fraction(1, 3)], [Fraction(1, 7), 0]]).score == 1 / 3


def test_the_repr_is_short():
    assert len(repr(anneal(HARD, restarts=1))) < 160
