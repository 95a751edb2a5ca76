import errno
import json
import os
import shutil
from pathlib import Path

import pytest
from helpers import COUNTS, UNIQUE_COUNTS

from puzzlecore import CheckpointError, alphabet, queens
from puzzlecore._run import Options, checkpoint, record
from puzzlecore._run.ledger import Ledger, Piece
from puzzlecore._run.options import Shard
from puzzlecore.queens._counting.count import plan_count

FIXTURES = Path(__file__).parent / "checkpoints"
WORDS = (FIXTURES / "words.txt").read_text().split()


def interrupted(call, path, **options):
    """Run until some work is saved, and stop as Ctrl-C does."""

    def stop_once_begun(done, total):
        saved = checkpoint.read(str(path))
        if saved.pieces or saved.paused:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(checkpoint, "SAVE_SECONDS", 0)
        patch.setattr(checkpoint, "WORK_PER_SAVE", 0)
        patch.setattr("puzzlecore._run.loop.POLL_SECONDS", 0.002)
        patch.setattr("puzzlecore._run.workers.Threads.turn_seconds", 0.002)
        call(checkpoint=path, progress=stop_once_begun, **options)
    assert not checkpoint.read(str(path)).complete


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.ckpt"


def assert_refused_untouched(path, cause, call=lambda **run: queens.count(8, **run)):
    before = path.read_bytes()
    with pytest.raises(CheckpointError, match=cause):
        call(checkpoint=path)
    assert path.read_bytes() == before


def test_a_count_resumes_with_other_workers(path):
    interrupted(lambda **run: queens.count(17, **run), path, workers=1)
    seen = []
    assert queens.count(17, checkpoint=path, progress=lambda n, _: seen.append(n)) == COUNTS[17]
    assert seen[0] > 0


def test_a_finished_checkpoint_gives_its_result_and_stays_as_it_is(path):
    queens.count(10, checkpoint=path)
    before = path.read_bytes()
    assert queens.count(10, checkpoint=path) == 724
    assert path.read_bytes() == before


def test_auto_goes_on_with_the_method_in_the_file(path):
    queens.count(8, method="join", checkpoint=path)
    assert queens.count(8, checkpoint=path) == 92


@pytest.mark.parametrize("method", ["reinsert", "classic"])
def test_one_restart_resumes_from_its_middle_with_the_seed_that_it_drew(path, method):
    def call(**run):
        return alphabet.anneal(WORDS, method=method, restarts=1, steps=300_000, **run)

    interrupted(call, path)
    ((_, state),) = checkpoint.read(str(path)).paused
    assert 0 < state["step"] < 300_000
    resumed = call(checkpoint=path)
    assert resumed == call(rng=resumed.seed)


def anneal_fixture(**run):
    return alphabet.anneal(WORDS, restarts=6, steps=60_000, rng=1, **run)


def classic_fixture(**run):
    return alphabet.anneal(WORDS, method="classic", restarts=6, steps=60_000, rng=1, **run)


RELEASED = {
    "1-count-even": (lambda **run: queens.count(16, **run), COUNTS[16]),
    "1-count-odd-unique": (lambda **run: queens.count(15, unique=True, **run), UNIQUE_COUNTS[15]),
    "1-count-backtrack": (lambda **run: queens.count(15, method="backtrack", **run), COUNTS[15]),
    "1-count-constrained": (
        lambda **run: queens.count(16, fixed=[(0, 5)], blocked=[(9, 9)], method="join", **run),
        None,
    ),
    "1-anneal": (anneal_fixture, None),
    "1-anneal-classic": (classic_fixture, None),
    "1-prove": (lambda **run: alphabet.prove(WORDS, all_orders=True, **run), None),
}


@pytest.mark.parametrize("name", RELEASED)
def test_half_done_checkpoints_of_every_release_resume(simd, path, name):
    call, expected = RELEASED[name]
    shutil.copy(FIXTURES / f"{name}.ckpt", path)
    saved = checkpoint.read(str(path))
    assert not saved.complete
    assert saved.pieces or saved.paused
    assert call(checkpoint=path) == (expected or call())


def test_a_checkpoint_is_plain_text_that_names_its_job(path):
    alphabet.anneal(WORDS, restarts=2, steps=5, rng=3, checkpoint=path)
    version, body, checksum = path.read_text().splitlines()
    fields = json.loads(body)
    assert version == "puzzlecore checkpoint 1"
    assert (fields["kind"], fields["scheme"]) == ("anneal", "reinsert-1")
    assert (fields["parameters"]["seed"], len(fields["parameters"]["words_sha256"])) == (3, 64)
    assert checksum.startswith("sha256 ")


