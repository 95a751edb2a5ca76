"""The memetic method on a matrix, as `ranking.anneal` takes it, step for step.

A sweep offers each item a new place. A block of items is surveyed first, which names a stretch of
places for each. Then they move one after another, each by what it gains at that moment.
"""

import struct
from collections.abc import Sequence
from itertools import accumulate, combinations
from typing import NamedTuple, Protocol

from puzzlecore.reference._random import SplitMix

BLOCK = 32
STRETCH = 8
HALVES_ONCE_IN = 4


class BreedingTerms(Protocol):
    """What the kernel calls its plan."""

    steps: int
    capacity: int
    founder_sweeps: int
    child_sweeps: int
    founder_heat: float
    child_heat: float
    niche: float
    target: int


class ScoredOrder(NamedTuple):
    order: list[int]
    score: int


def single(number: float) -> float:
    """Rounded to a float of 32 bits, in which the kernel adds noise."""
    rounded: float = struct.unpack("f", struct.pack("f", number))[0]
    return rounded


def distance(order: Sequence[int], other: Sequence[int]) -> int:
    return sum(abs(place - other.index(item)) for place, item in enumerate(order))


class PlainSweeps:
    """`scales` has each item's unit of temperature, and `noises` draws of a Gumbel variable."""

    def __init__(
        self,
        cells: Sequence[Sequence[int]],
        scales: Sequence[float],
        noises: Sequence[float],
        random: SplitMix,
    ) -> None:
        self.cells, self.scales, self.noises, self.random = cells, scales, noises, random

    def score(self, order: Sequence[int]) -> int:
        return sum(self.cells[a][b] for a, b in combinations(order, 2))

    def gains(self, order: Sequence[int], item: int) -> list[int]:
        """What the item gains by standing after each of the order, and not before them all."""
        return list(accumulate(self.cells[past][item] - self.cells[item][past] for past in order))

    def peaks(self, order: Sequence[int], item: int) -> list[int]:
        gains = self.gains(order, item)
        return [max(gains[start : start + STRETCH]) for start in range(0, len(order), STRETCH)]

    def blocks(self) -> list[range]:
        items = range(len(self.cells))
        return [items[first : first + BLOCK] for first in items[::BLOCK]]

    def cold(self, order: list[int]) -> None:
        for block in self.blocks():
            surveyed = {item: self.peaks(order, item) for item in block}
            for item, peaks in surveyed.items():
                source, highest = order.index(item), max(0, *peaks)
                start = STRETCH * peaks.index(highest) if highest else 0
                others = order[:source] + order[source + 1 :]
                gains = [0, *self.gains(others, item)]
                if highest > gains[source]:
                    onward = range(source, min(start + STRETCH + 1, len(order)))
                    places = [source, *onward, *range(source, start - 1, -1)]
                    others.insert(max(places, key=gains.__getitem__), item)
                    order[:] = others

    def hot(self, order: list[int], heat: float) -> None:
        for block in self.blocks():
            noises = [self.draw_noises() for _ in order[::STRETCH]]
            surveyed = {item: self.peaks(order, item) for item in block}
            for item, peaks in surveyed.items():
                temperature = single(self.scales[item] * heat)
                own_noises = [drawn[item % BLOCK] for drawn in noises]
                start = STRETCH * noisy_best(peaks, own_noises, temperature)
                order.remove(item)
                gains = [0, *self.gains(order[start : start + STRETCH], item)]
                order.insert(start + noisy_best(gains, self.draw_noises(), temperature), item)

    def draw_noises(self) -> Sequence[float]:
        first = self.random.below(len(self.noises) - BLOCK)
        return self.noises[first : first + BLOCK]


def noisy_best(gains: Sequence[int], noises: Sequence[float], temperature: float) -> int:
    """With Gumbel noise, each is the best with odds of exp(gain / temperature)."""
    noisy = [
        single(single(gain) + single(noises[at] * temperature)) for at, gain in enumerate(gains)
    ]
    return noisy.index(max(noisy))


