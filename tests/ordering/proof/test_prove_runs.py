"""The proof as a long job: units, pauses, bounds, shards and executors."""

import json
import pickle
import random
from concurrent.futures import ProcessPoolExecutor
from functools import reduce
from multiprocessing import get_context
from string import ascii_lowercase
from types import SimpleNamespace

import pytest

from puzzlecore import CheckpointError, Interrupted, runs
from puzzlecore._ordering.proof.insertion import proof_job as jobs
from puzzlecore._ordering.proof.insertion import proof_tally as tallies
from puzzlecore._ordering.proof.insertion import proof_units as units
from puzzlecore._ordering.proof.insertion.paths import first_path
from puzzlecore._ordering.proof.insertion.proof_job import ProveJob
from puzzlecore._run import RunOptions, run_to_result
from puzzlecore._run.job import Turn
from puzzlecore._run.ledger import Ledger
from puzzlecore._run.options import Shard
from puzzlecore._run.parts import PartLayout
from puzzlecore.alphabet import _prove
from puzzlecore.alphabet._problem import problem_of
from puzzlecore.alphabet._prove import AlphabetProveJob, prove
from puzzlecore.alphabet._words import Words


def job_for(words, all_orders, start="", keep=()):
    return AlphabetProveJob(
        problem_of(words, keep), all_orders, words._codes_of(start) if start else ()
    )


def tangle(seed, size, count):
    rng = random.Random(seed)
    letters = ascii_lowercase[:size]
    return Words(["".join(rng.sample(letters, rng.randint(2, 4))) for _ in range(count)])


def shuffled(letters, rng):
    return "".join(rng.sample(letters, len(letters)))


def states(words, all_orders, keep, rng):
    """Run a job in the smallest turns, out of order, with a new order to beat now and then."""
    job = job_for(words, all_orders, keep=keep)
    ledger = Ledger(job, PartLayout(Shard(), job.units))
    in_flight = []
    while not ledger.complete:
        if rng.random() < 0.01:
            job = job_for(words, all_orders, shuffled(words.letters, rng), keep)
        while len(in_flight) < 3 and (batch := ledger.hand_out(rng.randint(1, 3))):
            turn = Turn(bytearray(1), 0, ledger.so_far, ledger.paused.get(batch.start))
            in_flight.append((batch, turn))
        batch, turn = in_flight.pop(rng.randrange(len(in_flight)))
        outcome = job.work(batch, turn)
        assert json.loads(json.dumps(outcome)) == list(outcome)
        ledger.record(batch, [outcome])
        yield job, ledger.state(0.0)


