"""The reinsertion kernel of some chains, and what it shows of their temperatures."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from puzzlecore._ordering.annealing.anneal_method import NEVER, GiveUp
from puzzlecore._ordering.annealing.reinsert.tiles import Shelf, ShelfBuilder
from puzzlecore._ordering.annealing.walks.schedule import Schedule
from puzzlecore._ordering.annealing.walks.table_cache import (
    Pieces,
    cached,
    forget,
    is_cached,
    never,
)
from puzzlecore._ordering.annealing.walks.walk_state import WalkState
from puzzlecore._ordering.chains import Chains
from puzzlecore._simd import kernel

if TYPE_CHECKING:
    from puzzlecore._ordering.annealing.reinsert import reinsert_walker as _kernel
    from puzzlecore._ordering.annealing.reinsert.reinsert_walker import ReinsertWalker
else:
    _kernel = kernel("_ordering.annealing.reinsert.reinsert_walker")

# A short chain is stored once for each of its items, which is quicker to score. A long one is
# stored once. Where the line lies changes no result.
LONGEST_SHORT = 12
SHORT_CHAINS_BYTES = 128 << 20
LEAST_FOR_STOPGAP = 1 << 20  # Items in all chains. Fewer are laid out in a tenth of a second.
STOPGAP_SWEEPS = 4  # They give a fair order, should time run out while the full tables are built.
CLIMB_SWEEPS = 4  # From a fixed order to one near a local best. A sweep is a step for each item.


class MoveLosses(NamedTuple):
    """What moves lose near a local best. It is the unit of all temperatures."""

    typical: int  # The median of those that lose anything; 1 if none does.
    by_item: list[float]  # The mean over the item's places.


_measured: WeakKeyDictionary[Chains, MoveLosses] = WeakKeyDictionary()


def full_walker(chains: Chains, give_up: GiveUp = never) -> "ReinsertWalker":
    walker = cached(chains, (_kernel, "full"), _build_full, give_up)
    forget(chains, (_kernel, "stopgap"))
    return walker


def walker_at(chains: Chains, step: int, give_up: GiveUp) -> "tuple[ReinsertWalker, int]":
    """The kernel for a walk at this step, and the step up to which it serves.

    A long list starts on stopgap tables: the same steps, slower to take but quick to build.
    """
    stopgap_steps = STOPGAP_SWEEPS * chains.size
    is_short = len(chains.codes) < LEAST_FOR_STOPGAP
    if is_short or step >= stopgap_steps or is_cached(chains, (_kernel, "full")):
        return full_walker(chains, give_up), NEVER
    build = partial(_build_tiles, longest=2)
    return cached(chains, (_kernel, "stopgap"), build, give_up), stopgap_steps


def move_losses(chains: Chains, give_up: GiveUp) -> MoveLosses:
    if chains not in _measured:
        (walker, _), size = walker_at(chains, 0, give_up), chains.size
        start = WalkState.at(bytes(range(size)), random=0)
        fields, _ = walker.advance(start, Schedule(), CLIMB_SWEEPS * size, bytearray(1))
        order, losses, by_item = WalkState(*fields).order, [], []
        for source in map(order.index, range(size)):
            scores = walker.place_scores(order, source)
            losses += [scores[source] - score for score in scores if score < scores[source]]
            by_item.append((size * max(scores) - sum(scores)) / size)
        _measured[chains] = MoveLosses(sorted(losses)[len(losses) // 2] if losses else 1, by_item)
    return _measured[chains]


def _build_full(chains: Chains) -> "Pieces[ReinsertWalker]":
    counts = np.bincount(np.diff(chains.starts))[: LONGEST_SHORT + 1]
    stored = np.cumsum(counts * np.arange(len(counts)) ** 2)
    fitting = np.flatnonzero((counts > 0) & (stored <= SHORT_CHAINS_BYTES))
    return _build_tiles(chains, longest=int(fitting.max(initial=2)))


def _build_tiles(chains: Chains, longest: int) -> "Pieces[ReinsertWalker]":
    size, width = chains.size, _kernel.TILE_WIDTH
    shelves = [Shelf()] * size  # Chains of two items need no tiles.
    for item in range(size if longest > 2 else 0):
        shelves[item] = ShelfBuilder(chains, width, 3, longest).of_item(item)
        yield
    shelves.append(ShelfBuilder(chains, width, 1, longest).of_whole_chains(is_long=False))
    yield
    shelves.append(ShelfBuilder(chains, width, longest + 1, size).of_whole_chains(is_long=True))
    return _kernel.ReinsertWalker(chains, chains.pair_weights(), shelves)