class PlainBreeder:
    """`component_of` numbers the strongly connected components so that no margin leads back."""

    def __init__(
        self, sweeps: PlainSweeps, plan: BreedingTerms, component_of: Sequence[int]
    ) -> None:
        self.sweeps, self.plan, self.component_of, self.random = (
            sweeps,
            plan,
            component_of,
            sweeps.random,
        )
        self.members: list[ScoredOrder] = []
        self.spread = 0

    def run(self, start: Sequence[int], is_cold: bool) -> tuple[list[int], list[tuple[int, int]]]:
        """The best order of a restart, and the step and the score of each new best."""
        order, plan, sweeps = (
            sorted(start, key=self.component_of.__getitem__),
            self.plan,
            self.sweeps,
        )
        best, records = order.copy(), [(0, sweeps.score(order))]
        cooling = 0 if is_cold else plan.founder_sweeps
        for step in range(1, plan.steps + 1):
            if records[-1][1] >= plan.target:
                break
            if cooling:
                sweeps.hot(order, single(self.heat(cooling)))
                cooling -= 1
                if not cooling:
                    order.sort(key=self.component_of.__getitem__)
                continue
            before = sweeps.score(order)
            sweeps.cold(order)
            if (score := sweeps.score(order)) > records[-1][1]:
                best, records = order.copy(), [*records, (step, score)]
            if score == before:
                self.admit(ScoredOrder(order, score), 1 - step / plan.steps)
                order, cooling = self.beget(order)
        return best, records

    def heat(self, cooling: int) -> float:
        if len(self.members) < self.plan.capacity:
            return self.plan.founder_heat * cooling / self.plan.founder_sweeps
        return self.plan.child_heat * cooling / self.plan.child_sweeps

    def admit(self, child: ScoredOrder, share_left: float) -> None:
        members = self.members
        if len(members) < self.plan.capacity:
            self.spread += distance(child.order, members[-1].order) if members else 0
            members.append(child)
            return
        niche = int(self.spread // len(members) * self.plan.niche * share_left)
        everyone = range(len(members))
        near = [at for at in everyone if distance(child.order, members[at].order) <= niche]
        loser = min(near or everyone, key=lambda at: members[at].score)
        if all(members[at].score <= child.score for at in (loser, *near)):
            members[loser] = child

    def beget(self, last: list[int]) -> tuple[list[int], int]:
        """The next order, and its number of hot sweeps."""
        members, below = self.members, self.random.below
        if len(members) < self.plan.capacity:
            order = last.copy()
            for place in range(len(order) - 1, 0, -1):
                other = below(place + 1)
                order[place], order[other] = order[other], order[place]
            return order, self.plan.founder_sweeps
        cooling = 1 + below(self.plan.child_sweeps)
        mother = max(below(len(members)), below(len(members)), key=lambda at: members[at].score)
        father = (mother + 1 + below(len(members) - 1)) % len(members)
        cross = self.cross_cycles if below(HALVES_ONCE_IN) else self.cross_halves
        return cross(members[mother].order, members[father].order), cooling

    def cross_cycles(self, mother: list[int], father: list[int]) -> list[int]:
        child: dict[int, int] = {}
        for start in range(len(mother)):
            if start not in child:
                place, parent = start, father if self.random.below(2) else mother
                while place not in child:
                    child[place] = parent[place]
                    place = mother.index(father[place])
        return [child[place] for place in range(len(mother))]

    def cross_halves(self, mother: list[int], father: list[int]) -> list[int]:
        words = [self.random.bits() for _ in mother[::64]]
        chosen = {item for item in mother if words[item // 64] >> item % 64 & 1}
        in_fathers_order = (item for item in father if item in chosen)
        return [next(in_fathers_order) if item in chosen else item for item in mother]
