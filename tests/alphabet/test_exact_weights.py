"""Scores, bounds and proofs are true of the weights as given, however many digits they have."""

import json
import math
import pickle
import random
import shutil
from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise, permutations
from multiprocessing import get_context
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pytest
from helpers import cli
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzlecore import CheckpointError, runs
from puzzlecore._ordering.proof.insertion import rescoring
from puzzlecore.alphabet import Words, anneal, prove

BEGUN = Path(__file__).parent / "checkpoints"
KINDS = {
    "shares": lambda rng: rng.randint(0, 6) / 97,
    "shares of much": lambda rng: rng.choice([1, 2, 3, 10**9, 10**9 + 1]) / (10**11 + 3),
    "logarithms": lambda rng: math.log(rng.randint(1, 6)),
    "random": lambda rng: rng.random(),
    "noise": lambda rng: rng.random() * 10 ** rng.randint(-30, 12),
    "last bits": lambda rng: 1e14 + rng.randint(1, 3) / 64,
    "far apart": lambda rng: rng.choice([10**14, 1 / 3, 2 / 3, 1e-30, 3e-30, 5e-324]),
    "fractions": lambda rng: Fraction(rng.randint(0, 4), rng.choice([1, 3, 7, 3**50])),
    "decimals": lambda rng: Decimal(f"{rng.randint(0, 2)}.{rng.randint(0, 3):030}"),
    "mixed": lambda rng: rng.choice([2, Fraction(1, 3), 1 / 3, Decimal("0.3"), np.float32(0.3)]),
}


def random_weights(kind, seed, size, count):
    rng, letters = random.Random(seed), ascii_lowercase[:size]
    words = ["".join(rng.sample(letters, rng.randint(2, min(4, size)))) for _ in range(count)]
    weights = {rng.choice([word, word.upper()]): KINDS[kind](rng) for word in words}
    return weights | {"a": 1 / 3 if kind != "shares" else 1 / 97}  # The floats were computed.


def keeps(order, word):
    return all(order.index(a) <= order.index(b) for a, b in pairwise(word.upper()))


def exact_score(weights, order):
    kept = (weight for word, weight in weights.items() if keeps(order, word))
    return sum(Fraction(*weight.as_integer_ratio()) for weight in kept)


def tried_every_order(weights, keep=()):
    orders = map("".join, permutations(sorted(set("".join([*weights, *keep]).upper()))))
    scores = {o: exact_score(weights, o) for o in orders if all(keeps(o, word) for word in keep)}
    best = max(scores.values())
    return best, tuple(order for order in scores if scores[order] == best)


LISTS = st.builds(
    random_weights,
    st.sampled_from(list(KINDS)),
    st.integers(0, 10**9),
    st.integers(2, 5),
    st.sampled_from([2, 5, 12, 30]),
)


@settings(max_examples=80)
@given(LISTS, st.sampled_from([(), (), ("ba",), ("az",)]))
def test_a_proof_equals_trying_every_order_in_exact_arithmetic(simd, weights, keep):
    best, orders = tried_every_order(weights, keep)
    every, one = prove(weights, all_orders=True, keep=keep), prove(weights, keep=keep)
    assert (every.orders, every.complete, one.order) == (orders, True, every.order)
    assert (one.score, one.bound, one.optimal) == (float(best), float(best), True)


@pytest.mark.filterwarnings("ignore:too many orders differ")
@given(LISTS)
def test_a_search_that_cannot_decide_claims_only_what_is_true(weights):
    best, orders = tried_every_order(weights)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rescoring, "NEAR_MISS_WORK", 0)
        patch.setattr(rescoring, "MOST_SCALED", rescoring.SCALE * 300)
        proofs = prove(weights), prove(weights, all_orders=True), prove(weights, time_limit=0)
    for proof in proofs:
        assert proof.score == float(exact_score(weights, proof.order))
        assert proof.order in orders if proof.optimal else proof.score < proof.bound >= best
        assert proof.orders == orders or not proof.complete


