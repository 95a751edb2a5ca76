import errno
import os
import sys
import threading
import types

import pytest

from puzzlecore._run import files
from puzzlecore._run.files import check_writable, write_whole


def test_a_failed_write_keeps_the_old_file_and_names_it(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "figure.png"
    path.write_bytes(b"old")
    monkeypatch.setattr(files, "_flush_to_disk", full)
    with pytest.raises(OSError, match=r"No space.*figure\.png"):
        write_whole(str(path), b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "target")
    write_whole(str(tmp_path / "link"), b"new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "target").read_bytes() == b"new"


@pytest.mark.parametrize("name", ["no/folder.png", "", "new/"])
def test_a_check_refuses_a_bad_name_and_leaves_nothing(tmp_path, name):
    check_writable(str(tmp_path / "good.png"))
    path = os.path.join(tmp_path, name)
    with pytest.raises((FileNotFoundError, IsADirectoryError)) as caught:
        check_writable(path)
    assert caught.value.filename == path
    assert not list(tmp_path.iterdir())


def test_a_save_waits_for_a_reader_that_has_the_file_open(tmp_path, monkeypatch):
    def replace_as_windows_does(draft, target):
        if not reader.closed:
            raise PermissionError(errno.EACCES, "Access is denied")
        os.rename(draft, target)

    (path := tmp_path / "run").write_bytes(b"old")
    if sys.platform != "win32":
        monkeypatch.setattr(os, "replace", replace_as_windows_does)
        monkeypatch.setattr(files, "BUSY_SECONDS", 60)
    with path.open("rb") as reader:
        threading.Timer(0.05, reader.close).start()
        write_whole(str(path), b"new")
    assert path.read_bytes() == b"new"


@pytest.mark.parametrize("is_supported", [True, False])
def test_on_macos_a_save_empties_the_drives_cache(tmp_path, monkeypatch, is_supported):
    def control(descriptor, command):
        if not is_supported:
            raise OSError(errno.ENOTSUP, "Operation not supported")
        calls.append(command)

    calls = []
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "fcntl", types.SimpleNamespace(fcntl=control, F_FULLFSYNC=51))
        patch.setattr(os, "fsync", lambda descriptor: calls.append("fsync"))
        patch.setattr(sys, "platform", "darwin")
        write_whole(str(tmp_path / "run"), b"new")
    assert set(calls) == {51 if is_supported else "fsync"}
