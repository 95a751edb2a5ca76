import errno
import os

import pytest

from puzzlecore._run.files import check_writable, write_whole


def test_a_failed_write_keeps_the_old_file_and_names_it(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "figure.png"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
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
