"""The annealing kernels of a word list, built once and kept for as long as the list lives."""

import threading
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from puzzlecore._simd import kernel
from puzzlecore.alphabet._annealing.tiles import plan_tiles
from puzzlecore.alphabet._chains import Chains

if TYPE_CHECKING:
    from puzzlecore.alphabet._annealing import classic as _classic
    from puzzlecore.alphabet._annealing import reinsert as _reinsert
else:
    _classic, _reinsert = (
        kernel("alphabet._annealing.classic"),
        kernel("alphabet._annealing.reinsert"),
    )

CLASSIC_MATRIX_BYTES = 512 << 20

# The fields of a State, and the (step, score) of each new best order.
Advanced: TypeAlias = tuple[tuple[int, int, int, bytes, int, bytes, int], list[tuple[int, int]]]

_built: WeakKeyDictionary[Chains, dict[ModuleType, Any]] = WeakKeyDictionary()
_building = threading.Lock()


class State(NamedTuple):
    """All that a restart needs in order to go on. Orders are bytes of codes."""

    step: int
    age: int
    random: int
    order: bytes
    score: int
    best_order: bytes
    best_score: int

    @classmethod
    def at(cls, order: bytes, random: int) -> "State":
        return cls(0, 0, random, order, -1, order, -1)


def reinsert(chains: Chains) -> "_reinsert.Annealer":
    def plan() -> object:
        return plan_tiles(chains, _reinsert.TILE_WIDTH, _reinsert.ENDS)

    annealer: _reinsert.Annealer = _annealer(_reinsert, chains, plan)
    return annealer


def classic(chains: Chains) -> "_classic.Annealer":
    def by_rarest_letters() -> object:
        bits = np.uint64(1) << (chains.codes % 64).astype(np.uint64)
        halves = [np.where(chains.codes // 64 == half, bits, np.uint64(0)) for half in (0, 1)]
        letter_sets = [np.bitwise_or.reduceat(half, chains.starts[:-1]) for half in halves]
        return np.lexsort(letter_sets).astype(np.int64)

    annealer: _classic.Annealer = _annealer(_classic, chains, by_rarest_letters)
    return annealer


def check_classic_fits(chains: Chains) -> None:
    needed = len(chains.letters) ** 2 * len(chains) // 8
    if needed > CLASSIC_MATRIX_BYTES:
        raise ValueError(
            f"the classic method's matrix would take {needed >> 20:,} MiB for this list, and its "
            f"limit is {CLASSIC_MATRIX_BYTES >> 20} MiB; use the default method, reinsert"
        )


def _annealer(module: ModuleType, chains: Chains, plan: Callable[[], object]) -> Any:
    with _building:
        of_list = _built.setdefault(chains, {})
        if module not in of_list:
            of_list[module] = module.Annealer(chains, plan())
        return of_list[module]
