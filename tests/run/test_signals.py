import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from interrupting import interrupt
from toy_jobs import Naps

from puzzlecore import Interrupted
from puzzlecore._run import RunOptions, checkpoint, run

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture(autouse=True)
def plain_handlers():
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


def send_once_begun(number):
    return lambda done, total: done and os.kill(os.getpid(), number)


def test_more_ctrl_c_does_not_cut_the_last_save_short(tmp_path, monkeypatch):
    path, write = tmp_path / "run", checkpoint.write_whole

    def slow_and_pestered(*arguments):
        for _ in range(5 * path.exists()):
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(0.02)
        assert (tmp_path / ".run.lock").exists()
        write(*arguments)

    monkeypatch.setattr(checkpoint, "write_whole", slow_and_pestered)
    options = RunOptions(checkpoint=str(path), progress=send_once_begun(signal.SIGINT))
    with pytest.raises(Interrupted) as caught:
        run(Naps(10**6), options)
    assert caught.value.saved
    assert checkpoint.read(str(path)).state(Naps).tally == caught.value.result > 0
    assert list(tmp_path.iterdir()) == [path]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_programs_own_handler_still_decides(tmp_path):
    path = str(tmp_path / "run")
    signal.signal(signal.SIGINT, lambda *_: None)
    assert run(Naps(20), RunOptions(progress=send_once_begun(signal.SIGINT))).complete
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))
    with pytest.raises(SystemExit, match="7"):
        run(Naps(10**6), RunOptions(checkpoint=path, progress=send_once_begun(signal.SIGTERM)))
    assert checkpoint.read(path).pieces


def test_ctrl_c_ends_a_slow_set_up():
    naps = []

    def set_up():
        while True:
            naps.append(time.sleep(0.01))

    assert not interrupt(lambda: run(Naps(1), RunOptions(), set_up), when=lambda: naps).saved


ENDING = ["SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGXCPU"]


def program_signalled(name, path, prelude="pass"):
    """A program that sends itself the signal in the middle of a run."""
    script = f"""if True:
        import os, resource, signal
        from puzzlecore._run import RunOptions, run
        from toy_jobs import Naps
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.{name}, signal.SIG_DFL)
        {prelude}
        send = lambda done, total: done and os.kill(os.getpid(), signal.{name})
        run(Naps(40), RunOptions(checkpoint={str(path)!r}, progress=send, workers=1))
    """
    paths = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
    command, env = [sys.executable, "-c", script], {**os.environ, "PYTHONPATH": paths}
    return subprocess.run(command, env=env, capture_output=True, timeout=120).returncode


@pytest.mark.parametrize("name", ENDING)
def test_the_library_saves_and_then_lets_the_signal_take_its_course(tmp_path, name):
    assert program_signalled(name, path := tmp_path / "run") == -getattr(signal, name)
    assert checkpoint.read(str(path)).pieces
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "prelude",
    [
        "signal.signal(signal.SIGUSR1, signal.SIG_IGN)",
        "import faulthandler; faulthandler.register(signal.SIGUSR1)",
    ],
)
def test_a_signal_that_is_ignored_or_handled_from_c_ends_no_run(tmp_path, prelude):
    assert program_signalled("SIGUSR1", path := tmp_path / "run", prelude) == 0
    assert checkpoint.read(str(path)).complete


def test_a_run_leaves_every_handler_as_it_was(tmp_path):
    before = [signal.getsignal(getattr(signal, name)) for name in ENDING]
    run(Naps(1), RunOptions(checkpoint=str(tmp_path / "run")))
    assert [signal.getsignal(getattr(signal, name)) for name in ENDING] == before
