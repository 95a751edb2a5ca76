"""The exact search as a long job: its units, and what they find.

A *path* names an order by the gap that each letter takes as it is inserted. Among orders of one
score, those with the least paths are reported, whoever finds them and whenever.

The units are a ladder of *rungs*, then the search itself. A rung shows that no order reaches some
score well above the best, so that a run which is cut short has a bound to give.
"""

import time
from collections.abc import Iterable
from math import factorial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from puzzlecore._run.job import Job, Json, Outcome, Standing, Turn
from puzzlecore._simd import kernel
from puzzlecore.alphabet._chains import Chains
from puzzlecore.alphabet._proof.plan import Plan, insertion_order

if TYPE_CHECKING:
    from puzzlecore.alphabet._proof import search32 as _proof32
    from puzzlecore.alphabet._proof import search64 as _proof64
else:
    _proof32, _proof64 = kernel("alphabet._proof.search32"), kernel("alphabet._proof.search64")

# These number the units, or say what a tally holds. Changing one makes a new scheme.
MAX_ORDERS = 100_000
QUICK_LETTERS = 8  # Up to here the search is one unit. Each letter more makes units a level deeper,
UNIT_DEPTH = 7  # down to this depth,
RUNG_DEPTH = 4  # or this one in a rung. A search with units no deeper than that has no rungs.
RUNGS = 28

EFFORT = 4_000_000  # Between looks at the clock: about a hundredth of a second.

# The root's bound, then each rung: how far it is above the best score, on a scale of ratios.
# The work grows steeply toward the bottom, where close rungs would slow every proof that ends.
_PERCENTS = (100, *range(96, 60, -4), *range(60, 32, -2), 31, 28, 24, 20, 14)


class Tally(TypedDict):
    score: int  # The best found, or -1.
    paths: list[str]  # The least that have it, in hexadecimal, sorted: up to MAX_ORDERS + 1.
    ceilings: dict[str, int]  # By rung: its units hold nothing better than this or `score`.


def order_at(path: bytes, letters: str) -> str:
    """The order that a path leads to. The letters are in the order of their insertion."""
    order: list[str] = []
    for gap, letter in zip(path, letters, strict=True):
        order.insert(gap, letter)
    return "".join(order)


def path_to(order: str, letters: str) -> bytes:
    places = [order.index(letter) for letter in letters]
    return bytes(sum(other < place for other in places[:k]) for k, place in enumerate(places))


def new_search(plan: Plan) -> "_proof32.Search":
    return _proof32.Search(plan) if plan.score_type is np.int32 else _proof64.Search(plan)


