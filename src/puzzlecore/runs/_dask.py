"""Connect to a Dask scheduler."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Executor


def dask_executor(address: str) -> "AbstractContextManager[Executor]":
    """An `executor` on the workers of the Dask scheduler at this address, for a `with` block.

    Unlike Dask's own client, it waits only seconds for a scheduler that is silent.

    Raises
    ------
    ConnectionError
        If the scheduler cannot be reached, or a worker lacks this version of puzzlecore.
    """
    from puzzlecore._run.cluster import connected

    return connected(address)
