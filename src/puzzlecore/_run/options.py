"""How a job is run. Of these options, only the time limit and the shard can change its result."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from puzzlecore._arguments import non_negative, quoted, whole_number
from puzzlecore._errors import CheckpointError

if TYPE_CHECKING:
    from concurrent.futures import Executor

Progress: TypeAlias = bool | Callable[[int, int | None], object]
Path: TypeAlias = str | os.PathLike[str]

MAX_WORKERS = 1 << 16


class Shard(NamedTuple):
    """Every `parts`-th unit, starting at `part`."""

    part: int = 0
    parts: int = 1

    def __str__(self) -> str:
        return f"{self.part}/{self.parts}"

    def size(self, units: int | None) -> int | None:
        return None if units is None else (units - self.part + self.parts - 1) // self.parts

    def unit(self, position: int) -> int:
        return self.part + position * self.parts


class Options(NamedTuple):
    workers: int | None = None
    executor: "Executor | None" = None
    checkpoint: str | None = None
    progress: Progress = False
    time_limit: float | None = None
    shard: Shard = Shard()

    @classmethod
    def checked(
        cls,
        *,
        workers: int | None = None,
        executor: "Executor | None" = None,
        checkpoint: Path | None = None,
        progress: Progress = False,
        time_limit: float | None = None,
    ) -> "Options":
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
            if not isinstance(checkpoint, str | os.PathLike):
                raise TypeError(f"checkpoint must be a path, not {quoted(checkpoint)}")
            checkpoint = os.fsdecode(checkpoint)
            if "\0" in checkpoint:
                raise CheckpointError(f"{quoted(checkpoint)} is not the name of a file")
        if not callable(progress) and progress not in (True, False, None):
            raise TypeError(f"progress must be True, False or a callable, not {quoted(progress)}")
        if time_limit is not None:
            time_limit = non_negative("the time limit", time_limit)
        return cls(workers, executor, checkpoint, progress, time_limit)
