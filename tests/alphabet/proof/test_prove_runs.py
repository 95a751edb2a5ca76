"""The proof as a long job: units, pauses, bounds, shards and executors."""

import json
import pickle
import random
from concurrent.futures import ProcessPoolExecutor
from functools import reduce
from multiprocessing import get_context
from string import ascii_lowercase

import pytest

from puzzlecore import CheckpointError
from puzzlecore._run import Interrupted, Options, run
from puzzlecore._run.job import Turn
from puzzlecore._run.ledger import Ledger
from puzzlecore._run.options import Shard
from puzzlecore.alphabet import _prove
from puzzlecore.alphabet._proof import job as _proof_job
from puzzlecore.alphabet._proof.job import ProveJob
from puzzlecore.alphabet._prove import proof_of, proof_so_far, prove
from puzzlecore.alphabet._words import Words


def tangle(seed, size, count):
    rng = random.Random(seed)
    letters = ascii_lowercase[:size]
    return Words(["".join(rng.sample(letters, rng.randint(2, 4))) for _ in range(count)])


def shuffled(letters, rng):
    return "".join(rng.sample(letters, len(letters)))


def standings(words, all_orders, rng):
    """Run a job in the smallest turns, out of order, with a new order to beat now and then."""
    job = ProveJob(words._chains, all_orders)
    ledger = Ledger(job, Shard())
    in_flight = []
    while not ledger.complete:
        if rng.random() < 0.01:
            job = ProveJob(words._chains, all_orders, shuffled(words.letters, rng))
        while len(in_flight) < 3 and (batch := ledger.hand_out(rng.randint(1, 3))):
            turn = Turn(bytearray(1), 0, ledger.so_far, ledger.paused.get(batch.start))
            in_flight.append((batch, turn))
        batch, turn = in_flight.pop(rng.randrange(len(in_flight)))
        outcome = job.work(batch, turn)
        assert json.loads(json.dumps(outcome)) == list(outcome)
        ledger.record(batch, outcome)
        yield job, ledger.standing(0.0)


@pytest.mark.parametrize("all_orders", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_a_run_that_pauses_at_every_node_has_true_bounds_and_the_same_end(
    monkeypatch, seed, all_orders
):
    rng = random.Random(seed)
    words = tangle(seed, 7, rng.choice([6, 10, 20, 200]))
    monkeypatch.setattr(_prove.warnings, "warn", lambda *_, **__: None)
    for module in (_proof_job, _prove):
        monkeypatch.setattr(module, "MAX_ORDERS", 20)
    expected = prove(words, all_orders=all_orders)
    for name, value in {"QUICK_LETTERS": 1, "UNIT_DEPTH": 3, "RUNG_DEPTH": 2, "EFFORT": 0}.items():
        monkeypatch.setattr(_proof_job, name, value)
    for job, standing in standings(words, all_orders, rng):
        proof = proof_so_far(job, standing)
        assert words.score(proof.order) == proof.score <= expected.score <= proof.bound
    assert proof == expected


def test_the_bound_falls_step_by_step_as_the_run_goes_on():
    words = tangle(1, 13, 1000)
    best = prove(words)
    job = ProveJob(words._chains, False, best.order)
    ledger, bounds = Ledger(job, Shard()), []
    while batch := ledger.hand_out(24):
        ledger.record(batch, job.work(batch, Turn(bytearray(1), 60, ledger.so_far)))
        bounds.append(proof_so_far(job, ledger.standing(0.0)).bound)
    assert bounds == sorted(bounds, reverse=True)
    assert len(set(bounds)) > 20
    assert bounds[-1] == best.score


@pytest.mark.parametrize("time_limit", [0, 0.3])
def test_a_time_limit_gives_an_order_and_a_bound(time_limit):
    words = tangle(2, 26, 3000)
    proof = prove(words, all_orders=True, time_limit=time_limit)
    assert words.score(proof.order) == proof.score < proof.bound < len(words)
    assert not proof.optimal
    assert not proof.complete
    assert proof.order in proof.orders


def test_shards_with_different_orders_to_beat_add_up_to_the_whole():
    words = tangle(3, 13, 40)
    tallies = []
    for part in range(3):
        job = ProveJob(words._chains, True, shuffled(words.letters, random.Random(part)))
        tallies.append(run(job, Options(workers=2, shard=Shard(part, 3))).tally)
    merged = proof_of(job.parameters(), reduce(ProveJob.combine, tallies))
    assert merged == prove(words, all_orders=True, workers=1)


def test_a_process_pool_gives_the_same_proof():
    words = tangle(4, 14, 60)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert prove(words, all_orders=True, executor=pool) == prove(words, all_orders=True)


def test_a_pickled_job_keeps_its_order_to_beat():
    words = tangle(4, 14, 60)
    best = prove(words)
    job = pickle.loads(pickle.dumps(ProveJob(words._chains, False, best.order)))
    assert proof_so_far(job, run(job, Options(time_limit=0))).order == best.order


def test_an_interrupted_run_resumes_from_its_checkpoint(tmp_path):
    words, path = tangle(5, 15, 1000), tmp_path / "proof.ckpt"
    totals = []

    def interrupt(done, total):
        totals.append(total)
        if done:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted):
        prove(words, all_orders=True, checkpoint=path, progress=interrupt)
    assert set(totals) == {5712}
    assert prove(words, all_orders=True, checkpoint=path) == prove(words, all_orders=True)
    with pytest.raises(CheckpointError, match="all_orders"):
        prove(words, checkpoint=path)
    with pytest.raises(CheckpointError, match="word list differs"):
        prove(tangle(6, 15, 10), all_orders=True, checkpoint=path)


def test_ctrl_c_while_annealing_is_not_taken_for_a_proof(monkeypatch):
    def interrupted(job, options):
        raise Interrupted(run(job, options), saved=False)

    words = tangle(5, 12, 100)
    best = prove(words)
    job = ProveJob(words._chains, False)
    monkeypatch.setattr(_prove, "run", interrupted)
    with pytest.raises(KeyboardInterrupt) as caught:
        _prove.anneal_first(job, words, Options(), 0.0)
    assert not isinstance(caught.value, Interrupted)
    assert proof_so_far(job, Ledger(job, Shard()).standing(0.0)).score == best.score


def test_the_scheme_of_units_is_fixed():
    assert len(_proof_job._PERCENTS) == _proof_job.RUNGS + 1
    job = ProveJob(Words.english()._chains, False)
    assert (job.scheme, job.units) == ("insertion-1", 5712)
    assert job.parameters()["letters"] == "ESAIORLNUTDCYMGPHBKFWVZJXQ"
    sizes = [1, 8, 9, 10, 12, 13, 15]
    jobs = [ProveJob(Words([ascii_lowercase[:size]])._chains, False) for size in sizes]
    assert [job.units for job in jobs] == [1, 1, 1, 2, 24, 792, 5712]
    assert _proof_job._nth_path(17, 4, 5) == bytes([0, 1, 1, 1, 0])
