"""Temperatures and effort, derived from the word list. Seeds and checkpoints rest on these."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

from puzzlecore.alphabet._annealing import annealers as _annealers
from puzzlecore.alphabet._annealing.annealers import State
from puzzlecore.alphabet._chains import Chains

NEVER = 1 << 62
FEW_LETTERS = 10  # Up to here restarts cost next to nothing.
CLIMB_SWEEPS = 4  # From a fixed order to one near a local best. A sweep is a step for each letter.


class Schedule(NamedTuple):
    hot: float
    cooling: float  # The temperature falls by a factor of exp(-cooling) a step,
    quench: int  # and is 0 from this step of a cooling on.
    patience: int  # After so many steps at 0 without gain, shake the best order and cool again.
    target: int


GREEDY = Schedule(0.0, 0.0, 0, NEVER, NEVER)

# As shares of what a move typically loses near a local best. Shakes do the far travel, so
# reinsertion needs only enough heat to settle each well; one long cooling must start from a melt.
SHAKEN_HOT, SHAKEN_COLD, SHAKEN_SWEEPS = 1 / 12, 1 / 36, 2
SINGLE_HOT, SINGLE_COLD = 1 / 6, 1 / 100
QUENCHED_SHARE = 8  # The last part in so many of a single cooling is at temperature 0.

_typical_losses: WeakKeyDictionary[Chains, int] = WeakKeyDictionary()


def default_steps(method: str, size: int) -> int:
    """Enough for a restart to reach the best score more often than not, on real lists."""
    return (8 if method == "reinsert" else 6) * size * max(size, 26)


def default_restarts(method: str, size: int) -> int:
    if method == "reinsert":
        return 8
    # Without shakes, only luck finds the order that keeps one long, heavy word.
    return 32 if size > FEW_LETTERS else 512


def schedule_for(
    chains: Chains, method: str, steps: int, temperature: float | None, target: int | None
) -> Schedule:
    greedy = GREEDY._replace(target=NEVER if target is None else min(target, NEVER))
    if temperature == 0 or steps == 0:
        return greedy
    if chains not in _typical_losses:
        _typical_losses[chains] = _typical_loss(chains)
    loss, size = _typical_losses[chains], len(chains.letters)
    if method == "reinsert" and temperature is None:
        cooled = _cooled(greedy, loss * SHAKEN_HOT, loss * SHAKEN_COLD, SHAKEN_SWEEPS * size)
        return cooled._replace(patience=size)
    hot = loss * SINGLE_HOT if temperature is None else temperature
    return _cooled(greedy, hot, min(hot, loss * SINGLE_COLD), steps - steps // QUENCHED_SHARE)


def _cooled(schedule: Schedule, hot: float, cold: float, steps: int) -> Schedule:
    # Rounded, since the last bits of a logarithm differ between machines.
    span = round(math.log(hot) - math.log(cold), 2)
    return schedule._replace(hot=hot, cooling=span / steps, quench=steps)


def _typical_loss(chains: Chains) -> int:
    """The median loss of the moves that lose anything, near a local best; 1 if none does."""
    annealer, size = _annealers.reinsert(chains), len(chains.letters)
    start = State.at(bytes(range(size)), random=0)
    climbed = State(*annealer.advance(start, GREEDY, CLIMB_SWEEPS * size, bytearray(1))[0])
    losses = []
    for source in range(size):
        scores = annealer.place_scores(climbed.order, source)
        losses += [scores[source] - score for score in scores if score < scores[source]]
    return sorted(losses)[len(losses) // 2] if losses else 1