def test_the_millions_of_units_of_28_queens_take_little_room(path):
    job = plan_count(28, (), (), False, "auto", Options())
    ledger = Ledger(
        job, Shard(), [Piece(0, job.units // 2, 10**17), Piece(job.units - 9, job.units, 5)]
    )
    with checkpoint.Checkpoint(str(path), job, Shard()) as file:
        file.save(ledger, 1.0)
    assert path.stat().st_size < 500


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda **run: queens.count(9, **run), "its n is 8, not 9"),
        (lambda **run: queens.count(8, unique=True, **run), "unique"),
        (lambda **run: queens.count(8, fixed=[(0, 0)], **run), "fixed"),
        (lambda **run: alphabet.anneal(["ab"], **run), "its kind is 'count', not 'anneal'"),
    ],
)
def test_a_file_from_another_job_is_refused(path, call, cause):
    queens.count(8, checkpoint=path)
    assert_refused_untouched(path, f"another job.*{cause}", call)


def test_a_file_from_another_word_list_is_refused(path):
    alphabet.anneal({"ab": 1}, checkpoint=path)
    assert_refused_untouched(path, "word list", lambda **run: alphabet.anneal({"ab": 2}, **run))


def test_any_damage_is_found(path):
    queens.count(8, checkpoint=path)
    good = path.read_bytes()
    for at in range(len(good)):
        for damaged in (good[:at], good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :]):
            path.write_bytes(damaged)
            assert_refused_untouched(path, "damaged|other than a checkpoint")


@pytest.mark.parametrize(
    "change",
    [
        {"pieces": [[0, 10**9, 5]]},
        {"pieces": [[0, 1, "many"]]},
        {"pieces": [[0, 1, None]], "complete": True},
        {"pieces": [[0, 1, 1.5]]},
        {"paused": [[-1, {}]]},
        {"shard": [3, 2]},
        {"seconds": None},
        {"parameters": []},
    ],
)
def test_senseless_fields_under_a_good_checksum_are_refused(path, change):
    queens.count(8, checkpoint=path)
    fields = json.loads(path.read_text().splitlines()[1])
    path.write_bytes(record.sealed(json.dumps(fields | change).encode()))
    assert_refused_untouched(path, "damaged")


@pytest.mark.parametrize("name", ["1-anneal", "1-prove"])
def test_a_senseless_paused_unit_is_refused(path, name):
    fields = json.loads((FIXTURES / f"{name}.ckpt").read_text().splitlines()[1])
    fields["paused"][0][1] |= {"order": "00", "path": "ff"}
    path.write_bytes(record.sealed(json.dumps(fields).encode()))
    assert_refused_untouched(path, "damaged", RELEASED[name][0])


def test_a_file_from_a_newer_release_is_refused(path):
    path.write_bytes(b"puzzlecore checkpoint 2\nwho knows")
    assert_refused_untouched(path, "newer release")


def test_some_other_file_is_refused_and_nothing_is_left_beside_it(path):
    path.write_text("my thesis")
    assert_refused_untouched(path, "other than a checkpoint")
    assert list(path.parent.iterdir()) == [path]


def test_a_file_in_use_is_refused(path):
    def second_run(done, total):
        assert_refused_untouched(path, "in use")
        raise LookupError

    with pytest.raises(LookupError):
        queens.count(8, checkpoint=path, progress=second_run)


@pytest.mark.parametrize("name", ["no/such/folder", "", "x" * 300, "nul\0"])
def test_a_path_that_cannot_be_written_fails_before_any_work(tmp_path, name):
    with pytest.raises(CheckpointError):
        queens.count(30, checkpoint=tmp_path / name)


def test_a_full_disk_keeps_the_last_good_checkpoint_and_the_result(path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill_the_disk(done, total):
        monkeypatch.setattr(os, "fsync", full)

    with pytest.warns(UserWarning, match="No space left.*last good checkpoint is kept"):
        assert queens.count(14, checkpoint=path, progress=fill_the_disk) == COUNTS[14]
    monkeypatch.undo()
    assert not checkpoint.read(str(path)).complete
    assert queens.count(14, checkpoint=path) == COUNTS[14]
