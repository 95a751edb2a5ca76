import pickle
import random
import threading
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from word_lists import LETTERS, pairs_of, random_keep, random_words

from puzzlecore import Interrupted
from puzzlecore._bench.races import spelled
from puzzlecore._ordering.annealing.anneal_job import AnnealJob
from puzzlecore._ordering.annealing.anneal_method import NEVER
from puzzlecore._ordering.annealing.chain_methods import CHAIN_METHODS
from puzzlecore._ordering.annealing.classic import classic_method
from puzzlecore._ordering.annealing.reinsert import reinsert_tables
from puzzlecore._ordering.annealing.walks import walk_method
from puzzlecore._ordering.annealing.walks.schedule import Schedule
from puzzlecore._ordering.annealing.walks.table_cache import never
from puzzlecore._ordering.annealing.walks.walk_state import WalkState
from puzzlecore.alphabet import Words, anneal
from puzzlecore.alphabet._problem import problem_of
from puzzlecore.reference import annealing
from puzzlecore.reference import words as plain

BEST_ORDER = "BPCFJHLOWAQUMVXINTKZGERDYS"
TWINS = {"reinsert": annealing.Reinsert, "classic": annealing.Classic}
METHODS = {method.name: method for method in CHAIN_METHODS}

both_methods = pytest.mark.parametrize("method", TWINS)
all_methods = pytest.mark.parametrize("method", METHODS)


@pytest.fixture(scope="module")
def sample():
    return Words(random_words(0, 20, 400))


def walk(method, problem, seed, steps, schedule):
    """The kernel's state after the steps, with a pause after every few."""
    annealer = METHODS[method].walker(problem.chains, NEVER, never)[0]
    state = WalkState.at(bytes(problem.precedences.obeying(range(problem.size))), seed)
    before = problem.precedences.table
    while state.step < steps:
        until = min(steps, state.step + 37)
        state = WalkState(*annealer.advance(state, schedule, until, bytearray(1), before)[0])
    return state


@both_methods
@settings(max_examples=30)
@given(
    seed=st.integers(0, 2**64 - 1),
    letters=st.sampled_from([1, 2, 5, 16, 17, 32, 33, 48, 49, 64, 65, 96, 97, 120]),
    count=st.integers(1, 300),
    heaviest=st.sampled_from([1, 3, 256, 2**20, 2**44]),
    heat=st.sampled_from([0.01, 1, 1e30]),
    kept=st.integers(0, 3),
)
def test_kernel_and_twin_take_the_same_steps(
    simd, method, seed, letters, count, heaviest, heat, kept
):
    words = Words(random_words(seed, letters, count, heaviest))
    problem = problem_of(words, random_keep(seed, letters, kept))
    chains, schedule = problem.chains, Schedule(heat * heaviest, 0.05, 20, 5, NEVER)
    twin = TWINS[method](spelled(chains), chains.letters, pairs_of(problem))
    best = twin.restart(
        chains.spell(problem.precedences.obeying(range(problem.size))), seed, 80, schedule
    )
    state = walk(method, problem, seed, 80, schedule)
    assert (state.best_score, chains.spell(state.best_order)) == best
    assert (state.score, chains.spell(state.order)) == (twin.score, "".join(twin.order))


@both_methods
@pytest.mark.parametrize(
    ("letters", "heaviest", "longest"), [(9, 1, 7), (9, 2**36, 7), (45, 1000, 4), (120, 1, 120)]
)
def test_the_running_score_equals_a_fresh_one(simd, method, letters, heaviest, longest):
    words = Words(random_words(1, letters, 9000 if longest < 10 else 300, heaviest, longest))
    annealer = METHODS[method].walker(words._chains, NEVER, never)[0]

    @settings(max_examples=10)
    @given(st.integers(0, 2**64 - 1), st.integers(0, 200), st.sampled_from([0.5, 20, 1e20]))
    def holds(seed, steps, heat):
        start, schedule = WalkState.at(bytes(range(letters)), seed), Schedule(heat, 0, 50, 9, NEVER)
        state = WalkState(*annealer.advance(start, schedule, steps, bytearray(1))[0])
        assert state.score == words.score(words._chains.spell(state.order))
        assert state.best_score == words.score(words._chains.spell(state.best_order))

    holds()


