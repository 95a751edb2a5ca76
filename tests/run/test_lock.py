import errno
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import Timeout
from helpers import start, wait_until
from toy_jobs import Naps

from puzzlecore import CheckpointError, queens, runs
from puzzlecore._run import RunOptions, run
from puzzlecore._run.checkpoint import lock


@pytest.fixture
def fcntl():
    return pytest.importorskip("fcntl")


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(lock, "PATIENCE_SECONDS", 0)
    return tmp_path / "run.ckpt"


def test_a_file_in_use_is_refused_by_the_name_of_its_lock_and_still_has_a_status(path):
    def second_run(done, total):
        with pytest.raises(CheckpointError, match=r"in use.*\.run\.ckpt\.lock"):
            queens.count(8, checkpoint=path)
        assert not runs.status(path).complete
        raise LookupError

    with pytest.raises(LookupError):
        queens.count(8, checkpoint=path, progress=second_run)
    assert list(path.parent.iterdir()) == [path]


def test_a_finished_job_leaves_its_checkpoint_alone_even_after_a_kill(path):
    for _ in range(2):
        for leftover in (".run.ckpt.lock", ".run.ckpt.saving"):
            (path.parent / leftover).touch()
        assert queens.count(8, checkpoint=path) == 92
        assert list(path.parent.iterdir()) == [path]


def test_a_finished_checkpoint_is_only_read(path, monkeypatch):
    queens.count(8, checkpoint=path)
    path.parent.chmod(0o555)
    monkeypatch.delattr(lock, "locked")  # For root, who may write anyway.
    try:
        assert queens.count(8, checkpoint=path) == 92
    finally:
        path.parent.chmod(0o755)


def test_removing_the_lock_file_never_lets_two_in(path):
    inside, crowds = [], []

    def contend(_):
        for _ in range(100):
            try:
                with lock.locked(str(path)):
                    inside.append(1)
                    time.sleep(0.0002)
                    crowds.append(len(inside))
                    inside.pop()
            except Timeout:
                pass

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(contend, range(3)))
    assert set(crowds) == {1}


def test_a_lock_won_on_a_file_that_lost_its_name_does_not_count(path, monkeypatch, fcntl):
    flock = fcntl.flock

    def renamed_first(descriptor, operation):
        monkeypatch.setattr(fcntl, "flock", flock)
        path.rename(path.with_name(".nfs01"))  # How NFS removes a file that is open.
        flock(descriptor, operation)

    monkeypatch.setattr(fcntl, "flock", renamed_first)
    with lock.locked(str(path)), pytest.raises(Timeout), lock.locked(str(path)):
        pass


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP, 524])
def test_a_file_system_without_locks_gets_a_warning_and_no_marker(path, monkeypatch, fcntl, code):
    def no_locks(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(fcntl, "flock", no_locks)
    (path.parent / ".run.ckpt.lock").write_text("1\nanother-host\n")
    with pytest.warns(UserWarning, match="without locks"):
        assert queens.count(8, checkpoint=path) == 92
    assert list(path.parent.iterdir()) == [path]


def test_another_process_is_kept_out_until_the_holder_is_killed(path):
    def resume():
        with pytest.raises(ZeroDivisionError):
            queens.count(23, method="join", checkpoint=path, progress=lambda *_: 1 / 0)

    command = ["queens", "count", 23, "--method", "join", "--workers", 1, "--checkpoint", path]
    with start(*command) as holder:
        try:
            wait_until(path.exists)
            with pytest.raises(CheckpointError, match="in use"):
                resume()
        finally:
            holder.kill()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lock, "PATIENCE_SECONDS", 60)  # Windows frees a dead process's locks late.
        resume()
    assert len(runs.status(path).runs) == 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_that_outlives_a_killed_run_does_not_hold_its_lock(path):
    reader, writer = os.pipe()
    ready = path.with_name("ready")

    def fork_and_die(done, total):
        if os.fork() == 0:
            os.close(writer)
            ready.touch()
            os.read(reader, 1)
            os._exit(0)
        os.kill(os.getpid(), signal.SIGKILL)

    if (child := os.fork()) == 0:
        try:
            run(Naps(1), RunOptions(checkpoint=str(path), progress=fork_and_die))
        finally:
            os._exit(1)
    try:
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
        wait_until(ready.exists)
        assert run(Naps(1), RunOptions(checkpoint=str(path))).complete
    finally:
        os.close(reader)
        os.close(writer)