class ProveJob(Job):
    """`start` is any order. A good one saves time, and none changes the result."""

    kind = "prove"
    hashed = MappingProxyType({"words_sha256": "word list"})
    evenly_paced = False
    scheme = "insertion-1"

    def __init__(self, chains: Chains, all_orders: bool, start: str | None = None) -> None:
        self._chains = chains
        self._all_orders = all_orders
        inserted = insertion_order(chains)
        self._letters = chains.spell(inserted)
        self._plan = Plan(chains, inserted)
        self._idle = [new_search(self._plan)]
        self._root_bound = self._idle[0].child_bounds(b"")[0]
        self._start = self.empty()
        self.start_from(start or self._letters)

        self._depth = min(max(len(inserted) - QUICK_LETTERS, 0), UNIT_DEPTH)
        self._rungs = RUNGS if self._depth > RUNG_DEPTH else 0
        self.units: int = self._rungs * factorial(RUNG_DEPTH) + factorial(self._depth)
        self.quick = self.units == 1

    def __reduce__(self) -> tuple[Any, ...]:
        start = order_at(bytes.fromhex(self._start["paths"][0]), self._letters)
        return ProveJob, (self._chains, self._all_orders, start)

    def start_from(self, order: str) -> None:
        """Offer an order to beat. It is scored here, so the proof trusts nobody's figure."""
        chains = self._chains
        kept = chains.kept([chains.letters.index(letter) for letter in order])
        path = path_to(order, self._letters).hex()
        offer = Tally(score=int(chains.weights[kept].sum()), paths=[path], ceilings={})
        self._start = self.combine(self._start, offer)

    def parameters(self) -> dict[str, Json]:
        return {
            "words_sha256": self._chains.digest(),
            "letters": self._letters,
            "all_orders": self._all_orders,
        }

    @staticmethod
    def empty() -> Tally:
        return Tally(score=-1, paths=[], ceilings={})

    @staticmethod
    def combine(first: Tally, second: Tally) -> Tally:
        best, other = (first, second) if first["score"] >= second["score"] else (second, first)
        paths = best["paths"]
        if other["score"] == best["score"] and other["paths"]:
            paths = list(dict.fromkeys(sorted(paths + other["paths"])))[: MAX_ORDERS + 1]
        ceilings = dict(first["ceilings"])
        for rung, ceiling in second["ceilings"].items():
            ceilings[rung] = max(ceiling, ceilings.get(rung, ceiling))
        return Tally(score=best["score"], paths=paths, ceilings=ceilings)

    def work(self, units: range, turn: Turn) -> Outcome:
        deadline = time.monotonic() + turn.seconds
        try:
            search = self._idle.pop()
        except IndexError:
            search = new_search(self._plan)
        done, tally, paused = 0, self.empty(), turn.paused
        for number in units:
            unit = self._unit(number, [self._start, turn.so_far, tally], paused)
            while not (finished := unit.advance(search, turn.stop)):
                if turn.stop[0] or time.monotonic() >= deadline:
                    break
            if not finished:
                paused = unit.paused()
                break
            done, tally, paused = done + 1, self.combine(tally, unit.tally), None
            if time.monotonic() >= deadline:
                break
        self._idle.append(search)
        return Outcome(done, tally, paused)

    def _unit(self, number: int, known: list[Tally], paused: Json) -> "_Unit":
        rung = min(number // factorial(RUNG_DEPTH), self._rungs)
        index = number - rung * factorial(RUNG_DEPTH)
        size = len(self._letters)
        if rung < self._rungs:
            height = self._height(rung, max(tally["score"] for tally in known))
            return _RungUnit(_nth_path(index, RUNG_DEPTH, size), known, paused, rung, height)
        room = MAX_ORDERS + 1 if self._all_orders else 1
        return _Unit(_nth_path(index, self._depth, size), self._depth, known, paused, room)

    def _height(self, rung: int, best: int) -> int:
        """The score that a rung rules out. Any figure is sound; one above the root's is free."""
        ratio = self._root_bound / max(best, 1)
        above, height = (
            int(max(best, 1) * ratio ** (percent / 100)) for percent in _PERCENTS[rung : rung + 2]
        )
        return height if best + 1 < height < above else self._root_bound + 1

    def best_so_far(self, standing: Standing) -> tuple[Tally, int]:
        """All that an unfinished run has found, and a bound on every order."""
        tally = self.combine(self._start, standing.tally)
        for paused in standing.paused.values():
            tally = self.combine(tally, paused["tally"])
        climbed = min(standing.first_open // factorial(RUNG_DEPTH), self._rungs)
        ceilings = [tally["ceilings"][str(rung)] for rung in range(climbed)]
        return tally, max(tally["score"], min([self._root_bound, *ceilings]))


def _nth_path(index: int, depth: int, size: int) -> bytearray:
    """The first path below a node. The nodes of one depth are numbered in order of their paths."""
    path = bytearray(size)
    for level in reversed(range(depth)):
        index, path[level] = divmod(index, level + 1)
    return path


class _Unit:
    """The search below one node, for the `room` least paths of the best score."""

    def __init__(
        self, path: bytearray, depth: int, known: Iterable[Tally], paused: Json, room: int
    ) -> None:
        self._path, self._depth, self._room = path, depth, room
        self.tally = ProveJob.empty()
        if paused is not None:
            self._path, begun = bytearray.fromhex(paused["path"]), paused["tally"]
            self.tally = Tally(
                score=begun["score"], paths=list(begun["paths"]), ceilings=dict(begun["ceilings"])
            )
        self._known = [*known, self.tally]

    def paused(self) -> Json:
        return {"path": self._path.hex(), "tally": self.tally}

    def _need(self) -> int:
        """A known score must be beaten once enough orders with lesser paths have it."""
        path, room = self._path.hex(), self._room
        return max(
            tally["score"] + (len(tally["paths"]) >= room and tally["paths"][room - 1] < path)
            for tally in self._known
        )

    def advance(self, search: "_proof32.Search", stop: bytearray) -> bool:
        """Search for a moment, or up to the next order. True when the unit is finished."""
        paths, last_tie = self.tally["paths"], None
        if self._room > 1:
            last_tie = bytes.fromhex(paths[-1]) if paths else bytes(len(self._path))
        score = search.advance(self._path, self._depth, self._need(), last_tie, EFFORT, stop)
        if score >= 0:
            if score > self.tally["score"]:
                self.tally["score"] = score
                paths.clear()
            paths.append(self._path.hex())
            self._path[-1] += 1
        return score == _proof32.EXHAUSTED


class _RungUnit(_Unit):
    """The search below one node, for orders that reach the rung and beat all that are known."""

    def __init__(
        self, path: bytearray, known: Iterable[Tally], paused: Json, rung: int, height: int
    ) -> None:
        super().__init__(path, RUNG_DEPTH, known, paused, room=1)
        self._height = max(height, *(tally["score"] + 1 for tally in self._known))
        ceilings = self.tally["ceilings"]
        ceilings[str(rung)] = max(self._height - 1, ceilings.get(str(rung), 0))

    def _need(self) -> int:
        return max(self._height, self.tally["score"] + 1)
