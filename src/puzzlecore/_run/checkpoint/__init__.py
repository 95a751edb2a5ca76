"""A checkpoint on disk: one writer at a time, and never a half-written file."""

import os
import stat
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from typing import Self

from puzzlecore._arguments import printable
from puzzlecore._errors import CheckpointError
from puzzlecore._run.checkpoint.old_formats import layout_to_go_on
from puzzlecore._run.checkpoint.provenance import Logbook, joined, stretches_at
from puzzlecore._run.checkpoint.record import MAGIC, Record, decode, encode, making_sense, may_begin
from puzzlecore._run.files import beside, once_free, write_whole
from puzzlecore._run.job import Job, Turn
from puzzlecore._run.ledger import Ledger
from puzzlecore._run.options import Shard

SAVE_SECONDS = 2.0  # Between saves: about what a crash loses.
WORK_PER_SAVE = 200  # On a slow disk, saves are spaced out to this many times their length,
LONGEST_GAP_SECONDS = 10.0  # but no further than this.


def read(path: str) -> Record:
    return decode(contents(path), printable(path))


def contents(path: str, is_wanted: Callable[[bytes], bool] = may_begin) -> bytes:
    """Only the start of a file, unless that `is_wanted`: some other file may be huge.

    It needs no lock, since a save replaces the file in one step.
    """
    name = printable(path)
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise CheckpointError(f"{name} is a folder or a device, not a checkpoint")
        with once_free(lambda: open(path, "rb")) as file:
            start = file.read(2 * len(MAGIC))
            return start + file.read() if is_wanted(start) else start
    except OSError as error:
        raise CheckpointError(f"cannot read the checkpoint {name}: {error.strerror}") from None


def read_if_present(path: str) -> Record | None:
    return read(path) if os.path.exists(path) else None