@given(LISTS, st.sampled_from(["reinsert", "memetic", "classic"]))
def test_scores_are_the_floats_nearest_to_the_exact_sums(weights, method):
    words = pickle.loads(pickle.dumps(Words(Words(weights))))
    found = anneal(words, method=method, restarts=3, steps=20, rng=0, workers=1)
    (exact,) = {exact_score(weights, order) for order in found.orders}
    assert found.score == found.history[-1][1] == words.score(found.order) == float(exact)
    assert found.total == float(sum(Fraction(*w.as_integer_ratio()) for w in weights.values()))
    lost = {
        word: w
        for word, w in weights.items()
        if word.lower().rfind("a") > word.lower().find("b") >= 0
    }
    if "B" in words.letters:
        exact = sum(Fraction(*weight.as_integer_ratio()) for weight in lost.values())
        assert words.loss_matrix()[0, 1] == float(exact)


@pytest.mark.parametrize(
    "weights",
    [
        {"xy": 1e15, "ab": 0.4, "ba": 0.1},
        {"ab": 1000000000000000.25, "ba": 1e15},
        {"ab": Decimal("1.00000000000000000000000001"), "ba": 1},
        {"ab": 2e-320, "ba": 1e-320, "b": Decimal("0e-999999999")},
        {"ab": 1, "AB": Fraction(1, 10**40), "ba": 1},
    ],
)
def test_the_last_digit_decides(weights):
    proof = prove(weights, all_orders=True)
    assert (proof.optimal, proof.complete) == (True, True)
    assert all(keeps(order, "ab") for order in proof.orders)


def test_thirds_tie_with_a_whole():
    thirds = {"ab": Fraction(1, 3), "aab": Fraction(1, 3), "abb": Fraction(1, 3), "ba": 1}
    proof = prove(thirds, all_orders=True)
    assert (proof.score, proof.orders, proof.complete) == (1, ("AB", "BA"), True)


@pytest.mark.parametrize("kind", ["shares", "random", "fractions"])
def test_a_sparse_list_is_proved_in_spite_of_countless_ties(kind):
    weights = random_weights(kind, 1, 26, 25)
    proof = prove(weights, workers=1)
    assert (proof.optimal, proof.bound) == (True, float(exact_score(weights, proof.order)))


def test_shards_that_could_not_decide_merge_to_no_claim(monkeypatch, tmp_path):
    weights, paths = random_weights("last bits", 1, 13, 25), [tmp_path / "0", tmp_path / "1"]
    monkeypatch.setattr(rescoring, "NEAR_MISS_WORK", 0)
    monkeypatch.setattr(rescoring, "MOST_SCALED", rescoring.SCALE * 100)
    for part, path in enumerate(paths):
        prove(weights, shard=(part, 2), checkpoint=path)
    with pytest.warns(UserWarning, match="some were passed over"):
        merged = runs.merge(paths)
    assert not merged.optimal
    assert merged.score == float(exact_score(weights, merged.order)) < merged.bound
    assert max(runs.status(path).bound for path in paths) == merged.bound


def test_a_target_is_met_by_the_exact_score():
    words = Words(random_weights("logarithms", 1, 9, 80))
    best, many = prove(words).score, {"restarts": 30, "rng": 0, "workers": 1}
    assert anneal(words, target=best, **many).restarts < 30
    missed = anneal(words, target=math.nextafter(best, math.inf), **many)
    assert missed == anneal(words, **many)


@pytest.mark.parametrize("weight", [Decimal("1e-999999999"), Fraction(1, 7**2000)])
def test_weights_too_fine_to_add_up_are_scored_but_not_proved(weight):
    words = Words({"ab": weight, "ba": 0.5})
    assert anneal(words).score == words.score("ba") == 0.5
    with pytest.raises(ValueError, match="too many for a proof"):
        prove(words)


def test_a_negative_weight_that_no_float_shows_is_refused():
    with pytest.raises(ValueError, match="negative"):
        Words({"ab": Fraction(-1, 10**400)})


def test_a_file_counts_as_written():
    text = "xy 1000000000000000\nab 0.10000000000000000001\nba 0.1\n"
    printed = json.loads(
        cli("alphabet", "prove", "-", "--weights", "--all", "--json", stdin=text).stdout
    )
    assert (printed["complete"], len(printed["orders"])) == (True, 6)
    assert all(keeps(order, "ab") for order in printed["orders"])


