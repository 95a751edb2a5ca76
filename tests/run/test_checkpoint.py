import errno
import json
import os
import shutil
import stat
from pathlib import Path

import pytest
from checkpoint_edits import edit, stop_at, stop_within_a_unit
from helpers import COUNTS
from interrupting import interrupt
from toy_jobs import Naps

from puzzlecore import CheckpointError, alphabet, queens, runs
from puzzlecore._run import RunOptions, checkpoint, run

FIXTURES = Path(__file__).parent / "checkpoints"
WORDS = (FIXTURES / "words.txt").read_text().split()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.ckpt"


def assert_refused_untouched(path, cause, call=lambda **run: queens.count(8, **run)):
    before = path.read_bytes()
    with pytest.raises(CheckpointError, match=cause):
        call(checkpoint=path)
    assert path.read_bytes() == before


def test_a_count_resumes_with_other_workers(path):
    stop_at(0.3, lambda **run: queens.count(16, **run), path)
    seen = []
    assert queens.count(16, checkpoint=path, progress=lambda n, _: seen.append(n)) == COUNTS[16]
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
        return alphabet.anneal(WORDS, method=method, restarts=1, steps=100_000, **run)

    stop_within_a_unit(call, path)
    ((_, state),) = checkpoint.read(str(path)).paused
    assert 0 < state["step"] < 100_000
    resumed = call(checkpoint=path)
    assert resumed == call(rng=resumed.seed)


def test_a_checkpoint_is_plain_text_that_names_its_job(path):
    alphabet.anneal(WORDS, restarts=2, steps=5, rng=3, checkpoint=path)
    version, body, checksum = path.read_text().splitlines()
    fields = json.loads(body)
    assert version == "puzzlecore checkpoint 2"
    assert (fields["kind"], fields["scheme"]) == ("anneal", "reinsert-1")
    assert (fields["parameters"]["seed"], len(fields["parameters"]["words_sha256"])) == (3, 64)
    assert checksum.startswith("sha256 ")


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


@pytest.mark.parametrize(
    ("start", "line_end", "end"),
    [(b"\xef\xbb\xbf", b"\r\n", b"\r\n\r\n"), (b"", b" \n", b""), (b"", b"\r", b"\r")],
)
def test_a_file_that_came_by_way_of_windows_or_an_editor_opens(path, start, line_end, end):
    queens.count(8, checkpoint=path)
    path.write_bytes(start + line_end.join(path.read_bytes().splitlines()) + end)
    assert runs.merge([path]) == queens.count(8, checkpoint=path) == 92


def test_any_damage_is_found(path):
    queens.count(8, checkpoint=path)
    good = path.read_bytes()
    for at in range(0, len(good) - 1, 3):
        for damaged in (good[:at], good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :]):
            path.write_bytes(damaged)
            assert_refused_untouched(path, "damaged|other than a checkpoint")


COUNT_8 = {"n": 8, "fixed": [], "blocked": [], "unique": False, "method": "backtrack"}
BAD_PARAMETERS = [("n", 10**9), ("fixed", [[8, 0]]), ("unique", 0), ("method", "x"), ("other", 1)]
A_RUN = dict.fromkeys(["id", "began", "ended", "version", "simd", "cpu", "device"], "")
A_RUN |= {"remote": [], "counted": []}
BAD_RUNS = [("cpu", "\x1b[2J"), ("id", 1), ("counted", [[0, 99]]), ("counted", [[2, 3], [0, 1]])]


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
        {"seconds": float("nan")},
        {"pieces": [], "complete": True},
        {"parameters": []},
        {"seconds": 1e300},
        {"units": None},
        {"units": -1},
        {"pieces": [[0, 1, 10**100]], "complete": False},
        {"pieces": [[0, 2, 5]], "complete": False},
        {"pieces": [[1, 1, 5]], "complete": False},
        {"paused": [[0, {}]]},
        {"parts": 0},
        {"parts": 10**9},
        {"interleaved": 1},
        {"runs": [{}]},
        {"runs": {}},
        *({"parameters": {**COUNT_8, name: value}} for name, value in BAD_PARAMETERS),
        *({"runs": [{**A_RUN, name: value}]} for name, value in BAD_RUNS),
    ],
)
def test_senseless_fields_under_a_good_checksum_are_refused(path, change):
    queens.count(8, checkpoint=path)
    runs.status(edit(path, lambda _: {"parameters": COUNT_8, "runs": [A_RUN]}))
    edit(path, lambda _: change)
    assert_refused_untouched(path, "damaged|another job")
    assert_refused_untouched(path, "damaged", lambda checkpoint: runs.status(checkpoint))


