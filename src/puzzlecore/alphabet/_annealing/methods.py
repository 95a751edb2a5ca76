"""The three methods, behind one face: how long each restart is, and how to take it further."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from puzzlecore._run.job import Json
from puzzlecore.alphabet._annealing import annealers, memetic
from puzzlecore.alphabet._annealing.schedule import (
    Breeding,
    Schedule,
    breeding_for,
    restart_steps,
    schedule_for,
)
from puzzlecore.alphabet._annealing.state import Brood, Progress, State
from puzzlecore.alphabet._keep import Rules

if TYPE_CHECKING:
    from puzzlecore.alphabet._annealing.walk import Walker

METHODS = ("memetic", "reinsert", "classic")

WORK_A_CALL = 1 << 28  # Steps times chains between looks at the clock: a twentieth of a second.
STEP_OVERHEAD = 5000  # What a step costs beside its chains, in chains.
CLASSIC_STEP_COST = 4  # In reinsertion steps.
CLIMB_COST = 16  # The same, for the step that is a whole climb on a list of pairs.

# From a restart's number, its progress and the stop flag, to its progress a little later.
Advance: TypeAlias = Callable[[int, Progress, bytearray], Progress]


class _Call(NamedTuple):
    """What each call of a kernel is given."""

    settings: dict[str, Json]
    before: bytes
    steps: int

    def until(self, restart: int, state: State) -> int:
        length = restart_steps(self.settings["method"], self.settings["steps"], restart)
        return min(length, state.step + self.steps)


def prepare(rules: Rules, settings: dict[str, Json], give_up: annealers.GiveUp) -> Advance:
    """Build what the method needs, or raise `NotBuiltYetError`."""
    chains, method = rules.chains, settings["method"]
    on_matrix = method == "memetic" and annealers.has_only_pairs(chains)
    cost = CLIMB_COST if on_matrix else CLASSIC_STEP_COST if method == "classic" else 1
    steps = max(len(chains.letters), WORK_A_CALL // (cost * (len(chains) + STEP_OVERHEAD)))
    call = _Call(settings, rules.before.tobytes() if rules else b"", steps)
    walker: Walker
    if method == "memetic":
        walker = annealers.matrix(chains) if on_matrix else annealers.reinsert(chains, give_up)
        return partial(_breed, call, walker, breeding_for(chains, settings))
    walker = getattr(annealers, method)(chains, give_up)
    temperature, target = settings["temperature"], settings["target"]
    if temperature is not None:
        temperature = chains.scale.temperature(temperature)
    schedule = schedule_for(chains, method, settings["steps"], temperature, target, give_up)
    return partial(_walk, call, walker, schedule)


def _walk(
    call: _Call, walker: "Walker", plan: Schedule, restart: int, at: Progress, stop: bytearray
) -> Progress:
    fields, new = walker.advance(at.state, plan, call.until(restart, at.state), stop, call.before)
    return Progress(State(*fields), at.brood, at.records + new)


def _breed(
    call: _Call, walker: "Walker", first: Breeding, restart: int, at: Progress, stop: bytearray
) -> Progress:
    plan, until = first.of_restart(restart), call.until(restart, at.state)
    (fields, new), brood = memetic.advance(
        walker, at.state, at.brood, plan, until, stop, call.before
    )
    return Progress(State(*fields), Brood(*brood), at.records + new)
