import random
import shutil
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from word_lists import LETTERS, pairs_of, random_keep, random_words

from puzzlecore import CheckpointError, runs
from puzzlecore._bench.races import spelled
from puzzlecore._ordering.annealing.anneal_method import NEVER
from puzzlecore._ordering.annealing.chain_methods import CHAIN_METHODS, chain_method
from puzzlecore._ordering.annealing.memetic import breeding, pairs_method
from puzzlecore._ordering.annealing.memetic.breeding_state import BreedingPlan, PopulationState
from puzzlecore._ordering.annealing.reinsert import reinsert_tables
from puzzlecore._ordering.annealing.walks import walk_method
from puzzlecore._ordering.annealing.walks.table_cache import never
from puzzlecore._ordering.annealing.walks.walk_state import WalkState
from puzzlecore._run.job import Turn
from puzzlecore.alphabet import Words, anneal, prove
from puzzlecore.alphabet._anneal import AnnealRequest
from puzzlecore.alphabet._problem import problem_of
from puzzlecore.reference.memetic import Memetic

FIXTURES = Path(__file__).parents[2] / "run" / "checkpoints"
WORDS = Words(random_words(0, 20, 400))


def assert_twins_agree(words, keep, seed, steps, heat):
    problem = problem_of(Words(words), keep)
    chains, size = problem.chains, len(problem.chains.letters)
    heats = np.outer([heat, 0, 3 * heat], np.linspace(1, 2, size))
    plan, start = (
        BreedingPlan([3, 1, 4][seed % 3], steps, heats, 0.05, NEVER),
        problem.precedences.obeying(range(size)),
    )
    twin = Memetic(spelled(chains), chains.letters, pairs_of(problem))
    best = twin.run(chains.spell(start), seed, plan[:5])

    walker = chain_method("memetic", problem).walker(chains, NEVER, never)[0]
    state, population = WalkState.at(bytes(start), seed), PopulationState()
    before = problem.precedences.table
    while state.step < steps:
        until = min(steps, state.step + 7)
        (fields, _), new = breeding.advance(
            walker, state, population, plan, until, bytearray(1), before
        )
        state, population = WalkState(*fields), PopulationState(*new)
    assert (state.best_score, chains.spell(state.best_order)) == best
    assert (state.score, chains.spell(state.order)) == (twin.score, "".join(twin.order))
    assert [
        (score, list(chains.spell(order))) for order, score in population.members
    ] == twin._members


@settings(max_examples=15)
@given(
    seed=st.integers(0, 2**64 - 1),
    letters=st.sampled_from([3, 6, 12, 20]),
    heaviest=st.sampled_from([1, 256, 2**44]),
    kept=st.integers(0, 2),
)
def test_kernel_and_twin_breed_the_same_orders(simd, seed, letters, heaviest, kept):
    words, keep = random_words(seed, letters, 50, heaviest), random_keep(seed, letters, kept)
    assert_twins_agree(words, keep, seed, 50 * letters, heaviest / 4)


