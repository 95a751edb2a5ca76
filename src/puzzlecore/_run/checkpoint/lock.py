"""Keep a second run away from a checkpoint, and leave no file behind."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock

PATIENCE_SECONDS = 0.3  # A run that is ending lets go within this.
_KERNEL_ENOTSUPP = 524  # Linux's own, which has no name in Python. Cray's file systems leak it.
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP, _KERNEL_ENOTSUPP)


@contextmanager
def locked(path: str) -> Iterator[bool]:
    """Hold the system's lock on the file, or raise `filelock.Timeout`. False if it has no locks.

    The holder removes the file before it lets go. So a lock counts only if its file still bears
    the name once it is won: a rival may have opened the one that was removed.
    """
    won: list[os.stat_result] = []
    # A soft lock is a mere file, which would outlive a kill and keep every later run out.
    lock = FileLock(path, fallback_to_soft=False, on_acquired=lambda fd: won.append(os.fstat(fd)))
    try:
        lock.acquire(timeout=PATIENCE_SECONDS)
        while not _names(path, won[-1]):
            lock.release()
            lock.acquire(timeout=PATIENCE_SECONDS)
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        with suppress(OSError):
            os.unlink(path)
    try:
        yield lock.is_locked
    finally:
        if lock.is_locked:
            if _names(path, won[-1]):
                with suppress(OSError):  # Windows refuses, and there filelock does it.
                    os.unlink(path)
            lock.release()


def _names(path: str, file: os.stat_result) -> bool:
    try:
        return os.path.samestat(os.stat(path), file)
    except OSError:
        return False
