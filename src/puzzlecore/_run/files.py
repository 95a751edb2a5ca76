"""Write a file so that it is always whole: the old one, or the new one."""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

# Windows refuses to replace a file that another program has open, and to open one that is being
# replaced. `status`, virus scanners and indexers all let go within this.
BUSY_SECONDS = 5.0 if sys.platform == "win32" else 0.0
RETRY_SECONDS = 0.005

Answer = TypeVar("Answer")


def once_free(action: Callable[[], Answer]) -> Answer:
    """Open or replace a file, and wait for any other program that has it open for a moment."""
    give_up = time.monotonic() + BUSY_SECONDS
    while time.monotonic() < give_up:
        with suppress(PermissionError):
            return action()
        time.sleep(RETRY_SECONDS)
    return action()


def beside(path: str, suffix: str) -> str:
    """A name by the file's own. It is hidden, so that no shell pattern for such files takes it."""
    folder, name = os.path.split(os.path.realpath(path))
    return os.path.join(folder, f".{name}.{suffix}")


def check_writable(path: str) -> None:
    """Refuse a file that may not be written, before any work is spent on it. Nothing changes."""
    with _blaming(path):
        mode = _old_mode(path)
        if mode is not None and not os.access(path, os.W_OK):  # A rename would not respect it.
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if not _is_stream(mode):
            draft = _own_draft(path)
            open(draft, "xb").close()
            os.unlink(draft)


def write_whole(path: str, data: bytes, draft: str | None = None) -> None:
    """Write a draft beside the file, and rename it. An `OSError` names the file.

    A caller who holds a lock may name the draft, so that one left by a kill is used again.
    """
    with _blaming(path):
        mode = _old_mode(path)
        if _is_stream(mode):
            with open(path, "wb") as stream:
                stream.write(data)
            return
        draft = draft or _own_draft(path)
        try:
            with suppress(FileNotFoundError):
                os.unlink(draft)
            with open(draft, "xb") as file:
                if mode is not None:
                    with suppress(OSError, AttributeError):  # As far as the system allows.
                        os.chown(draft, -1, os.stat(path).st_gid)
                    with suppress(OSError):
                        os.chmod(draft, stat.S_IMODE(mode))
                file.write(data)
                file.flush()
                _flush_to_disk(file.fileno())
            once_free(lambda: os.replace(draft, os.path.realpath(path)))
        except BaseException:
            with suppress(OSError):
                os.unlink(draft)
            raise
    _sync_folder(os.path.dirname(draft))


def _own_draft(path: str) -> str:
    return os.path.join(os.path.dirname(os.path.realpath(path)), f".{os.urandom(6).hex()}.saving")


def _old_mode(path: str) -> int | None:
    """That of the file to be replaced, if there is one."""
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if not os.path.basename(path) or (mode is not None and stat.S_ISDIR(mode)):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    return mode


def _is_stream(mode: int | None) -> bool:
    return mode is not None and not stat.S_ISREG(mode)


@contextmanager
def _blaming(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None


def _flush_to_disk(descriptor: int) -> None:
    if sys.platform == "darwin":  # There, fsync leaves the data in the drive's own cache.
        import fcntl

        with suppress(OSError):  # Network drives have only fsync.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _sync_folder(folder: str) -> None:
    """Make a rename outlast a power cut, where the system has a way."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _flush_to_disk(descriptor)
        finally:
            os.close(descriptor)
