import pickle
import random
from dataclasses import FrozenInstanceError, replace
from functools import cache
from itertools import pairwise, permutations, product
from string import ascii_lowercase

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlecore._ordering.proof.insertion import proof_units as units
from puzzlecore._ordering.proof.insertion.paths import order_at, path_to
from puzzlecore._ordering.proof.insertion.proof_tally import MAX_ORDERS
from puzzlecore._ordering.proof.insertion.search import proof_plan as plans
from puzzlecore._ordering.proof.insertion.search.proof_plan import HEADROOM, SCALE, ProofPlan
from puzzlecore._run import RunOptions, run_to_result
from puzzlecore.alphabet._problem import problem_of
from puzzlecore.alphabet._prove import AlphabetProveJob, prove
from puzzlecore.alphabet._words import Words
from puzzlecore.reference import proof as twin
from puzzlecore.reference.words import best_orders, chain

HEAVIEST = 2**53 - 1
HEAVIEST_NARROW = (2**31 - 1) // (SCALE * HEADROOM)
WIDE = "".join(map(chr, range(0x4E00, 0x4E00 + 120)))


def random_list(rng, size):
    """Sparse or dense, in one group of letters or several, with weights of every kind."""
    letters = rng.sample(ascii_lowercase, size)
    cuts = sorted(rng.choices(range(size), k=rng.choice([0, 0, 0, 1, 3])))
    groups = [letters[start:stop] for start, stop in pairwise([0, *cuts, size]) if start < stop]
    longest = rng.choice([2, 3, 5, size])
    words = dict.fromkeys(letters)
    for group in rng.choices(groups, k=rng.choice([1, 3, 8, 20, 60])):
        word = rng.sample(group, rng.randint(1, min(longest, len(group))))
        words["".join(letter * rng.choice([1, 1, 1, 2]) for letter in word)] = None
    fair_share = rng.choice([HEAVIEST, HEAVIEST_NARROW]) // len(words)
    weigh = rng.choice(
        [
            lambda word: 1,
            lambda word: rng.randint(0, 3),
            lambda word: rng.randint(0, fair_share),
            lambda word: fair_share - rng.randint(0, 2),
            lambda word: rng.choice([1, fair_share]),
        ]
    )
    return {word: weigh(word) for word in words}


@cache
def all_places(size):
    """At [letter, i], the place of that letter in the i-th order."""
    return np.argsort(list(permutations(range(size)))).T.astype(np.int8).copy()


def every_score(weights, letters):
    places = dict(zip(letters, all_places(len(letters)), strict=True))
    scores = np.zeros(len(places[letters[0]]), np.int64)
    for word, weight in weights.items():
        kept = np.ones(len(scores), bool)
        for before, after in pairwise(word):
            kept &= places[before] <= places[after]
        scores += kept * np.int64(weight)
    return scores


def tried_every_order(weights, keep=()):
    letters = sorted(set("".join([*weights, *keep])))
    scores = every_score(weights, letters)
    scores[every_score(dict.fromkeys(keep, 1), letters) < len(set(keep))] = -1
    codes = np.argsort(all_places(len(letters))[:, scores == scores.max()].T)
    spelled = "".join(np.array(letters)[codes].ravel().tolist()).upper()
    starts = range(0, len(spelled), len(letters))
    return int(scores.max()), tuple(spelled[start : start + len(letters)] for start in starts)


def searcher(weights, *parts):
    problem = problem_of(Words(weights))
    plan = ProofPlan(problem)
    kernel = units.search32 if plan.weights.dtype == np.int32 else units.search64
    return kernel.TreeSearch(plan, *parts), problem.chains.spell(plan.inserted).lower()


def words_in_one_order(rng, letters):
    order = rng.sample(letters, len(letters))
    samples = [rng.sample(order, rng.randint(1, min(4, len(order)))) for _ in range(3)]
    return ["".join(sorted(sample, key=order.index)) for sample in samples[: rng.randint(1, 3)]]


@pytest.mark.parametrize(("size", "lists"), list(enumerate([5, 10, 30, 60, 100, 80, 20, 3], 1)))
def test_score_and_orders_equal_those_from_trying_every_order(simd, size, lists):
    for seed in range(lists):
        weights = random_list(random.Random(f"{simd} {size} {seed}"), size)
        words = Words(weights)
        score, orders = tried_every_order(weights)
        every = prove(words, all_orders=True)
        assert (every.score, every.orders) == (score, orders), weights
        assert (every.bound, every.optimal, every.complete) == (score, True, True)
        assert every.order in orders
        if seed % 3 == 0:
            assert prove(words) == replace(every, orders=(every.order,), complete=False), weights


