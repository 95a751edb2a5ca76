"""Tables that are built once for some chains, and kept for as long as the chains live.

They are built in pieces, so that a time limit or Ctrl-C need not wait for those of a long list.
"""

import threading
from collections.abc import Callable, Generator, Hashable
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar
from weakref import WeakKeyDictionary

from puzzlecore._ordering.annealing.anneal_method import GiveUp, NotBuiltYetError
from puzzlecore._ordering.chains import Chains

Tables = TypeVar("Tables")
Pieces: TypeAlias = Generator[None, None, Tables]  # It yields wherever the build may pause.

_built: WeakKeyDictionary[Chains, dict[Hashable, Any]] = WeakKeyDictionary()
_building = threading.Lock()


def never() -> bool:
    return False


def cached(
    chains: Chains, key: Hashable, build: Callable[[Chains], Pieces[Tables]], give_up: GiveUp
) -> Tables:
    """Raises `NotBuiltYetError` if `give_up` says so between two pieces."""
    while True:
        with _building:
            of_chains = _built.setdefault(chains, {})
            if key not in of_chains:
                # From a copy, or an unfinished build would keep its own chains alive.
                of_chains[key] = build(replace(chains))
            if not isinstance(of_chains[key], Generator):
                tables: Tables = of_chains[key]
                return tables
            pieces = of_chains.pop(key)  # One that fails is not put back.
            try:
                next(pieces)
            except StopIteration as done:
                of_chains[key] = done.value
                continue
            of_chains[key] = pieces
        if give_up():
            raise NotBuiltYetError


def is_cached(chains: Chains, key: Hashable) -> bool:
    return not isinstance(_built.get(chains, {}).get(key), Generator | None)


def forget(chains: Chains, key: Hashable) -> None:
    with _building:
        _built[chains].pop(key, None)
