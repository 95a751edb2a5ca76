"""How a job is run. Of these options, only the time limit and the shard can change its result."""

import os
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from puzzlecore._arguments import non_negative, quoted, whole_number
from puzzlecore._errors import CheckpointError

if TYPE_CHECKING:
    from concurrent.futures import Executor

Progress: TypeAlias = bool | Callable[[int, int | None], object]
OnBest: TypeAlias = Callable[[Any, Any], object]
SetUp: TypeAlias = Callable[[], object]
Path: TypeAlias = str | os.PathLike[str]

MAX_WORKERS = 1 << 16
MAX_SHARDS = 1 << 62  # No job has more units.


class Shard(NamedTuple):
    """Shard I/K: every K-th unit, from unit I."""

    first: int = 0
    step: int = 1

    def __str__(self) -> str:
        return f"{self.first}/{self.step}"

    @property
    def is_whole(self) -> bool:
        return self.step == 1

    def size(self, units: int | None) -> int | None:
        return None if units is None else (units - self.first + self.step - 1) // self.step

    def unit(self, position: int) -> int:
        return self.first + position * self.step


class RunOptions(NamedTuple):
    workers: int | None = None
    executor: "Executor | None" = None
    checkpoint: str | None = None
    progress: Progress = False
    time_limit: float | None = None
    shard: Shard = Shard()
    on_best: OnBest | None = None
    is_shard: bool = False  # The caller named a shard, even 0/1, and so gets a status back.

    @classmethod
    def checked(
        cls,
        *,
        workers: int | None = None,
        executor: "Executor | None" = None,
        checkpoint: Path | None = None,
        progress: Progress = False,
        time_limit: float | None = None,
        shard: tuple[int, int] | None = None,
        on_best: OnBest | None = None,
    ) -> "RunOptions":
        if workers is not None:
            workers = whole_number("workers", workers, 1, MAX_WORKERS)
        if executor is not None:
            from concurrent.futures import Executor

            if not isinstance(executor, Executor):
                raise TypeError(
                    f"executor must be a concurrent.futures.Executor, not {quoted(executor)}; "
                    "for Dask, pass client.get_executor()"
                )
        if checkpoint is not None:
            checkpoint = checked_path("checkpoint", checkpoint)
        if not callable(progress) and progress not in (True, False, None):
            raise TypeError(f"progress must be True, False or a callable, not {quoted(progress)}")
        if time_limit is not None:
            time_limit = non_negative("the time limit", time_limit)
        checked = Shard() if shard is None else _checked_shard(shard)
        if shard is not None and checkpoint is None:
            raise ValueError("shard needs a checkpoint, which is where its result goes")
        if on_best is not None:
            if not callable(on_best):
                raise TypeError(f"on_best must be a callable, not {quoted(on_best)}")
            on_best = _only_rises(on_best)
        is_shard = shard is not None
        return cls(workers, executor, checkpoint, progress, time_limit, checked, on_best, is_shard)

    def with_time_left(self, started: float) -> "RunOptions":
        """For a run whose time limit began at this reading of `time.monotonic`."""
        if self.time_limit is None:
            return self
        return self._replace(time_limit=max(0.0, self.time_limit - (time.monotonic() - started)))


def checked_path(name: str, path: Path) -> str:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be a path, not {quoted(path)}")
    if "\0" in (text := os.fsdecode(path)):
        raise CheckpointError(f"{quoted(text)} is not the name of a file")
    return text


def checked_paths(paths: Iterable[Path]) -> list[str]:
    if isinstance(paths, str | bytes | os.PathLike) or not isinstance(paths, Iterable):
        raise TypeError(f"paths must be a list of paths, not {quoted(paths)}")
    if not (checked := [checked_path("each of paths", path) for path in paths]):
        raise ValueError("paths is empty, so there is no checkpoint to read")
    return checked


def _checked_shard(shard: Any) -> Shard:
    try:
        first, step = [] if isinstance(shard, str | bytes | set | dict) else list(shard)
    except (TypeError, ValueError):
        raise TypeError(f"shard must be a pair (I, K), not {quoted(shard)}") from None
    step = whole_number("a shard's K", step, 1, MAX_SHARDS)
    return Shard(whole_number("a shard's I", first, 0, step - 1), step)


def _only_rises(on_best: OnBest) -> OnBest:
    """One filter for all the runs that a call makes."""
    best = None

    def offer(order: object, score: float) -> None:
        nonlocal best
        if best is None or score > best:
            best = score
            on_best(order, score)

    return offer