@pytest.mark.parametrize(
    ("search", "options"), [(prove, {"all_orders": True}), (anneal, {"restarts": 6, "rng": 1})]
)
def test_shards_merge_to_the_exact_result(search, options, tmp_path):
    weights = random_weights("last bits", 2, 13, 80)
    paths = [tmp_path / str(part) for part in range(2)]
    statuses = [
        search(weights, shard=(part, 2), checkpoint=paths[part], **options) for part in range(2)
    ]
    merged = runs.merge(paths)
    assert merged == search(weights, **options)
    assert (
        merged.score == max(s.score for s in statuses) == float(exact_score(weights, merged.order))
    )
    weights["a"] = math.nextafter(weights["a"], 1)
    with pytest.raises(CheckpointError, match="weighting differs"):
        search(weights, shard=(0, 2), checkpoint=paths[0], **options)


def test_status_shows_a_target_as_a_score(tmp_path):
    anneal({"ab": 1 / 3, "ba": 0.25}, target=0.3, checkpoint=tmp_path / "run")
    line = cli("status", tmp_path / "run").stdout.splitlines()[0]
    assert "target 0.3," in line
    assert "subpoints" not in line


def test_other_processes_get_the_exact_weights():
    words = Words(random_weights("last bits", 2, 10, 40))
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert prove(words, executor=pool) == prove(words)
        assert anneal(words, rng=1, executor=pool) == anneal(words, rng=1)


def test_a_restart_that_pauses_ends_with_the_same_exact_result(monkeypatch):
    words = Words(random_weights("noise", 3, 12, 200))
    options = {"method": "memetic", "restarts": 2, "steps": 200, "rng": 1, "workers": 2}
    expected = anneal(words, **options)
    monkeypatch.setattr("puzzlecore._ordering.annealing.walks.walk_method.WORK_A_CALL", 1)
    monkeypatch.setattr("puzzlecore._run.workers.Threads.turn_seconds", 0)
    assert anneal(words, **options) == expected


@pytest.mark.parametrize(
    ("search", "options"),
    [(prove, {"all_orders": True}), (anneal, {"restarts": 6, "steps": 60_000, "rng": 1})],
)
def test_a_checkpoint_begun_on_rounded_weights_ends_with_true_figures(search, options, tmp_path):
    words = Words.read(BEGUN / "thirds.txt", weights=True)
    path = shutil.copy(BEGUN / f"1-{search.__name__}-rounded.ckpt", tmp_path)
    assert 0 < runs.status(path).done < runs.status(path).units
    with pytest.warns(UserWarning, match="began on rounded weights"):
        found = search(words, checkpoint=path, **options)
    assert runs.status(path).complete
    assert found.score == words.score(found.order)
    assert search is anneal or found == prove(words, **options)


@pytest.mark.parametrize("time_limit", [0, None])
def test_status_claims_no_optimum_for_a_file_begun_on_rounded_weights(time_limit, tmp_path):
    words = Words.read(BEGUN / "thirds.txt", weights=True)
    path = shutil.copy(BEGUN / "1-prove-rounded.ckpt", tmp_path)
    with pytest.warns(UserWarning, match="began on rounded weights"):
        prove(words, checkpoint=path, all_orders=True, time_limit=time_limit)
    for status in runs.status(path), runs.survey([path])[0].total:
        assert status.bound > max(status.score, prove(words).score)


def test_merge_claims_no_optimum_for_a_file_begun_on_rounded_weights(tmp_path):
    words = Words.read(BEGUN / "thirds.txt", weights=True)
    path = shutil.copy(BEGUN / "1-prove-rounded.ckpt", tmp_path)
    with pytest.warns(UserWarning, match="began on rounded weights"):
        true = prove(words, checkpoint=path, all_orders=True)
    with pytest.warns(UserWarning, match="rounded weights of so many digits"):
        merged = runs.merge([path])
    assert (merged.optimal, merged.complete) == (False, False)
    assert true.score < merged.bound < 1.0001 * true.score


@pytest.mark.parametrize("weight", [10**14, 1 / 3])
def test_a_new_file_of_large_scores_merges_to_a_proof(weight, tmp_path):
    words = {"tea": weight, "eat": 2 * weight, "ate": 1}
    assert prove(words, checkpoint=tmp_path / "run") == runs.merge([tmp_path / "run"])
    assert runs.merge([tmp_path / "run"]).optimal