class Checkpoint:
    def __init__(self, path: str, job: Job, shard: Shard) -> None:
        self._name = printable(path)
        if os.path.basename(path) in ("", os.curdir, os.pardir):
            raise CheckpointError(
                f"'{self._name}' names a folder; a checkpoint needs a file's name"
            )
        self._given = path
        self._path = os.path.realpath(path)
        self._draft: str | None = None
        self._job = job
        self._blank = Record(
            kind=job.kind,
            scheme=job.scheme,
            parameters=job.parameters(),
            units=job.units,
            shard=shard,
            complete=False,
            seconds=0.0,
            pieces=[],
            paused=[],
            parts=job.parts,
            interleaved=job.parts > 1,
            runs=[],
        )
        self._held = ExitStack()
        self._next_save = 0.0
        self._finished = False
        self.seconds = 0.0  # Of work, as the file has it.
        self.trouble: str | None = None  # Why the last save failed.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def resume(self) -> Ledger:
        """The file's ledger, or a new one. Writes at once, so that a bad path costs no work."""
        # Before the lock, so that a finished file, or one that is refused, is only read.
        ledger, _ = self._load()
        if self._finished:
            self._tidy()
            return ledger
        if not self._lock():
            problem = f"{self._name} lies on a file system without locks; start no second run on it"
            warnings.warn(problem, stacklevel=1)
        ledger, record = self._load()  # The last holder may have saved since.
        done, paused = joined(ledger.pieces), joined(stretches_at(ledger.paused))
        self._logbook = Logbook(record.runs, done, paused)
        try:
            self._write(ledger, self.seconds, ())
        except OSError as error:
            raise self._unwritable(error.strerror) from None
        return ledger

    def _unwritable(self, cause: object) -> CheckpointError:
        return CheckpointError(f"cannot write the checkpoint {self._name}: {cause}")

    def _lock(self) -> bool:
        from filelock import Timeout

        from puzzlecore._run.checkpoint.lock import locked

        if not os.path.isdir(os.path.dirname(self._path)):
            raise self._unwritable("its folder does not exist")
        path = beside(self._path, "lock")
        try:
            alone = self._held.enter_context(locked(path))
        except Timeout:
            raise CheckpointError(
                f"{self._name} is in use by another run, which holds {printable(path)}"
            ) from None
        except OSError as error:
            culprit = f"{printable(path)}: " if os.path.lexists(path) else ""
            raise self._unwritable(f"{culprit}{error.strerror}") from None
        # Unlocked, two runs must not share a draft. Either one's whole file is then right.
        self._draft = beside(self._path, "saving") if alone else None
        return alone

    def _tidy(self) -> None:
        """Remove the lock and the draft that a kill has left beside a finished file."""
        if os.path.lexists(beside(self._path, "lock")):
            with suppress(CheckpointError, OSError), self._held:
                self._lock()
                os.unlink(beside(self._path, "saving"))

    def _load(self) -> tuple[Ledger, Record]:
        stored = read_if_present(self._given) or self._blank
        record = self._extended(stored)
        difference = record.difference(self._blank, type(self._job))
        if record.shard != self._blank.shard:
            difference = difference or f"it is shard {record.shard}, not {self._blank.shard}"
        if difference:
            raise CheckpointError(f"{self._name} belongs to another job: {difference}")
        if stored.units and record.units and record.units < stored.units:
            raise CheckpointError(
                f"{self._name} is a run of {stored.units:,} {self._job.extended_by}; it can be "
                f"extended to more, but not cut to fewer, such as {record.units:,}"
            )
        with making_sense(self._name):
            self._try_out(stored)
            begun = record if record.pieces else self._blank
            layout = layout_to_go_on(begun.layout(), self._job)
            ledger = Ledger(self._job, layout, record.pieces, record.paused)
        self.seconds = record.seconds
        self._finished = record.complete and ledger.complete
        return ledger, record

    def _extended(self, stored: Record) -> Record:
        """The record with this job's length, if its length may change."""
        name, units = self._job.extended_by, self._job.units
        if name not in stored.parameters or None in (units, stored.units) or units == stored.units:
            return stored
        parameters = {**stored.parameters, name: units}
        return stored._replace(parameters=parameters, units=units, complete=False)

    def _try_out(self, record: Record) -> None:
        """Use the tallies and the paused units once, on a turn that is already over."""
        job = self._job
        job.settled(record.state(type(job)).tally)
        for position, state in [] if record.complete else record.paused:
            unit = record.shard.unit(position)
            job.work(range(unit, unit + 1), Turn(bytearray([1]), 0, job.empty(), state))

    def due(self) -> bool:
        return time.monotonic() >= self._next_save

    def save(self, ledger: Ledger, seconds: float, remote: Iterable[tuple[str, str]]) -> None:
        """A failure does not end the run: the work is still good, and a later save may succeed."""
        try:
            self._write(ledger, seconds, remote)
        except OSError as error:
            kept = os.path.exists(self._path)
            fate = (
                "the last good checkpoint is kept" if kept else "the file is gone, so none is kept"
            )
            self.trouble = f"cannot save to {self._name}: {error.strerror}; {fate}"
        else:
            self.trouble = None

    def _write(self, ledger: Ledger, seconds: float, remote: Iterable[tuple[str, str]]) -> None:
        if self._finished:
            return
        started = time.monotonic()
        record = self._blank._replace(
            complete=ledger.complete,
            seconds=round(seconds, 6),
            pieces=ledger.pieces,
            paused=sorted(ledger.paused.items()),
            parts=ledger.layout.parts,
            interleaved=ledger.layout.interleaved,
            runs=self._logbook.runs(joined([*ledger.pieces, *stretches_at(ledger.paused)]), remote),
        )
        try:
            write_whole(self._path, encode(record), self._draft)
            self.seconds = record.seconds
        finally:
            now = time.monotonic()
            gap = max(SAVE_SECONDS, WORK_PER_SAVE * (now - started))
            self._next_save = now + min(gap, LONGEST_GAP_SECONDS)