@pytest.mark.parametrize("longest_short", [2, 5, 12])
@pytest.mark.parametrize(("letters", "count"), [(8, 3000), (18, 3000), (120, 200)])
def test_long_and_short_chains_score_each_place_as_the_twin_does(
    simd, monkeypatch, longest_short, letters, count
):
    monkeypatch.setattr(reinsert_tables, "LONGEST_SHORT", longest_short)
    rng = random.Random(letters)
    words = random_words(2, letters, count, 1000, longest=letters)
    nearly_in_order = {"".join(sorted(word[1:])) + word[0]: 300 for word in words}
    chains = Words(words | nearly_in_order)._chains
    twin, order = annealing.Reinsert(spelled(chains), chains.letters), sorted(chains.letters)
    twin.begin(order)
    codes = bytes(map(chains.letters.index, order))
    for source in rng.sample(range(letters), 5):
        scores = reinsert_tables.full_walker(chains).place_scores(codes, source)
        assert scores == twin.place_scores(order[source])


@pytest.mark.measures_memory
def test_the_tables_of_long_words_take_about_as_much_as_the_words():
    chains = Words(random_words(0, 120, 3000, longest=120))._chains
    tracemalloc.start()
    reinsert_tables.full_walker(chains)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 10 * len(chains.codes)


