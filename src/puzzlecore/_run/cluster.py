"""Connect to a Dask scheduler, and make sure that its workers can run our jobs."""

import logging
import warnings
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

import puzzlecore
from puzzlecore._run.remote import WorkerError

CONNECT_SECONDS = 5


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise ImportError("--dask needs the extra 'dask': pip install '.[dask]'") from None
    # Whatever goes wrong reaches the user as one message of ours, not as Dask's tracebacks.
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkerError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        _check_versions(client)
        yield client.get_executor()
    finally:
        client.close()


def _check_versions(client: Any) -> None:
    def installed_version() -> str | None:
        # A nested function travels by value, so it also runs where the package is missing.
        try:
            return str(__import__("puzzlecore").__version__)
        except ImportError:
            return None

    versions = client.run(installed_version)
    if not versions:
        warnings.warn("the Dask scheduler has no workers yet; waiting for one", stacklevel=1)
    for worker, version in versions.items():
        if version != puzzlecore.__version__:
            raise WorkerError(
                f"the Dask worker at {worker} has "
                f"{f'puzzlecore {version}' if version else 'no puzzlecore'}, and this is "
                f"{puzzlecore.__version__}; install the same version everywhere"
            )