@pytest.mark.parametrize("has_room", [True, False])
@pytest.mark.parametrize(("size", "lists"), [(2, 6), (4, 20), (6, 24)])
def test_keep_equals_trying_every_order_that_obeys(simd, monkeypatch, size, lists, has_room):
    for seed in range(lists):
        rng = random.Random(f"{simd} {size} {seed}")
        weights = random_list(rng, size)
        keep = words_in_one_order(rng, sorted(set("".join(weights))) + ["é"] * (seed % 2))
        if not has_room:  # So that an order which breaks a rule can outscore those that obey.
            monkeypatch.setattr(plans, "MOST_SCALED", sum(weights.values()) * 9 // 8 + 20)
        every = prove(weights, all_orders=True, keep=keep)
        assert (every.score, every.orders) == tried_every_order(weights, keep), (weights, keep)
        assert (every.bound, every.complete) == (every.score, True)
        assert prove(weights, keep=keep).order == every.order


def test_more_rules_than_the_heaviest_list_leaves_room_for_are_obeyed():
    keep = [first + second for first in "abcdefghi" for second in "jklmnopq"]
    problem = problem_of(Words({"ja": HEAVIEST - 3, "ba": 3}), keep)
    assert not ProofPlan(problem).enforces_precedences
    proof = prove({"ja": HEAVIEST - 3, "ba": 3}, keep=keep, time_limit=0)
    assert set(proof.order[:9]) == set("ABCDEFGHI")
    assert proof.score <= 3 <= proof.bound


def test_words_that_cannot_all_be_kept_are_refused_with_their_cycle():
    with pytest.raises(ValueError, match=r"cycle, (A before B before A|B before A before B)"):
        prove(["abc"], keep=["ab", "ba"])


@given(st.integers(0, 10**9), st.integers(1, 6))
def test_no_bound_is_below_the_best_completion_of_its_node(simd, seed, size):
    weights = random_list(random.Random(seed), size)
    search, letters = searcher(weights)
    places = all_places(size)
    best = np.zeros(range(1, size + 1), np.int64)  # By path.
    best[tuple((places[:k] < places[k]).sum(0) for k in range(size))] = every_score(
        weights, letters
    )
    for depth in reversed(range(size)):
        for path in product(*map(range, best.shape[:-1])):
            bounds = search.child_bounds(bytes(path))
            assert (bounds >= best[path]).all()
            assert depth < size - 1 or bounds == best[path].tolist()
        best = best.max(axis=-1)


@given(st.integers(0, 10**9), st.sampled_from([2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 18]))
def test_bounds_equal_those_of_the_twin(simd, seed, size):
    rng = random.Random(seed)
    weights = random_list(rng, size)
    search, letters = searcher(weights, 1)
    depth = rng.randrange(size)
    placed = "".join(rng.sample(letters[:depth], depth))
    path = path_to(placed, letters[:depth])
    assert order_at(path, letters[:depth]) == list(placed)
    assert search.child_bounds(path) == twin.child_bounds(weights, letters, placed)


@given(st.integers(0, 10**9), st.sampled_from([3, 12, 70]))
def test_the_order_of_insertion_equals_that_of_the_twin(seed, size):
    rng = random.Random(seed)
    words = ["".join(rng.sample(WIDE[:size], rng.randint(1, min(size, 20)))) for _ in range(12)]
    weights = {word: rng.choice([0, 1, 3, 10**12]) for word in words}
    problem = problem_of(Words(weights))
    inserted = problem.chains.spell(ProofPlan(problem).inserted)
    assert inserted == twin.insertion_order(weights, problem.chains.letters)


def test_bounds_of_words_longer_than_a_window_equal_those_of_the_twin(simd):
    rng = random.Random(1)
    weights = {"".join(rng.sample(WIDE[:70], rng.randint(30, 70))): 1 for _ in range(6)}
    search, letters = searcher(weights, 1)
    word = next(word for word in weights if set(letters[:3]) <= set(word))
    placed = "".join(letter for letter in word if letter in letters[:3])
    bounds = search.child_bounds(path_to(placed, letters[:3]))
    assert bounds == twin.child_bounds(weights, letters, placed)


@pytest.mark.parametrize("seed", range(12))
def test_the_twin_equals_trying_every_order(seed):
    weights = random_list(random.Random(seed), 5)
    assert twin.prove(weights) == best_orders(weights)


@pytest.mark.parametrize("total", [HEAVIEST_NARROW, HEAVIEST_NARROW + 1, HEAVIEST])
def test_one_point_decides_between_weights_at_a_limit(simd, total):
    half = total // 2
    weights = {"abcde": half, "edcba": half - 1, "c": total - 2 * half + 1}
    assert prove(weights, all_orders=True).orders == ("ABCDE",)
    assert prove(weights).score == total - half + 1


@pytest.mark.parametrize("seed", range(6))
def test_the_result_does_not_depend_on_the_order_to_beat(simd, seed):
    rng = random.Random(seed)
    size = 9 + seed
    weights = {"".join(rng.sample(ascii_lowercase[:size], 3)): 1 for _ in range(5 * size)}
    words = Words(weights)
    expected = prove(words, all_orders=True)
    assert {words.score(order) for order in expected.orders} == {expected.score}
    for start in (expected.order[::-1], expected.orders[0], expected.orders[-1]):
        job = AlphabetProveJob(problem_of(words), True, words._codes_of(start))
        assert run_to_result(job, RunOptions(workers=2)) == expected
        job = AlphabetProveJob(problem_of(words), False, words._codes_of(start))
        assert run_to_result(job, RunOptions(workers=2)).order == expected.order


def test_units_of_nine_letters_together_equal_trying_every_order():
    for seed in range(3):
        rng = random.Random(seed)
        weights = {"".join(rng.sample("abcdefghi", rng.randint(2, 4))): 1 for _ in range(25)}
        proof = prove(weights, all_orders=True)
        assert (proof.score, proof.orders) == tried_every_order(weights)


def test_countless_ties_do_not_slow_the_proof_of_one_order():
    words = Words([*WIDE[:60], *map("".join, zip(WIDE[60::2], WIDE[61::2], strict=True))])
    proof = prove(words)
    assert (proof.score, proof.optimal) == (90, True)
    assert words.score(proof.order) == 90


def test_a_word_of_120_letters_is_kept(simd):
    job = AlphabetProveJob(problem_of(Words({WIDE: 2, WIDE[::-1]: 1})), True)
    assert run_to_result(job, RunOptions(workers=1)).orders == (WIDE,)


def test_a_list_without_weight_ties_in_every_order():
    proof = prove({"ab": 0, "c": 0}, all_orders=True)
    assert (proof.score, len(proof.orders), proof.optimal) == (0, 6, True)


def test_the_list_of_ties_stops_at_its_limit_and_says_so():
    with pytest.warns(UserWarning, match="more than 100,000 orders tie") as caught:
        proof = prove(list("abcdefghijklm"), all_orders=True, workers=2)
    assert caught[0].filename == __file__
    assert (proof.score, proof.optimal, proof.complete) == (13, True, False)
    assert len(set(proof.orders)) == MAX_ORDERS
    assert proof.order in proof.orders


def test_a_proof_is_frozen_pickles_and_has_a_short_repr():
    proof = prove(["ab", "c"], all_orders=True)
    assert repr(proof) == "Proof(order='CAB', score=2, bound=2, optimal=True)"
    assert pickle.loads(pickle.dumps(proof)) == proof
    with pytest.raises(FrozenInstanceError):
        proof.score = 3


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"time_limit": -1}, ValueError, "time limit"),
        ({"workers": 0}, ValueError, "workers"),
        ({"executor": "pool"}, TypeError, "executor"),
        ({"words": "words.txt"}, TypeError, "Words.read"),
        ({"keep": [1]}, TypeError, "keep"),
        ({"on_best": 1}, TypeError, "on_best"),
        ({"shard": (0, 2)}, ValueError, "checkpoint"),
        ({"words": []}, ValueError, "word"),
    ],
)
def test_bad_arguments_are_refused(arguments, error, cause):
    with pytest.raises(error, match=cause):
        prove(**{"words": ["ab"], **arguments})


