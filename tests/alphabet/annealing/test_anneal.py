import pickle
import random
import string
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlecore._cli.races import spelled
from puzzlecore.alphabet import Words, anneal
from puzzlecore.alphabet._annealing import annealers, methods
from puzzlecore.alphabet._annealing.schedule import NEVER, Schedule
from puzzlecore.alphabet._annealing.state import State
from puzzlecore.reference import annealing
from puzzlecore.reference import words as plain

LETTERS = [*string.ascii_lowercase, *map(chr, range(0x4E00, 0x4E00 + 94))]
BEST_ORDER = "BPCFJHLOWAQUMVXINTKZGERDYS"
TWINS = {"reinsert": annealing.Reinsert, "classic": annealing.Classic}

both_methods = pytest.mark.parametrize("method", TWINS)
all_methods = pytest.mark.parametrize("method", methods.METHODS)


def random_words(seed, letters, count, heaviest=1, longest=6):
    rng = random.Random(seed)
    lengths = [rng.randint(1, min(letters, longest)) for _ in range(count)]
    return {
        "".join(rng.sample(LETTERS[:letters], length)): rng.randint(heaviest == 1, heaviest)
        for length in lengths
    }


@pytest.fixture(scope="module")
def sample():
    return Words(random_words(0, 20, 400))


def walk(method, chains, seed, steps, schedule):
    """The kernel's state after the steps, with a pause after every few."""
    annealer = getattr(annealers, method)(chains)
    state = State.at(bytes(range(len(chains.letters))), seed)
    while state.step < steps:
        state = State(
            *annealer.advance(state, schedule, min(steps, state.step + 37), bytearray(1))[0]
        )
    return state


@both_methods
@given(
    seed=st.integers(0, 2**64 - 1),
    letters=st.sampled_from([1, 2, 5, 16, 17, 32, 33, 48, 49, 64, 65, 120]),
    count=st.integers(1, 300),
    heaviest=st.sampled_from([1, 3, 256, 2**20, 2**44]),
    heat=st.sampled_from([0.01, 1, 1e30]),
)
def test_kernel_and_twin_take_the_same_steps(simd, method, seed, letters, count, heaviest, heat):
    chains = Words(random_words(seed, letters, count, heaviest))._chains
    schedule = Schedule(heat * heaviest, 0.05, 20, 5, NEVER)
    twin = TWINS[method](spelled(chains), chains.letters)
    best = twin.restart(chains.letters, seed, 80, schedule)
    state = walk(method, chains, seed, 80, schedule)
    assert (state.best_score, chains.spell(state.best_order)) == best
    assert (state.score, chains.spell(state.order)) == (twin.score, "".join(twin.order))


@both_methods
@pytest.mark.parametrize(
    ("letters", "heaviest", "longest"), [(9, 1, 7), (9, 2**36, 7), (45, 1000, 4), (120, 1, 120)]
)
def test_the_running_score_equals_a_fresh_one(simd, method, letters, heaviest, longest):
    words = Words(random_words(1, letters, 9000 if longest < 10 else 300, heaviest, longest))
    annealer = getattr(annealers, method)(words._chains)

    @given(st.integers(0, 2**64 - 1), st.integers(0, 200), st.sampled_from([0.5, 20, 1e20]))
    def holds(seed, steps, heat):
        start, schedule = State.at(bytes(range(letters)), seed), Schedule(heat, 0, 50, 9, NEVER)
        state = State(*annealer.advance(start, schedule, steps, bytearray(1))[0])
        assert state.score == words.score(words._chains.spell(state.order))
        assert state.best_score == words.score(words._chains.spell(state.best_order))

    holds()


@all_methods
@pytest.mark.parametrize("heaviest", [1, 5, 10**12])
def test_the_default_run_finds_what_trying_every_order_finds(method, heaviest):
    for seed in range(20):
        words = random_words(seed, 3 + seed % 5, 2 + 2 * seed, heaviest, longest=7)
        assert anneal(words, method=method, rng=seed).score == plain.best_orders(words)[0]


def test_a_few_long_words_are_all_kept():
    hidden = random.Random(0).sample(LETTERS[:26], 26)
    rng = random.Random(1)
    words = ["".join(sorted(rng.sample(hidden, 10), key=hidden.index)) for _ in range(20)]
    assert anneal(words, rng=0).score == 20


def test_the_default_run_solves_the_puzzle(simd, puzzle):
    found = anneal(puzzle, rng=1)
    assert found.score == puzzle.score(found.order) == 4046
    assert found.hits > found.restarts / 2


def test_classic_solves_the_puzzle(puzzle):
    assert anneal(puzzle, method="classic", target=4046, restarts=1000, rng=1).score == 4046


def test_the_english_list_keeps_3754():
    assert anneal(Words.english(), rng=2).score == 3754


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
    state = walk(method, sample._chains, 0, 300, Schedule(0, 0, 0, NEVER, NEVER))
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
    monkeypatch.setattr(methods, "WORK_A_CALL", 1)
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
    monkeypatch.setattr(annealers, "CLASSIC_MATRIX_BYTES", 1000)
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
        ({"rng": -1}, ValueError, "seed"),
        ({"rng": "x"}, TypeError, "rng"),
    ],
)
def test_bad_arguments_are_refused(options, error, cause):
    with pytest.raises(error, match=cause):
        anneal(["ab"], **options)