@all_methods
@pytest.mark.parametrize("seed", range(12))
def test_the_default_run_finds_what_trying_every_order_finds(method, seed):
    letters, longest = 3 + seed % 4, 2 if seed % 5 == 0 else 7
    words = random_words(seed, letters, 2 + 3 * seed, [1, 5, 10**12][seed % 3], longest)
    keep = random_keep(seed, letters, seed // 4)
    orders = map("".join, permutations(set("".join([*words, *keep]))))
    problem = dict.fromkeys(keep, 1)
    allowed = {o: plain.score(words, o) for o in orders if plain.score(problem, o) == len(problem)}
    found = anneal(words, method=method, keep=keep, rng=seed, workers=1)
    assert {allowed[order.lower()] for order in found.orders} == {found.score}
    assert found.score == max(allowed.values())


@all_methods
@pytest.mark.parametrize("cut_short", [{"steps": 0}, {"time_limit": 0}])
def test_a_start_is_mended_to_keep_words_with_letters_of_their_own(method, cut_short):
    found = anneal(["ab", "bc"], method=method, start="abcz", keep=["zb"], **cut_short)
    assert (found.order, found.score) == ("ACZB", 1)


@all_methods
def test_fractional_weights_give_fractional_scores(method):
    found = anneal({"ab": 0.1, "bc": 0.2, "ca": 0.05}, method=method, target=0.3, start="cba")
    assert (found.order, found.score, found.history[0], found.restarts) == (
        "ABC",
        0.3,
        (0, 0.05),
        1,
    )


def test_on_best_hears_of_rises_on_the_callers_thread(sample):
    heard = []

    def on_best(order, score):
        heard.append((score, sample.score(order), threading.current_thread()))

    found = anneal(sample, time_limit=0.3, on_best=on_best)
    assert heard == [(s, s, threading.current_thread()) for s in sorted({s for s, *_ in heard})]
    assert heard[-1][0] == found.score


@pytest.mark.parametrize("steps", [0, 1, 2, 3])
def test_the_history_of_tiny_restarts_does_not_depend_on_their_batches(sample, steps, monkeypatch):
    options = {"restarts": 200, "steps": steps, "rng": 1}
    history = anneal(sample, workers=2, **options).history
    monkeypatch.setattr("puzzlecore._run.workers.Threads.turn_seconds", 0)
    assert anneal(sample, workers=1, **options).history == history
    assert len(dict(history)) == len(history)


def test_ctrl_c_raises_the_best_result_so_far(sample):
    def interrupt(order, score):
        raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        anneal(sample, time_limit=600, on_best=interrupt)
    best = caught.value.result
    assert (best.score, caught.value.saved) == (sample.score(best.order), False)
    assert best.score > sample.score(sample.letters)


@pytest.mark.parametrize("empty", [AnnealJob.empty(), AnnealJob.empty() | {"score": -1}])
@pytest.mark.parametrize("score", [-5, -1, 0])
def test_a_tally_without_restarts_hides_no_score_of_either_sign(empty, score):
    tally = {"restarts": 1, "score": score, "hits": 1, "orders": [[0, "A"]], "records": []}
    assert AnnealJob.combine(empty, tally) == AnnealJob.combine(tally, empty) == tally


def test_a_few_long_words_are_all_kept():
    hidden = random.Random(0).sample(LETTERS[:26], 26)
    rng = random.Random(1)
    words = ["".join(sorted(rng.sample(hidden, 10), key=hidden.index)) for _ in range(20)]
    assert anneal(words, rng=0).score == 20


def test_the_default_run_solves_the_puzzle(puzzle):
    found = anneal(puzzle, rng=1)
    assert found.score == puzzle.score(found.order) == 4046
    assert found.hits > found.restarts / 2


def test_classic_solves_the_puzzle(puzzle):
    assert anneal(puzzle, method="classic", target=4046, restarts=1000, rng=1).score == 4046


def test_the_english_list_keeps_3754():
    english = Words.english()
    assert anneal(english, rng=1).order == "PCWMBHFJOQURAXVINGTZLKEDYS"  # As first released.
    assert anneal(english, time_limit=60, target=3754, rng=2).score == 3754


def test_the_plain_climb_ends_at_a_local_best():
    words = random_words(3, 6, 40, heaviest=9)
    matrix, rng = annealing.LossMatrix(words, "abcdef"), random.Random(0)
    score, order = max(annealing.climb(matrix, rng) for _ in range(30))
    assert score == plain.score(words, order) == plain.best_orders(words)[0]


@both_methods
@pytest.mark.parametrize("heat", [1e9, 1e308])
def test_a_hot_run_gives_the_best_order_seen(puzzle, method, heat):
    found = anneal(puzzle, method=method, start=BEST_ORDER, temperature=heat, steps=40, restarts=2)
    assert (found.score, found.order) == (4046, BEST_ORDER)


@both_methods
def test_the_start_counts_as_seen(method):
    found = anneal(["CAB", "CB", "AB"], method=method, start="CAB", temperature=1e9, steps=3)
    assert (found.score, found.order, found.history) == (3, "CAB", ((0, 3),))


@all_methods
def test_a_list_where_every_order_ties(method):
    assert anneal(["AB", "BA"], method=method).score == 1
    assert anneal({"ab": 0, "ba": 0}, method=method).score == 0


@both_methods
def test_temperature_zero_never_goes_down(sample, method):
    start = sample.letters
    scores = [
        anneal(sample, method=method, start=start, temperature=0, steps=k, restarts=1, rng=0).score
        for k in (0, 10, 400)
    ]
    assert sample.score(start) == scores[0] <= scores[1] < scores[2]
    state = walk(method, problem_of(sample), 0, 300, Schedule(0, 0, 0, NEVER, NEVER))
    assert state.score == state.best_score


@all_methods
def test_no_steps_give_the_start(method):
    found = anneal(["cab", "ab"], method=method, start="abc", steps=0)
    assert (found.order, found.score) == ("ABC", 1)


def test_a_start_may_have_other_letters_and_lack_some():
    assert anneal(["cab", "ab"], start="xbzc", steps=0).order == "BCA"


@all_methods
def test_ties_are_only_best_orders(method):
    found = anneal(["AB", "BC", "CA"], method=method, restarts=50, steps=9, rng=0)
    assert (found.score, sorted(found.orders)) == (2, ["ABC", "BCA", "CAB"])


@all_methods
@pytest.mark.parametrize(("words", "order"), [(["word"], "WORD"), (["a"], "A"), (["aaa"], "A")])
def test_one_word_or_one_letter(method, words, order):
    found = anneal(words, method=method, rng=0)
    assert (found.order, found.score) == (order, 1)


@all_methods
@pytest.mark.parametrize("target", [None, 90])
def test_one_seed_gives_one_result(sample, method, target, monkeypatch):
    options = {"method": method, "restarts": 60, "steps": 60, "target": target, "rng": 7}
    if method == "memetic":
        options["restarts"] = 6
    expected = anneal(sample, workers=1, **options)
    assert anneal(sample, workers=3, **options) == expected
    assert anneal(sorted(sample), **options) == expected
    with ProcessPoolExecutor(2) as pool:
        assert anneal(sample, executor=pool, **options) == expected
    monkeypatch.setattr(walk_method, "WORK_A_CALL", 1)
    monkeypatch.setattr("puzzlecore._run.workers.Threads.turn_seconds", 0)
    assert anneal(sample, workers=2, **options) == expected


@all_methods
def test_several_calls_at_once(method):
    words = Words(random_words(5, 12, 200))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: anneal(words, method=method, rng=3), range(4)))
    assert len(set(found)) == 1


