"""The annealing kernels of a word list, built once and kept for as long as the list lives.

They are built in pieces, so that a time limit or Ctrl-C need not wait for a long list's tables.
"""

import threading
from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing.tiles import Builder, Shelf
from puzzlecore._simd import kernel
from puzzlecore.alphabet._lists.chains import Chains

if TYPE_CHECKING:
    from puzzlecore._ordering.annealing import classic as _classic
    from puzzlecore._ordering.annealing import matrix as _matrix
    from puzzlecore._ordering.annealing import reinsert as _reinsert
else:
    _classic = kernel("_ordering.annealing.classic")
    _matrix = kernel("_ordering.annealing.matrix")
    _reinsert = kernel("_ordering.annealing.reinsert")

CLASSIC_MATRIX_BYTES = 512 << 20
CLASSIC_PAIRS_A_PIECE = 1 << 24

# A short chain is stored once for each of its letters, which is quicker to score. A long one is
# stored once. Where the line lies changes no result.
LONGEST_SHORT = 12
SHORT_CHAINS_BYTES = 128 << 20
LEAST_FOR_STOPGAP = 1 << 20  # Letters in all chains. Fewer are laid out in a tenth of a second.

Annealer = TypeVar("Annealer")
Pieces: TypeAlias = Generator[None, None, Annealer]
GiveUp: TypeAlias = Callable[[], bool]

_built: WeakKeyDictionary[Chains, dict[tuple[ModuleType, str], Any]] = WeakKeyDictionary()
_building = threading.Lock()


class NotBuiltYetError(Exception):
    """`give_up` said so. The next call goes on from there."""


def never() -> bool:
    return False


def reinsert(chains: Chains, give_up: GiveUp = never) -> "_reinsert.Annealer":
    annealer = _annealer((_reinsert, "full"), _build_reinsert, chains, give_up)
    with _building:
        _built[chains].pop((_reinsert, "stopgap"), None)
    return annealer


def stopgap(chains: Chains, give_up: GiveUp = never) -> "_reinsert.Annealer":
    """The same steps as `reinsert`, from tables that are slower to use but quick to build."""
    built = isinstance(_built.get(chains, {}).get((_reinsert, "full")), _reinsert.Annealer)
    if built or len(chains.codes) < LEAST_FOR_STOPGAP:
        return reinsert(chains, give_up)
    return _annealer((_reinsert, "stopgap"), partial(_build_tiles, longest=2), chains, give_up)


def classic(chains: Chains, give_up: GiveUp = never) -> "_classic.Annealer":
    return _annealer((_classic, "full"), _build_classic, chains, give_up)


def matrix(chains: Chains) -> "_matrix.Annealer":
    """For a list that `has_only_pairs`."""
    return _matrix.Annealer(chains, _pairs(chains))


def has_only_pairs(chains: Chains) -> bool:
    return len(chains) <= len(chains.letters) ** 2 and bool(np.diff(chains.starts).max() <= 2)


def check_classic_fits(chains: Chains) -> None:
    needed = len(chains.letters) ** 2 * len(chains) // 8
    if needed > CLASSIC_MATRIX_BYTES:
        raise ValueError(
            f"the classic method's matrix would take {needed >> 20:,} MiB for this list, and its "
            f"limit is {CLASSIC_MATRIX_BYTES >> 20} MiB; use the default method, or reinsert"
        )


def _pairs(chains: Chains) -> NDArray[np.int64]:
    """The weight of the chain ab at [a, b], and of the chain a at [a, a]."""
    short = np.flatnonzero(np.diff(chains.starts) <= 2)
    firsts, lasts = chains.codes[chains.starts[short]], chains.codes[chains.starts[short + 1] - 1]
    pairs = np.zeros((len(chains.letters),) * 2, np.int64)
    pairs[firsts, lasts] = chains.weights[short]
    return pairs


def _build_reinsert(chains: Chains) -> "Pieces[_reinsert.Annealer]":
    counts = np.bincount(np.diff(chains.starts))[: LONGEST_SHORT + 1]
    stored = np.cumsum(counts * np.arange(len(counts)) ** 2)
    fitting = np.flatnonzero((counts > 0) & (stored <= SHORT_CHAINS_BYTES))
    return _build_tiles(chains, longest=int(fitting.max(initial=2)))


def _build_tiles(chains: Chains, longest: int) -> "Pieces[_reinsert.Annealer]":
    size, width = len(chains.letters), _reinsert.TILE_WIDTH
    shelves = [Shelf()] * size  # Chains of two letters need no tiles.
    for letter in range(size if longest > 2 else 0):
        shelves[letter] = Builder(chains, width, 3, longest).of_letter(letter)
        yield
    shelves.append(Builder(chains, width, 1, longest).of_whole_chains(is_long=False))
    yield
    shelves.append(Builder(chains, width, longest + 1, size).of_whole_chains(is_long=True))
    return _reinsert.Annealer(chains, _pairs(chains), shelves)


def _build_classic(chains: Chains) -> "Pieces[_classic.Annealer]":
    annealer = _classic.Annealer(chains)
    by_rarest_letters = np.lexsort(annealer.letter_sets()).astype(np.int64)
    piece = max(1, CLASSIC_PAIRS_A_PIECE // int(np.diff(chains.starts).max()) ** 2)
    for first in range(0, len(chains), piece):
        yield
        annealer.add_chains(by_rarest_letters[first : first + piece])
    return annealer


def _annealer(
    key: tuple[ModuleType, str],
    build: Callable[[Chains], Pieces[Annealer]],
    chains: Chains,
    give_up: GiveUp,
) -> Annealer:
    while True:
        with _building:
            of_list = _built.setdefault(chains, {})
            if key not in of_list:
                # From a copy, or an unfinished build would keep its own list alive.
                of_list[key] = build(replace(chains))
            if not isinstance(of_list[key], Generator):
                annealer: Annealer = of_list[key]
                return annealer
            pieces = of_list.pop(key)  # One that fails is not put back.
            try:
                next(pieces)
            except StopIteration as done:
                of_list[key] = done.value
                continue
            of_list[key] = pieces
        if give_up():
            raise NotBuiltYetError
