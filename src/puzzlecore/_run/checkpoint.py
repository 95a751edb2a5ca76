"""A checkpoint on disk: one writer at a time, and never a half-written file."""

import os
import stat
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from puzzlecore._errors import CheckpointError
from puzzlecore._run.job import Job, Turn
from puzzlecore._run.ledger import Ledger
from puzzlecore._run.options import Shard
from puzzlecore._run.record import MAGIC, Record, combined_tally, decode, encode, making_sense

SAVE_SECONDS = 2.0  # Between saves: about what a crash loses.
WORK_PER_SAVE = 200  # On a slow disk, saves are spaced out to this many times their length,
LONGEST_GAP_SECONDS = 10.0  # but no further than this.


def read(path: str) -> Record:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise CheckpointError(f"{path} is a folder or a device, not a checkpoint")
        with open(path, "rb") as file:
            data = file.read(len(MAGIC))
            if data == MAGIC:  # Some other file may be huge.
                data += file.read()
    except OSError as error:
        raise CheckpointError(f"cannot read the checkpoint {path}: {error.strerror}") from None
    return decode(data, path)


def read_if_present(path: str) -> Record | None:
    return read(path) if os.path.exists(path) else None


class Checkpoint:
    def __init__(self, name: str, job: Job, shard: Shard) -> None:
        self._name = name
        self._path = Path(os.path.realpath(name))
        self._job = job
        self._blank = Record(
            job.kind, job.scheme, job.parameters(), job.units, shard, False, 0.0, [], []
        )
        self._next_save = 0.0
        self._finished = False
        self.earlier_seconds = 0.0
        self.trouble: str | None = None  # Why the last save failed.

    def _beside(self, suffix: str) -> Path:
        # Hidden, so that a shell pattern for the checkpoints does not match it.
        return self._path.with_name(f".{self._path.name}.{suffix}")

    def _unwritable(self, cause: object) -> CheckpointError:
        return CheckpointError(f"cannot write the checkpoint {self._name}: {cause}")

    def __enter__(self) -> Self:
        read_if_present(self._name or os.curdir)  # Refuse a stranger before making a lock by it.
        if not os.path.isdir(self._path.parent):
            raise self._unwritable("its folder does not exist")
        self._lock = FileLock(self._beside("lock"))
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise CheckpointError(f"{self._name} is in use by another run") from None
        except (OSError, NotImplementedError) as error:
            raise self._unwritable(getattr(error, "strerror", error)) from None
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def resume(self) -> Ledger:
        """The file's ledger, or a new one. Writes at once, so that a bad path costs no work."""
        record = read_if_present(self._name) or self._blank
        difference = record.difference(self._blank, type(self._job))
        if record.shard != self._blank.shard:
            difference = difference or f"it is shard {record.shard}, not {self._blank.shard}"
        if difference:
            raise CheckpointError(f"{self._name} belongs to another job: {difference}")
        with making_sense(self._name):
            self._try_out(record)
        self.earlier_seconds = record.seconds
        ledger = Ledger(self._job, record.shard, record.pieces, record.paused)
        if not record.complete:
            try:
                self._write(ledger, record.seconds)
            except OSError as error:
                raise self._unwritable(error.strerror) from None
        self._finished = record.complete
        return ledger

    def _try_out(self, record: Record) -> None:
        """Use the tallies and the paused units once, on a turn that is already over."""
        job = self._job
        job.settled(combined_tally(type(job), record.pieces))
        for position, state in record.paused:
            unit = record.shard.unit(position)
            job.work(range(unit, unit + 1), Turn(bytearray([1]), 0, job.empty(), state))

    def due(self) -> bool:
        return time.monotonic() >= self._next_save

    def save(self, ledger: Ledger, seconds: float) -> None:
        """A failure does not end the run: the work is still good, and a later save may succeed."""
        if self._finished:
            return
        try:
            self._write(ledger, seconds)
        except OSError as error:
            self.trouble = (
                f"cannot save to {self._name}: {error.strerror}; the last good checkpoint is kept"
            )
        else:
            self.trouble = None

    def _write(self, ledger: Ledger, seconds: float) -> None:
        started = time.monotonic()
        record = self._blank._replace(
            complete=ledger.complete,
            seconds=round(seconds, 3),
            pieces=ledger.pieces,
            paused=sorted(ledger.paused.items()),
        )
        draft = self._beside("saving")
        try:
            with open(draft, "wb") as file:
                file.write(encode(record))
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, self._path)
            _sync_folder(self._path.parent)
        except OSError:
            with suppress(OSError):
                draft.unlink()
            raise
        finally:
            now = time.monotonic()
            gap = max(SAVE_SECONDS, WORK_PER_SAVE * (now - started))
            self._next_save = now + min(gap, LONGEST_GAP_SECONDS)


def _sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut, where the system has a way."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
