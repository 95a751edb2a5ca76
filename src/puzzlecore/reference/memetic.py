"""The memetic search: the twin of its kernels, which takes the same steps from the same state.

`chains`, `letters` and `before` are as in `annealing`.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import NamedTuple

from puzzlecore.reference._random import SplitMix
from puzzlecore.reference.annealing import Pairs, Reinsert, decay

Plan = tuple[int, int, Sequence[Sequence[float]], float, int]


class _Member(NamedTuple):
    score: int
    order: list[str]


def _distance(one: list[str], other: list[str]) -> int:
    places = {letter: place for place, letter in enumerate(other)}
    return sum(abs(place - places[letter]) for place, letter in enumerate(one))


class Memetic(Reinsert):
    """Breed a population of locally best orders, and keep its members apart."""

    def __init__(self, chains: Mapping[str, int], letters: str, before: Pairs = ()) -> None:
        super().__init__(chains, letters, before)
        self._only_pairs = all(len(chain) <= 2 for chain in chains)
        self._gains = {
            letter: {a: chains.get(a + letter, 0) - chains.get(letter + a, 0) for a in letters}
            for letter in (letters if self._only_pairs else "")
        }
        self._members: list[_Member] = []
        self._spread = 0

    def run(self, start: str, seed: int, plan: Plan) -> tuple[int, str]:
        """The best score and order of one restart.

        The plan has the size of the population, the steps, the rows of temperatures by letter from
        which each child draws one, how fast a child cools, and the target.
        """
        capacity, steps, heats, cooling, target = plan
        size = len(self.letters)
        self.random, self._members = SplitMix(seed), []
        self.begin(start)
        best_score, best_order = self.score, start
        age, parent_score, heat = 0, -1, heats[0]
        for number in range(steps):
            if best_score >= target:
                break
            if age >= 2 * size:
                self._admit(_Member(self.score, self.order), capacity, 1 - number / steps)
                parent_score, child = self._bred(capacity)
                self.begin(self._obeying(child))
                age = 0
                if not self._only_pairs:
                    heat = heats[self.random.below(len(heats))]
            letter, previous = self.letters[number % size], self.score
            if self._only_pairs:
                self._climb()
                age = 2 * size
            elif age < size:
                self._quick_step(letter, heat[number % size] * decay(cooling * age))
                age += 1
            else:
                self._quick_step(letter, 0)
                if self.score == parent_score:
                    age = 2 * size
                else:
                    age = size if self.score > previous else age + 1 + (self.score < parent_score)
            if self.score > best_score:
                best_score, best_order = self.score, "".join(self.order)
        return best_score, best_order

    def _admit(self, child: _Member, capacity: int, share_left: float) -> None:
        members = self._members
        if len(members) < capacity:
            members.append(child)
            if len(members) == capacity:
                ring = pairwise([*members, members[0]])
                self._spread = sum(_distance(a.order, b.order) for a, b in ring) // capacity
            return
        niche = int(self._spread * share_left / 2)
        near = [at for at in range(capacity) if _distance(child.order, members[at].order) <= niche]
        rivals = [members[at].score for at in near] or [min(score for score, _ in members)]
        if child.score >= max(rivals):
            members[min(near or range(capacity), key=lambda at: members[at].score)] = child

    def _bred(self, capacity: int) -> tuple[int, list[str]]:
        """The score of the child's mother, and the child."""
        members, size, below = self._members, len(self.letters), self.random.below
        if len(members) < capacity:
            order = self.order.copy()
            for place in range(size - 1, 0, -1):
                other = below(place + 1)
                order[place], order[other] = order[other], order[place]
            return -1, order
        chosen = max(below(capacity), below(capacity), key=lambda at: members[at].score)
        score, mother = members[chosen]
        father = members[(chosen + 1 + below(capacity - 1)) % capacity].order
        if self._only_pairs:
            return score, self._scattered(self._crossed(mother, father), size // 8 + 1)
        way = below(10)
        if way < 4 and capacity > 1:
            return score, self._crossed(mother, father)
        if way < 8:
            return score, self._with_lost_chains(mother)
        if way < 9:
            first, last = sorted([below(size), below(size)])
            cut = first + 1 + below(last - first)
            swapped = mother[cut : last + 1] + mother[first:cut]
            return score, mother[:first] + swapped + mother[last + 1 :]
        return score, self._scattered(mother, size // 4 + 1)

    def _crossed(self, mother: list[str], father: list[str]) -> list[str]:
        """Each cycle of places that the parents fill with the same letters comes from one."""
        child = [
            ours if ours == theirs else "" for ours, theirs in zip(mother, father, strict=True)
        ]
        while "" in child:
            place, parent = child.index(""), (mother, father)[self.random.below(2)]
            while not child[place]:
                child[place], place = parent[place], mother.index(father[place])
        return child

    def _with_lost_chains(self, mother: list[str]) -> list[str]:
        """Force in a lost chain or two: of some that are drawn, the heaviest for its faults."""

        def faults(chain: str) -> int:
            return sum(mother.index(a) > mother.index(b) for a, b in pairwise(chain))

        def merit(chain: str) -> Fraction:
            return Fraction(self.chains[chain], faults(chain))

        child, draws = mother, 4 << self.random.below(5)
        for _ in range(1 + self.random.below(2)):
            if lost := list(filter(faults, [self._drawn_chain() for _ in range(draws)])):
                child = self._rescued(child, max(lost, key=merit))
        return child

    def _quick_step(self, letter: str, temperature: float) -> None:
        """A step that does not weigh the places that have next to no chance."""
        scores, places = self.place_scores(letter), self._open_places(letter)
        most, margin = max(scores[place] for place in places), int(6 * temperature)
        likely = [place for place in places if scores[place] >= most - margin]
        if margin:
            self._draw(letter, scores, likely, temperature)
        else:
            self._move(letter, scores, likely[self.random.below(len(likely))])

    def _climb(self) -> None:
        """On a list of pairs: move the letters that have a better place, until none moves."""
        previous = -1
        while self.score > previous:
            previous = self.score
            for letter in list(filter(self._is_hopeful, self.order)):
                scores, places = self._row_scores(letter), self._open_places(letter)
                best = max(reversed(places), key=scores.__getitem__)
                if scores[best] > scores[self.order.index(letter)]:
                    self._move(letter, scores, best)

    def _is_hopeful(self, letter: str) -> bool:
        scores = self._row_scores(letter)
        return max(scores) > scores[self.order.index(letter)]

    def _row_scores(self, letter: str) -> list[int]:
        gains = self._gains[letter]
        return list(accumulate([gains[a] for a in self.order if a != letter], initial=0))