@settings(max_examples=16)
@given(
    seed=st.integers(0, 2**64 - 1),
    letters=st.sampled_from([1, 2, 9, 30, 64, 65, 120]),
    heaviest=st.sampled_from([1, 100, 2**14, 2**30, 2**42]),
    kept=st.integers(0, 2),
)
def test_kernel_and_twin_climb_alike_on_a_matrix(simd, seed, letters, heaviest, kept):
    words = random_words(seed, letters, 6 * letters, heaviest, longest=2)
    assert_twins_agree(words, random_keep(seed, letters, kept), seed, 2 + 300 // letters, 0)


@pytest.mark.parametrize("weight", [2**15 - 1, 2**15, 2**31 - 1, 2**31, 2**53 - 2])
@pytest.mark.parametrize("start", ["abc", "cba"])
def test_a_matrix_holds_gains_at_the_edge_of_each_width(simd, weight, start):
    words = {"ba": weight - 1, "ca": 1, "a": 1}
    assert anneal(words, method="memetic", start=start, steps=1, restarts=1).score == weight + 1


@pytest.mark.parametrize(("least", "most"), [(-9, -1), (-9, 9), (-(2**40), 2**20)])
def test_the_climb_needs_no_chains_and_takes_entries_of_either_sign(simd, least, most):
    matrix = np.random.default_rng(0).integers(least, most, (6, 6), endpoint=True)
    scores = {o: np.triu(matrix[np.ix_(o, o)]).sum() for o in permutations(range(6))}
    walker, start = pairs_method._kernel.PairsWalker(matrix), WalkState.at(bytes(range(6)), 1)
    plan = BreedingPlan(4, 100, np.zeros((1, 6)), 0)
    (fields, records), _ = breeding.advance(
        walker, start, PopulationState(), plan, 100, bytearray(1)
    )
    state = WalkState(*fields)
    assert records[0] == (0, scores[tuple(range(6))])
    assert state.best_score == scores[tuple(state.best_order)] == max(scores.values())


def test_it_finds_the_proved_order_of_a_matrix():
    rng = random.Random(0)
    pairs = ["".join(rng.sample(pair, 2)) for pair in combinations(LETTERS[:14], 2)]
    words = Words({pair: rng.randint(1, 99) for pair in pairs})
    assert anneal(words, method="memetic", rng=0).score == prove(words).score


@pytest.mark.parametrize(
    ("options", "method"),
    [
        ({}, "reinsert"),
        ({"time_limit": 9}, "memetic"),
        ({"time_limit": 9, "start": "ab"}, "memetic"),
        ({"time_limit": 9, "restarts": 2}, "reinsert"),
        ({"time_limit": 9, "steps": 2}, "reinsert"),
        ({"time_limit": 9, "temperature": 2}, "reinsert"),
    ],
)
def test_it_is_the_default_when_given_only_time(options, method):
    assert anneal(["ab"], target=1, **options).method == method


def test_a_timed_run_that_the_first_release_began_goes_on_by_reinsertion(tmp_path):
    path = shutil.copy(FIXTURES / "1-anneal-timed.ckpt", tmp_path)
    words, done = (FIXTURES / "words.txt").read_text().split(), runs.status(path).done
    found = anneal(words, time_limit=0.3, checkpoint=path)
    assert (found.method, found.seed, found.score) == ("reinsert", 1, 45)
    assert found.restarts >= done > 0


def test_a_finished_run_is_extended_and_shards_merge_with_their_history(tmp_path):
    options = {"method": "memetic", "steps": 20, "rng": 3}
    whole = anneal(WORDS, restarts=7, **options)
    anneal(WORDS, restarts=3, checkpoint=tmp_path / "a", **options)
    assert anneal(WORDS, restarts=7, checkpoint=tmp_path / "a", **options) == whole
    with pytest.raises(CheckpointError, match="restarts"):
        anneal(WORDS, restarts=5, checkpoint=tmp_path / "a", **options)
    paths = [tmp_path / str(part) for part in range(3)]
    for part, path in enumerate(paths):
        assert anneal(WORDS, restarts=7, checkpoint=path, shard=(part, 3), **options).complete
    assert runs.merge(paths) == runs.merge([*paths, tmp_path / "a"]) == whole


def test_a_merge_and_a_status_have_the_restart_under_way(tmp_path):
    options = {"method": "memetic", "steps": 10**12, "time_limit": 0.3, "workers": 1}
    found = anneal(WORDS, checkpoint=tmp_path / "a", **options)
    assert runs.merge([tmp_path / "a"]) == found
    assert (runs.status(tmp_path / "a").score, runs.status(tmp_path / "a").done) == (found.score, 0)


@pytest.mark.parametrize("method", sorted({method.name for method in CHAIN_METHODS}))
def test_stopgap_tables_change_no_result(method, monkeypatch):
    options = {"method": method, "restarts": 2, "steps": 200, "rng": 0}
    expected = anneal(WORDS, **options)
    monkeypatch.setattr(reinsert_tables, "LEAST_FOR_STOPGAP", 0)
    monkeypatch.setattr("puzzlecore._run.workers.Threads.turn_seconds", 0)
    assert anneal(list(WORDS), **options) == expected


def test_tables_are_built_a_piece_a_turn_when_time_is_up(monkeypatch):
    monkeypatch.setattr(walk_method, "WORK_A_CALL", 1)
    words = Words(random_words(0, 20, 400))
    job = AnnealRequest("memetic", rng=0).job(words, problem_of(words), is_timed=False)
    turn = Turn(bytearray(1), 0, job.empty())
    begun = [job.work(range(1), turn).paused is not None for _ in range(22)]
    assert begun == [False] * 21 + [True]
