"""Temperatures and effort, derived from the word list. Seeds and checkpoints rest on these."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing import annealers
from puzzlecore._ordering.annealing.state import State
from puzzlecore.alphabet._lists.chains import Chains

NEVER = 1 << 62
FEW_LETTERS = 10  # Up to here restarts cost next to nothing.
CLIMB_SWEEPS = 4  # From a fixed order to one near a local best. A sweep is a step for each letter.


class Schedule(NamedTuple):
    hot: float
    cooling: float  # The temperature falls by a factor of exp(-cooling) a step,
    quench: int  # and is 0 from this step of a cooling on.
    patience: int  # After so many steps at 0 without gain, shake the best order and cool again.
    target: int


class Breeding(NamedTuple):
    """The plan of a memetic restart."""

    members: int
    steps: int
    heats: NDArray[np.float64]  # Each child draws a row, which has a temperature for each letter.
    cooling: float
    target: int
    more_members: int = 0  # With each restart.

    def of_restart(self, restart: int) -> "Breeding":
        """From the plan of the first."""
        members = min(self.members + self.more_members * (_growth(restart) - 1), MOST_MEMBERS)
        return self._replace(members=members, steps=restart_steps("memetic", self.steps, restart))


class _Losses(NamedTuple):
    """What moves lose near a local best."""

    typical: int  # The median of those that lose anything; 1 if none does.
    by_letter: list[float]  # The mean over the letter's places.


GREEDY = Schedule(0.0, 0.0, 0, NEVER, NEVER)

# As shares of what a move typically loses near a local best. Shakes do the far travel, so
# reinsertion needs only enough heat to settle each well; one long cooling must start from a melt.
SHAKEN_HOT, SHAKEN_COLD, SHAKEN_SWEEPS = 1 / 12, 1 / 36, 2
SINGLE_HOT, SINGLE_COLD = 1 / 6, 1 / 100
QUENCHED_SHARE = 8  # The last part in so many of a single cooling is at temperature 0.

# How hard a list is cannot be known beforehand, so memetic restarts grow: each has more members,
# and the kth has k² times the steps of the first. On words the first has one member, which is
# quickest on an easy list.
LAST_GROWTH = 32
MOST_MEMBERS = 192
MORE_MEMBERS, FIRST_SWEEPS = 3, 200
MEMBERS_ON_PAIRS, FIRST_CLIMBS_A_LETTER = 12, 10
CHILD_HEATS = (1, 1 / 2, 2)  # Times SHAKEN_HOT. Which one suits a list varies.
CHILD_COOLING = 1.1  # Over its one warm sweep, to a third.

_measured: WeakKeyDictionary[Chains, _Losses] = WeakKeyDictionary()


def default_steps(method: str, chains: Chains) -> int:
    """Enough for a restart to reach the best score more often than not, on real lists."""
    size = len(chains.letters)
    if method == "memetic":
        return size * (FIRST_CLIMBS_A_LETTER if annealers.has_only_pairs(chains) else FIRST_SWEEPS)
    return (8 if method == "reinsert" else 6) * size * max(size, 26)


def default_restarts(method: str, size: int) -> int:
    if method != "classic":
        return 8 if method == "reinsert" else 4
    # Without shakes, only luck finds the order that keeps one long, heavy word.
    return 32 if size > FEW_LETTERS else 512


def _growth(restart: int) -> int:
    return min(restart + 1, LAST_GROWTH)


def restart_steps(method: str, steps: int, restart: int) -> int:
    return min(steps * _growth(restart) ** 2, NEVER) if method == "memetic" else steps


def steps_before(method: str, steps: int, restart: int) -> int:
    """Where a restart begins, with all laid end to end."""
    growing = min(restart, LAST_GROWTH)
    first = sum(restart_steps(method, steps, earlier) for earlier in range(growing))
    return first + (restart - growing) * restart_steps(method, steps, growing)


def breeding_for(
    chains: Chains, steps: int, target: int | None, give_up: annealers.GiveUp
) -> Breeding:
    size, target = len(chains.letters), _reachable(target)
    if annealers.has_only_pairs(chains):
        return Breeding(MEMBERS_ON_PAIRS, steps, np.zeros((1, size)), 0, target, MEMBERS_ON_PAIRS)
    typical, by_letter = _losses(chains, give_up)
    # At one temperature for all, heavy letters are frozen while light ones are molten.
    scales = np.array([[typical] * size, [math.sqrt(typical * loss) for loss in by_letter]])
    heats = np.array([row * (SHAKEN_HOT * by) for by in CHILD_HEATS for row in scales])
    return Breeding(1, steps, heats, CHILD_COOLING / size, target, MORE_MEMBERS)


def _reachable(target: int | None) -> int:
    return NEVER if target is None else min(target, NEVER)


def schedule_for(
    chains: Chains,
    method: str,
    steps: int,
    temperature: float | None,
    target: int | None,
    give_up: annealers.GiveUp = annealers.never,
) -> Schedule:
    greedy = GREEDY._replace(target=_reachable(target))
    if temperature == 0 or steps == 0:
        return greedy
    loss, size = _losses(chains, give_up).typical, len(chains.letters)
    if method == "reinsert" and temperature is None:
        cooled = _cooled(greedy, loss * SHAKEN_HOT, loss * SHAKEN_COLD, SHAKEN_SWEEPS * size)
        return cooled._replace(patience=size)
    hot = loss * SINGLE_HOT if temperature is None else temperature
    return _cooled(greedy, hot, min(hot, loss * SINGLE_COLD), steps - steps // QUENCHED_SHARE)


def _cooled(schedule: Schedule, hot: float, cold: float, steps: int) -> Schedule:
    # Rounded, since the last bits of a logarithm differ between machines.
    span = round(math.log(hot) - math.log(cold), 2)
    return schedule._replace(hot=hot, cooling=span / steps, quench=steps)


def _losses(chains: Chains, give_up: annealers.GiveUp) -> _Losses:
    if chains not in _measured:
        annealer, size = annealers.stopgap(chains, give_up), len(chains.letters)
        start = State.at(bytes(range(size)), random=0)
        order = State(*annealer.advance(start, GREEDY, CLIMB_SWEEPS * size, bytearray(1))[0]).order
        losses, by_letter = [], []
        for source in map(order.index, range(size)):
            scores = annealer.place_scores(order, source)
            losses += [scores[source] - score for score in scores if score < scores[source]]
            by_letter.append((size * max(scores) - sum(scores)) / size)
        _measured[chains] = _Losses(sorted(losses)[len(losses) // 2] if losses else 1, by_letter)
    return _measured[chains]