@pytest.mark.parametrize(
    "name", ["sequences", "offsets", "weights", "queue_starts", "hub_blocks", "stretches"]
)
def test_the_kernel_refuses_a_plan_with_a_wrong_dtype(simd, name):
    plan = ProofPlan(problem_of(Words(["abc", "ca"])))
    setattr(plan, name, getattr(plan, name).astype(np.int16))
    with pytest.raises(ValueError, match="dtype"):
        units.new_search(plan)


def test_fractional_weights_give_fractional_scores_and_exact_ties():
    proof = prove({"ab": 0.1, "abb": 0.2, "ba": 0.3}, all_orders=True)
    assert (proof.score, proof.bound, proof.optimal, proof.orders) == (0.3, 0.3, True, ("AB", "BA"))


def test_the_kernel_refuses_paths_that_do_not_fit():
    search, _ = searcher({"abc": 1})
    for path in (b"\1", b"\0\0\0"):
        with pytest.raises(ValueError, match="no node"):
            search.child_bounds(path)
    with pytest.raises(ValueError, match="one gap for each item"):
        search.advance(bytearray(2), 0, 0, None, 0, bytearray(1))


def test_the_english_list_has_72_best_orders():
    proof = prove(Words.english(), all_orders=True)
    assert (proof.score, proof.complete, len(proof.orders)) == (3754, True, 72)
    assert proof.order == "PCWMFJBHOQURAXVINGTZLKEDYS"


@pytest.mark.parametrize(
    ("size", "chains", "score", "ties"),
    [(12, 6266, 579, 1), (14, 13822, 1023, 2)],
)
def test_the_puzzle_with_only_its_commonest_letters(puzzle, size, chains, score, ties):
    letters = set("esaironltudcgpmhybkfwvzjxq"[:size])
    words = Words(word for word in puzzle if letters.issuperset(chain(word)))
    proof = prove(words, all_orders=True)
    assert (len(words._chains), proof.score, len(proof.orders)) == (chains, score, ties)


def test_the_puzzle_has_5856_best_orders(puzzle, puzzle_data):
    proof = prove(puzzle, all_orders=True)
    assert (proof.score, proof.bound, proof.optimal, proof.complete) == (4046, 4046, True, True)
    assert list(proof.orders) == (puzzle_data / "puzzle-optimal-orders.txt").read_text().split()
