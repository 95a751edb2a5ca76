"""Anneal: the twins of both kernels, which take the same steps from the same random state.

`chains` maps each chain to its weight, and `letters` has their letters, the commonest first.
`before` has every pair of letters whose first must stand before its second.
"""

import math
import random
from abc import ABC, abstractmethod
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from itertools import accumulate, combinations
from operator import or_

from puzzlecore.reference._random import SplitMix

Pairs = Collection[tuple[str, str]]


def decay(x: float) -> float:
    """exp(-x) to three digits, by arithmetic that rounds alike on every machine."""
    if x > 700:
        return 0.0
    part, whole = math.modf(x * 1.4426950408889634)
    return math.ldexp(1, -int(whole)) * (1 - part * (0.6915 - part * (0.2310 - part * 0.0395)))


def odds(loss: int, temperature: float) -> float:
    return decay(loss / temperature) if temperature else float(loss == 0)


class Annealer(ABC):
    """A walk from order to order as the temperature falls."""

    def __init__(self, chains: Mapping[str, int], letters: str, before: Pairs = ()) -> None:
        self.chains, self.letters, self._before = chains, letters, before
        self.order, self.score = list(letters), 0
        self.random = SplitMix(0)
        share = sum(chains.values()) // len(chains) + 1
        self._tickets = list(accumulate(weight + share for weight in chains.values()))
        self._listed = list(chains)

    @abstractmethod
    def begin(self, order: Sequence[str]) -> None:
        """Go to an order, and score it afresh."""

    @abstractmethod
    def step(self, number: int, temperature: float) -> None: ...

    def restart(
        self, start: str, seed: int, steps: int, schedule: tuple[float, float, int, int, int]
    ) -> tuple[int, str]:
        """The best score and order seen.

        The temperature starts at `hot`, falls by exp(-cooling) a step, and is 0 from step `quench`
        on. After `patience` more steps without gain, the best order is shaken and cooled again.
        """
        hot, cooling, quench, patience, target = schedule
        self.random = SplitMix(seed)
        self.begin(start)
        best_score, best_order, age = self.score, start, 0
        for number in range(steps):
            if best_score >= target:
                break
            before = self.score
            if age - quench >= patience:
                self.begin(self._obeying(self._shaken(best_order)))
                age = 0
            elif age < quench:
                self.step(number, hot * decay(cooling * age))
                age += 1
            else:
                self.step(number, 0)
                age = quench if self.score > before else age + 1
            if self.score > best_score:
                best_score, best_order = self.score, "".join(self.order)
        return best_score, best_order

    def _shaken(self, order: str) -> list[str]:
        """Either force a lost chain into order, or scatter a quarter of the letters."""
        for _ in range(8 * self.random.below(2)):
            if (rescued := self._rescued(order, self._drawn_chain())) != list(order):
                return rescued
        return self._scattered(order, len(order) // 4 + 1)

    def _drawn_chain(self) -> str:
        return self._listed[bisect(self._tickets, self.random.bits() % self._tickets[-1])]

    @staticmethod
    def _rescued(order: Sequence[str], chain: str) -> list[str]:
        in_turn = iter(chain)
        return [next(in_turn) if letter in chain else letter for letter in order]

    def _scattered(self, order: Sequence[str], letters: int) -> list[str]:
        scattered = list(order)
        for _ in range(letters):
            letter = scattered.pop(self.random.below(len(order)))
            scattered.insert(self.random.below(len(order)), letter)
        return scattered

    def _obeys(self, order: Sequence[str]) -> bool:
        return all(order.index(first) < order.index(second) for first, second in self._before)

    def _obeying(self, order: list[str]) -> list[str]:
        """Mend an order from a random end: each letter waits for those that it must follow."""
        if self._obeys(order):
            return order
        way = 1 if self.random.below(2) else -1
        waiting, placed = order[::way], []
        while waiting:
            free = (a for a in waiting if all((b, a)[::way] not in self._before for b in waiting))
            placed.append(next(free))
            waiting.remove(placed[-1])
        return placed[::way]

    def _open_places(self, letter: str) -> range:
        leaders = [self.order.index(first) for first, second in self._before if second == letter]
        followers = [self.order.index(second) for first, second in self._before if first == letter]
        return range(max(leaders, default=-1) + 1, min(followers, default=len(self.order)))


class Reinsert(Annealer):
    """Lift each letter out in turn, score every place for it, and draw one."""

    def __init__(self, chains: Mapping[str, int], letters: str, before: Pairs = ()) -> None:
        super().__init__(chains, letters, before)
        self._rests: dict[str, dict[tuple[str, str], list[tuple[str, int]]]] = {
            letter: defaultdict(list) for letter in letters
        }
        for chain, weight in chains.items():
            for left, letter, right in zip("^" + chain, chain, chain[1:] + "$", strict=False):
                self._rests[letter][left, right].append((chain.replace(letter, ""), weight))

    def begin(self, order: Sequence[str]) -> None:
        self.order = list(order)
        self.score = _kept_weight(list(self.chains.items()), {c: i for i, c in enumerate(order)})

    def place_scores(self, letter: str) -> list[int]:
        """For each place, the weight of the words with the letter that it keeps there."""
        others = [other for other in self.order if other != letter]
        ranks = {other: rank for rank, other in enumerate(["^", *others, "$"])}
        changes = [0] * len(ranks)
        for (before, after), rests in self._rests[letter].items():
            if ranks[before] < ranks[after]:
                weight = _kept_weight(rests, ranks)
                changes[ranks[before]] += weight
                changes[ranks[after]] -= weight
        return list(accumulate(changes[:-1]))

    def step(self, number: int, temperature: float) -> None:
        letter = self.letters[number % len(self.letters)]
        self._draw(letter, self.place_scores(letter), self._open_places(letter), temperature)

    def _draw(self, letter: str, scores: list[int], places: Sequence[int], heat: float) -> None:
        most = max(scores[place] for place in places)
        shares = list(accumulate(odds(most - scores[place], heat) for place in places))
        self._move(letter, scores, places[bisect(shares[:-1], shares[-1] * self.random.uniform())])

    def _move(self, letter: str, scores: list[int], place: int) -> None:
        source = self.order.index(letter)
        self.order.insert(place, self.order.pop(source))
        self.score += scores[place] - scores[source]


def _kept_weight(chains: list[tuple[str, int]], ranks: Mapping[str, int]) -> int:
    kept = 0
    for chain, weight in chains:
        previous = 0
        for letter in chain:
            if ranks[letter] < previous:
                break
            previous = ranks[letter]
        else:
            kept += weight
    return kept


class LossMatrix:
    """The chains that each pair of letters loses, as the bits of a Python int."""

    def __init__(self, chains: Mapping[str, int], letters: str) -> None:
        size = len(chains) // 8 + 1
        rows = {before: {after: bytearray(size) for after in letters} for before in letters}
        for index, chain in enumerate(chains):
            for early, late in combinations(chain, 2):
                rows[late][early][index // 8] |= 1 << index % 8
        self.loss = {
            before: {after: int.from_bytes(bits, "little") for after, bits in row.items()}
            for before, row in rows.items()
        }
        weights = list(chains.values())[::-1]
        self._total = sum(weights)
        self._weight_bits = [
            int("".join("01"[weight >> bit & 1] for weight in weights), 2)
            for bit in range(max(weights).bit_length())
        ]

    def lost_with(self, earlier: Sequence[str], letter: str) -> int:
        return reduce(or_, [self.loss[before][letter] for before in earlier], 0)

    def score(self, lost: int) -> int:
        by_bit = enumerate(self._weight_bits)
        return self._total - sum((lost & having).bit_count() << bit for bit, having in by_bit)


class Classic(Annealer):
    """Four moves, and two caches for each place: its letter's losses, and all up to there."""

    def __init__(self, chains: Mapping[str, int], letters: str, before: Pairs = ()) -> None:
        super().__init__(chains, letters, before)
        self._matrix = LossMatrix(chains, letters)
        self._own: list[int] = []
        self._unions: list[int] = []

    def begin(self, order: Sequence[str]) -> None:
        self.order = list(order)
        self._own, self._unions = self._caches(self.order, 0, len(order) - 1)
        self.score = self._matrix.score(self._unions[-1])

    def _caches(self, order: list[str], left: int, right: int) -> tuple[list[int], list[int]]:
        changed = [self._matrix.lost_with(order[:at], order[at]) for at in range(left, right + 1)]
        own = self._own[:left] + changed + self._own[right + 1 :]
        unions = self._unions[:left]
        for lost in own[left:]:
            unions.append(lost | unions[-1] if unions else lost)
        return own, unions

    def _moved(self, left: int, right: int) -> list[str]:
        order = self.order.copy()
        match self.random.below(4):
            case 0:
                order.insert(right, order.pop(left))
            case 1:
                order.insert(left, order.pop(right))
            case 2:
                order[left], order[right] = order[right], order[left]
            case _:
                for place in range(right, left, -1):
                    other = left + self.random.below(place - left + 1)
                    order[place], order[other] = order[other], order[place]
        return order

    def step(self, number: int, temperature: float) -> None:
        if len(self.order) < 2:
            return
        one, other = self.random.below(len(self.order)), self.random.below(len(self.order) - 1)
        left, right = sorted([one, other + (other >= one)])
        order = self._moved(left, right)
        if not self._obeys(order):
            return
        own, unions = self._caches(order, left, right)
        score = self._matrix.score(unions[-1])
        if score >= self.score or self.random.uniform() < odds(self.score - score, temperature):
            self.order, self.score, self._own, self._unions = order, score, own, unions


def climb(matrix: LossMatrix, rng: random.Random) -> tuple[int, str]:
    """From a random order, move each letter to its best place until none gains.

    This is no twin, but the quickest way that we know to a best order in plain Python.
    """
    letters = list(matrix.loss)
    order, best, idle = rng.sample(letters, len(letters)), -1, 0
    while idle < len(letters):
        letter = letters[0]
        letters = [*letters[1:], letter]
        order.remove(letter)
        anyway = reduce(or_, [matrix.lost_with(order[:at], c) for at, c in enumerate(order)], 0)
        ahead = accumulate([matrix.loss[other][letter] for other in order], or_, initial=anyway)
        behind = accumulate([matrix.loss[letter][other] for other in order[::-1]], or_, initial=0)
        scores = [matrix.score(a | b) for a, b in zip(ahead, list(behind)[::-1], strict=True)]
        idle = 1 if max(scores) > best else idle + 1
        best = max(scores)
        order.insert(scores.index(best), letter)
    return best, "".join(order)
