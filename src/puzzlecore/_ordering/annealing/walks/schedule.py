"""How a walk cools. Seeds and checkpoints rest on these figures."""

import math
from typing import NamedTuple

from puzzlecore._ordering.annealing.anneal_method import NEVER

# Temperatures are shares of what a move typically loses near a local best. Shakes do the far
# travel, so a shaken walk needs only enough heat to settle; one long cooling starts from a melt.
SHAKEN_HOT, SHAKEN_COLD, SHAKEN_SWEEPS = 1 / 12, 1 / 36, 2
SINGLE_HOT, SINGLE_COLD = 1 / 6, 1 / 100
QUENCHED_SHARE = 8  # The last eighth of a single cooling is at temperature 0.


class Schedule(NamedTuple):
    """By default, a greedy climb."""

    hot: float = 0.0
    cooling: float = 0.0  # The temperature falls by a factor of exp(-cooling) a step,
    quench: int = 0  # and is 0 from this step of a cooling on.
    patience: int = NEVER  # After so many steps at 0 without gain, shake the best and cool again.
    target: int = NEVER


def shaken_schedule(typical_loss: int, size: int) -> Schedule:
    hot, cold = typical_loss * SHAKEN_HOT, typical_loss * SHAKEN_COLD
    return _cooled(hot, cold, SHAKEN_SWEEPS * size)._replace(patience=size)


def single_cooling(typical_loss: int, steps: int, temperature: float | None) -> Schedule:
    hot = typical_loss * SINGLE_HOT if temperature is None else temperature
    return _cooled(hot, min(hot, typical_loss * SINGLE_COLD), steps - steps // QUENCHED_SHARE)


def _cooled(hot: float, cold: float, steps: int) -> Schedule:
    # Rounded, since the last bits of a logarithm differ between machines.
    span = round(math.log(hot) - math.log(cold), 2)
    return Schedule(hot, span / steps, steps)
