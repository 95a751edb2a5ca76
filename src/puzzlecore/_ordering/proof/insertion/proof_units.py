"""One unit of a proof: the search below one node, which can pause at any node."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Protocol

import numpy as np

from puzzlecore._ordering.proof.insertion.proof_tally import BELOW_ALL, Orders, Tally, empty, leader
from puzzlecore._ordering.proof.insertion.search.proof_plan import ProofPlan
from puzzlecore._run.job import Json
from puzzlecore._simd import kernel

if TYPE_CHECKING:
    from puzzlecore._ordering.proof.insertion.search import search32, search64
else:
    search32, search64 = (
        kernel("_ordering.proof.insertion.search.search32"),
        kernel("_ordering.proof.insertion.search.search64"),
    )

EFFORT = 4_000_000  # Between looks at the clock: about a hundredth of a second.
EXHAUSTED, PAUSED = search32.EXHAUSTED, search32.PAUSED


class Searcher(Protocol):
    """The kernel's `TreeSearch`, or a search that is built on it."""

    first_bound: int

    def advance(
        self,
        path: bytearray,
        fixed: int,
        need: int,
        last_tie: bytes | None,
        effort: int,
        stop: bytearray,
    ) -> int: ...


def new_search(plan: ProofPlan) -> "search32.TreeSearch":
    return (
        search32.TreeSearch(plan) if plan.weights.dtype == np.int32 else search64.TreeSearch(plan)
    )


def is_ruled_out(
    search: Searcher,
    path: bytearray,
    depth: int,
    score: int,
    effort: int,
    stop: bytearray,
) -> bool:
    """Whether this much effort shows that no order below the node reaches the score."""
    return search.advance(path.copy(), depth, score, None, effort, stop) == EXHAUSTED


class Unit:
    """Finds the `room` least paths of the best score, unless they cannot match the known ones."""

    def __init__(
        self, path: bytearray, depth: int, known: Iterable[Orders], paused: Json, room: int
    ) -> None:
        self.path, self._depth, self._room = path, depth, room
        self.found = empty()
        if paused is not None:
            self.path, begun = bytearray.fromhex(paused["path"]), paused["tally"]
            self.found = Tally(
                score=begun["score"], paths=list(begun["paths"]), ceilings=dict(begun["ceilings"])
            )
        self._known = [*known, self.found]

    def tally(self) -> Tally:
        """Once it is finished."""
        return self.found

    def _need(self) -> int:
        """A known score must be beaten once enough orders with lesser paths have it."""
        path, room = self.path.hex(), self._room
        return max(
            orders["score"] + (len(orders["paths"]) >= room and orders["paths"][room - 1] < path)
            for orders in self._known
        )

    def advance(self, search: Searcher, obeys: Callable[[bytes], bool], stop: bytearray) -> bool:
        """Search for a moment, or up to the next order. True when the unit is finished."""
        paths, last_tie = self.found["paths"], None
        if self._room > 1:
            last_tie = bytes.fromhex(paths[-1]) if paths else bytes(len(self.path))
        score = search.advance(self.path, self._depth, self._need(), last_tie, EFFORT, stop)
        if score >= 0:
            if obeys(bytes(self.path)):
                if score > self.found["score"]:
                    self.found["score"] = score
                    paths.clear()
                paths.append(self.path.hex())
            self.path[-1] += 1
        return score == EXHAUSTED


class RungUnit(Unit):
    """Finds orders that reach the rung's height and beat all that are known."""

    def __init__(
        self,
        path: bytearray,
        depth: int,
        known: Iterable[Orders],
        paused: Json,
        rung: int,
        height: int,
    ) -> None:
        super().__init__(path, depth, known, paused, room=1)
        self._height = max(height, *(orders["score"] + 1 for orders in self._known))
        ceilings = self.found["ceilings"]
        ceilings[str(rung)] = max(self._height - 1, ceilings.get(str(rung), 0))

    def tally(self) -> Tally:
        """What a rung finds is only an order to beat. Its own unit will find it again."""
        return Tally(
            score=BELOW_ALL, paths=[], ceilings=self.found["ceilings"], known=leader(self._known)
        )

    def _need(self) -> int:
        return max(self._height, self.found["score"] + 1)


class SettledRungUnit(RungUnit):
    """One whose height is ruled out already."""

    def advance(self, search: Searcher, obeys: Callable[[bytes], bool], stop: bytearray) -> bool:
        return True