@pytest.mark.parametrize("all_orders", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_a_run_that_pauses_at_every_node_has_true_bounds_and_the_same_end(
    monkeypatch, seed, all_orders
):
    rng = random.Random(seed)
    words = tangle(seed, 7, rng.choice([6, 10, 20, 200]))
    monkeypatch.setattr(_prove.warnings, "warn", lambda *_, **__: None)
    for module in (tallies, _prove):
        monkeypatch.setattr(module, "MAX_ORDERS", 20)
    keep = [shuffled(words.letters, rng)[:3]] * (seed % 2)
    expected = prove(words, all_orders=all_orders, keep=keep)
    for name, value in {"QUICK_ITEMS": 1, "UNIT_DEPTH": 3, "RUNG_DEPTH": 2}.items():
        monkeypatch.setattr(jobs, name, value)
    monkeypatch.setattr(jobs, "LEAP_EFFORT", rng.choice([0, 200]))
    monkeypatch.setattr(units, "EFFORT", 0)
    for job, state in states(words, all_orders, keep, rng):
        proof = job.result(state)
        assert words.score(proof.order) == proof.score <= expected.score <= proof.bound
        summary = job.summary(job.parameters(), state)
        assert words.score(summary.order) == summary.score <= expected.score <= summary.bound
    assert proof == expected


def test_the_bound_falls_step_by_step_as_the_run_goes_on(monkeypatch):
    monkeypatch.setattr(jobs, "LEAP_EFFORT", 0)
    words = tangle(1, 13, 1000)
    best = prove(words)
    job = job_for(words, False, best.order)
    ledger, bounds = Ledger(job, PartLayout(Shard(), job.units)), []
    while batch := ledger.hand_out(24):
        ledger.record(batch, [job.work(batch, Turn(bytearray(1), 60, ledger.so_far))])
        bounds.append(job.result(ledger.state(0.0)).bound)
    assert bounds == sorted(bounds, reverse=True)
    assert len(set(bounds)) > 15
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
        job = job_for(words, True, shuffled(words.letters, random.Random(part)))
        turn = Turn(bytearray(1), 60, job.empty())
        tallies.append(job.work(range(part, job.units, 3), turn).tally)
    merged = job.result_of(job.parameters(), reduce(ProveJob.combine, tallies))
    assert merged == prove(words, all_orders=True, workers=1)


def test_a_process_pool_gives_the_same_proof():
    words = tangle(4, 14, 60)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert prove(words, all_orders=True, executor=pool) == prove(words, all_orders=True)


def test_a_pickled_job_keeps_its_order_to_beat():
    words = tangle(4, 14, 60)
    best = prove(words)
    job = pickle.loads(pickle.dumps(job_for(words, False, best.order)))
    assert run_to_result(job, RunOptions(time_limit=0)).order == best.order


def test_an_interrupted_run_resumes_from_its_checkpoint(tmp_path):
    words, path = tangle(5, 15, 300), tmp_path / "proof.ckpt"
    totals = []

    def interrupt(done, total):
        totals.append(total)
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        prove(words, all_orders=True, checkpoint=path, progress=interrupt)
    assert set(totals) == {5712}
    assert prove(words, all_orders=True, checkpoint=path) == prove(words, all_orders=True)
    with pytest.raises(CheckpointError, match="all_orders"):
        prove(words, checkpoint=path)
    with pytest.raises(CheckpointError, match="word list differs"):
        prove(tangle(6, 15, 10), all_orders=True, checkpoint=path)


def test_ctrl_c_while_annealing_keeps_its_order_and_is_not_taken_for_a_proof(monkeypatch):
    def interrupted(job, options, set_up=None):
        result = run_to_result(job, options, set_up)
        if job.kind == "anneal":
            raise Interrupted(False, result)
        return result

    words = tangle(5, 12, 100)
    monkeypatch.setattr(_prove, "run_to_result", interrupted)
    with pytest.raises(Interrupted) as caught:
        prove(words)
    proof = caught.value.result
    assert words.score(words.letters) < proof.score < proof.bound


def test_an_unusable_checkpoint_is_refused_before_any_annealing(monkeypatch, tmp_path):
    words, path = tangle(5, 12, 100), tmp_path / "proof.ckpt"
    expected = prove(words, checkpoint=path, keep=["ab"])
    monkeypatch.setattr(_prove, "_anneal_for_start", lambda *_: pytest.fail("it annealed"))
    with pytest.raises(CheckpointError, match="keep"):
        prove(words, checkpoint=path, keep=["ba"])
    with pytest.raises(CheckpointError, match="missing"):
        prove(words, checkpoint=tmp_path / "missing" / "proof.ckpt")
    assert prove(words, checkpoint=path, keep=["ab"]) == expected


def test_no_time_at_all_gives_the_order_of_the_letters():
    proof = prove(Words.english(), time_limit=0)
    assert (proof.order, proof.score) == (ascii_lowercase.upper(), 791)
    assert prove(Words.english(), time_limit=0.01).score >= 791


def test_the_time_limit_counts_the_planning(monkeypatch):
    monkeypatch.setattr(_prove, "time", SimpleNamespace(monotonic=lambda: 1))
    monkeypatch.setattr("puzzlecore._run.options.time", SimpleNamespace(monotonic=lambda: 4))
    monkeypatch.setattr(_prove, "run_to_result", lambda job, options, set_up: options.time_limit)
    assert prove(tangle(5, 12, 100), time_limit=10) == 7


@pytest.mark.parametrize("size", [5, 13])
def test_on_best_hears_of_each_rise_and_its_error_reaches_the_caller(size):
    words, heard = tangle(7, size, 60), []
    proof = prove(words, on_best=lambda order, score: heard.append((score, words.score(order))))
    assert heard == sorted(set(heard))
    assert heard[-1] == (proof.score, proof.score)
    with pytest.raises(ZeroDivisionError):
        prove(words, on_best=lambda order, score: score / 0)


def test_shards_give_their_status_and_merge_with_fractional_weights_and_rules(tmp_path):
    weights = {word: len(word) / 8 for word in tangle(8, 13, 60)}
    files, job = [tmp_path / f"{part}.ckpt" for part in range(3)], {"keep": ["cab"]}
    statuses = [
        prove(weights, shard=shard, checkpoint=file, **job)
        for shard, file in zip([(0, 2), (1, 2), (1, 2)], files, strict=True)
    ]
    whole = prove(weights, **job)
    assert runs.merge(files) == whole
    assert max(status.score for status in statuses) == whole.score == whole.bound
    assert whole.score == Words(weights).score(whole.order)
    assert all(status.complete and status.bound == status.score for status in statuses)


def test_the_checkpoint_of_an_unfinished_run_shows_its_score_and_bound(tmp_path):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    words, path = tangle(2, 26, 3000), tmp_path / "proof.ckpt"
    with pytest.raises(KeyboardInterrupt):
        prove(words, checkpoint=path, progress=interrupt)
    status, proof = runs.status(path), prove(words, checkpoint=path, time_limit=0)
    assert (status.score, status.bound) == (proof.score, proof.bound)
    assert words.score(words.letters) < status.score < status.bound < len(words)


def test_a_shard_takes_no_bound_from_its_part_of_a_rung():
    job = job_for(tangle(1, 13, 1000), False)
    ledger = Ledger(job, PartLayout(Shard(0, 2), job.units))
    outcome = job.work(range(0, 96, 2), Turn(bytearray(1), 60, job.empty()))
    ledger.record(ledger.hand_out(48), [outcome])
    ceilings = outcome.tally["ceilings"]
    assert job.summary(job.parameters(), ledger.state(0.0)).bound == ceilings["root"]
    assert ceilings["3"] < ceilings["root"]


def test_two_runs_disagree_only_if_one_missed_an_order_that_it_had_to_find():
    def tally(found, known):
        paths = ["0001"] * (found >= 0)
        return {
            "score": found,
            "paths": paths,
            "ceilings": {},
            "known": {"score": known, "paths": ["0000"]},
        }

    assert ProveJob.agree(tally(9, 5), tally(9, 8)) is True
    assert ProveJob.agree(tally(9, 5), tally(-1, 10)) is None
    assert ProveJob.agree(tally(9, 5), tally(8, 5)) is False
    assert ProveJob.agree(tally(-1, 8), tally(9, 5)) is False
    assert ProveJob.agree(tally(9, 5), ProveJob.empty()) is None


def test_the_scheme_of_units_is_fixed():
    assert len(jobs.PERCENTS) == jobs.RUNGS + 1
    job = job_for(Words.english(), False)
    assert (job.scheme, job.units) == ("insertion-1", 5712)
    assert job.parameters()["letters"] == "ESAIORLNUTDCYMGPHBKFWVZJXQ"
    sizes = [1, 8, 9, 10, 12, 13, 15]
    counts = [job_for(Words([ascii_lowercase[:size]]), False).units for size in sizes]
    assert counts == [1, 1, 1, 2, 24, 792, 5712]
    assert first_path(17, 4, 5) == bytes([0, 1, 1, 1, 0])