def test_a_file_from_a_newer_release_is_refused(path):
    path.write_bytes(b"puzzlecore checkpoint 3\nwho knows")
    assert_refused_untouched(path, "newer release")


def test_some_other_file_is_refused_and_nothing_is_left_beside_it(path):
    path.write_text("my thesis")
    assert_refused_untouched(path, "other than a checkpoint")
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("name", ["no/such/folder", "", "x" * 300, "nul\0", "new/", "new/."])
def test_a_path_that_cannot_be_written_fails_before_any_work(tmp_path, name):
    with pytest.raises(CheckpointError):
        queens.count(30, checkpoint=os.path.join(tmp_path, name))
    assert not list(tmp_path.iterdir())


def test_a_full_disk_keeps_the_last_good_checkpoint_and_the_result(path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill_the_disk(done, total):
        monkeypatch.setattr("puzzlecore._run.files._flush_to_disk", full)

    with pytest.warns(UserWarning, match="No space left.*last good checkpoint is kept"):
        assert queens.count(14, checkpoint=path, progress=fill_the_disk) == COUNTS[14]
    monkeypatch.undo()
    assert not checkpoint.read(str(path)).complete
    assert queens.count(14, checkpoint=path) == COUNTS[14]


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot delete an open lock file")
def test_a_deleted_folder_is_not_said_to_hold_a_checkpoint(tmp_path):
    folder = tmp_path / "folder"
    folder.mkdir()

    def delete(done, total):
        shutil.rmtree(folder, ignore_errors=True)

    with pytest.warns(UserWarning, match="the file is gone"):
        run(Naps(2), RunOptions(checkpoint=str(folder / "run"), progress=delete))


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_save_keeps_the_mode(path, mode):
    run(Naps(2), RunOptions(checkpoint=str(path), time_limit=0))
    path.chmod(mode)
    assert run(Naps(2), RunOptions(checkpoint=str(path))).complete
    assert stat.S_IMODE(path.stat().st_mode) == mode


def test_set_up_waits_for_a_usable_checkpoint_and_is_spared_by_a_finished_one(path):
    calls = []
    for _ in range(2):
        run(Naps(1), RunOptions(checkpoint=str(path)), lambda: calls.append(path.exists()))
    with pytest.raises(CheckpointError):
        run(Naps(2), RunOptions(checkpoint=str(path)), lambda: calls.append("too soon"))
    assert calls == [True]


def test_prove_does_not_anneal_for_a_checkpoint_that_it_cannot_use(path):
    queens.count(8, checkpoint=path)
    found = []
    with pytest.raises(CheckpointError, match="another job"):
        alphabet.prove(WORDS, checkpoint=path, on_best=lambda *best: found.append(best))
    assert not found


@pytest.mark.parametrize("target", [None, 44])
@pytest.mark.parametrize("method", ["reinsert", "classic"])
def test_more_restarts_extend_a_finished_run(path, method, target):
    def call(restarts, **run):
        options = {"method": method, "steps": 150, "target": target, "rng": 1}
        return alphabet.anneal(WORDS, restarts=restarts, **options, **run)

    first, seen = call(3, checkpoint=path), []
    assert call(9, checkpoint=path, progress=lambda done, _: seen.append(done)) == call(9)
    assert seen[0] >= first.restarts
    assert runs.status(path).units == 9
    assert_refused_untouched(path, "9 restarts.*not cut to fewer", lambda **run: call(8, **run))


def test_more_restarts_do_not_hide_another_difference(path):
    alphabet.anneal(WORDS, restarts=2, steps=5, checkpoint=path)
    assert_refused_untouched(
        path, "its steps is 5", lambda **run: alphabet.anneal(WORDS, restarts=3, steps=6, **run)
    )


def test_ctrl_c_saves_and_frees_the_file(path):
    polls = []
    options = RunOptions(checkpoint=str(path), progress=lambda done, _: polls.append(done))
    caught = interrupt(lambda: run(Naps(10**6), options), when=lambda: any(polls))
    assert caught.saved
    assert checkpoint.read(str(path)).state(Naps).tally == caught.result > 0
    assert list(path.parent.iterdir()) == [path]
