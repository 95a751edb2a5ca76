"""What the units of a proof find, as checkpoints hold it. Scores are in points.

Among orders of one score, those with the least paths are reported, whoever finds them and whenever.
"""

import math
from collections.abc import Iterable
from typing import NotRequired, TypedDict

import numpy as np

from puzzlecore._run.fields import typed, whole
from puzzlecore._run.job import Json

MAX_ORDERS = 100_000  # A tally is cut here, so another figure makes a new scheme.
BELOW_ALL = -1  # Chains have no negative weight, so every order beats this score.
ROOT = "root"  # The ceiling that holds for all units.
UNDECIDED = "undecided"  # Orders that score up to this ceiling were too close to be told apart.


class Orders(TypedDict):
    score: int  # The best found. Without paths, it is BELOW_ALL.
    paths: list[str]  # The least that have it, in hexadecimal, sorted: up to MAX_ORDERS + 1.


class Tally(Orders):
    ceilings: dict[str, int]  # By rung: its units hold nothing above this and the best score.
    known: NotRequired[Orders]  # The best that the units had to beat, wherever it lies.


def empty() -> Tally:
    return Tally(score=BELOW_ALL, paths=[], ceilings={})


def combine(first: Tally, second: Tally) -> Tally:
    best = best_of(first, second)
    ceilings = dict(first["ceilings"])
    for rung, ceiling in second["ceilings"].items():
        ceilings[rung] = max(ceiling, ceilings.get(rung, ceiling))
    tally = Tally(score=best["score"], paths=best["paths"], ceilings=ceilings)
    if known := [part["known"] for part in (first, second) if "known" in part]:
        tally["known"] = leader(known)
    return tally


def best_of(first: Orders, second: Orders) -> Orders:
    best, other = (first, second) if first["score"] >= second["score"] else (second, first)
    paths = best["paths"]
    if other["score"] == best["score"] and other["paths"]:
        paths = list(dict.fromkeys(sorted(paths + other["paths"])))[: MAX_ORDERS + 1]
    return Orders(score=best["score"], paths=paths)


def leader(candidates: Iterable[Orders]) -> Orders:
    """The one order that is preferred, if there is any."""
    best = min(candidates, key=lambda orders: (-orders["score"], orders["paths"][:1]))
    return Orders(score=best["score"], paths=best["paths"][:1])


def orders_in(*tallies: Tally) -> list[Orders]:
    """Those that were found, and those that were known."""
    return [*tallies, *(tally["known"] for tally in tallies if "known" in tally)]


def check_tally(tally: Json, size: int) -> None:
    """Raise unless this, from a file, is a tally for so many items."""
    for orders in orders_in(tally):
        paths = typed(orders["paths"], list)
        whole(orders["score"], 0 if paths else BELOW_ALL, math.inf)
        gaps = np.frombuffer(bytes.fromhex("".join(paths)), np.uint8).reshape(len(paths), size)
        if any(len(path) != 2 * size for path in paths) or np.any(gaps > np.arange(size)):
            raise ValueError("no order has such a path")
    for ceiling in typed(tally["ceilings"], dict).values():
        whole(ceiling, BELOW_ALL, math.inf)


def undecided(*tallies: Tally) -> int:
    return max(tally["ceilings"].get(UNDECIDED, BELOW_ALL) for tally in tallies)


def agree(first: Tally, second: Tally) -> bool | None:
    """Two runs of the same units may start from different orders, and so find different ones.

    But neither may have missed an order of the other's that beats all that it knew.
    """
    if "known" not in first or "known" not in second:  # It does not say what it had to beat.
        found = [(tally["score"], tally["paths"][:1]) for tally in (first, second)]
        return True if found[0] == found[1] else None
    bests = [max(leader(orders_in(tally))["score"], undecided(tally)) for tally in (first, second)]
    if first["score"] > bests[1] or second["score"] > bests[0]:
        return False
    return True if bests[0] == bests[1] else None