@pytest.mark.parametrize("rng", [None, np.random.default_rng(1), np.random.SeedSequence(2), 2**200])
def test_the_reported_seed_repeats_the_run(sample, rng):
    found = anneal(sample, steps=30, rng=rng)
    assert anneal(sample, steps=30, rng=found.seed) == found == pickle.loads(pickle.dumps(found))


def test_history_rises_to_the_score(sample):
    found = anneal(sample, steps=25, restarts=40, rng=0)
    steps, scores = zip(*found.history, strict=True)
    assert steps[0] == 0
    assert list(steps) == sorted(steps)
    assert list(scores) == sorted(set(scores))
    assert scores[-1] == found.score


def test_a_target_ends_a_run_early(sample):
    found = anneal(sample, target=70, time_limit=3600, steps=10**12, rng=0)
    assert found.score >= 70
    assert found.restarts == 1


@all_methods
@pytest.mark.parametrize("limit", [0, 0.2])
def test_a_time_limit_ends_an_endless_restart(sample, method, limit):
    found = anneal(sample, method=method, steps=10**15, time_limit=limit)
    assert found.score == sample.score(found.order)


def test_classic_refuses_a_matrix_past_its_limit(sample, monkeypatch):
    monkeypatch.setattr(classic_method, "MATRIX_BYTES", 1000)
    with pytest.raises(ValueError, match=r"limit.*reinsert"):
        anneal(sample, method="classic")


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"method": "quick"}, ValueError, "reinsert"),
        ({"restarts": 0}, ValueError, "restarts"),
        ({"steps": -1}, ValueError, "steps"),
        ({"steps": 10**30}, ValueError, "steps"),
        ({"steps": 1.5}, TypeError, "steps"),
        ({"target": "high"}, TypeError, "target"),
        ({"temperature": -1}, ValueError, "temperature"),
        ({"temperature": float("nan")}, ValueError, "temperature"),
        ({"time_limit": -1}, ValueError, "time limit"),
        ({"start": "ABA"}, ValueError, "A"),
        ({"start": 5}, TypeError, "order"),
        ({"method": "memetic", "temperature": 1}, ValueError, "temperature"),
        ({"keep": ["ab", "ba"]}, ValueError, "cycle"),
        ({"shard": (0, 2), "checkpoint": "unused"}, ValueError, "rng"),
        ({"rng": -1}, ValueError, "seed"),
        ({"rng": "x"}, TypeError, "rng"),
    ],
)
def test_bad_arguments_are_refused(options, error, cause):
    with pytest.raises(error, match=cause):
        anneal(["ab"], **options)
