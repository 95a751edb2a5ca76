"""The three methods behind one face, which takes a restart a little further."""

from typing import TYPE_CHECKING

from puzzlecore._ordering.annealing import annealers, memetic
from puzzlecore._ordering.annealing.schedule import (
    Breeding,
    Schedule,
    breeding_for,
    restart_steps,
    schedule_for,
)
from puzzlecore._ordering.annealing.state import Brood, Progress, State
from puzzlecore._run.job import Json
from puzzlecore.alphabet._keep import Rules

if TYPE_CHECKING:
    from puzzlecore._ordering.annealing.walk import Walker

METHODS = ("memetic", "reinsert", "classic")

WORK_A_CALL = 1 << 28  # Steps times chains between looks at the clock: a twentieth of a second.
STEP_OVERHEAD = 5000  # What a step costs beside its chains, in chains.
CLASSIC_STEP_COST = 4  # In reinsertion steps.
CLIMB_COST = 16  # The same, for the step that is a whole climb on a list of pairs.
STOPGAP_SWEEPS = 4  # They give a fair order, should time run out while the full tables are built.


class Method:
    """For one turn of one worker. Until its tables are built, it raises `NotBuiltYetError`."""

    def __init__(self, rules: Rules, settings: dict[str, Json], give_up: annealers.GiveUp) -> None:
        chains, name = rules.chains, settings["method"]
        self._chains, self._name, self._give_up = chains, name, give_up
        self._steps: int = settings["steps"]
        self._before = rules.before.tobytes() if rules else b""
        on_matrix = name == "memetic" and annealers.has_only_pairs(chains)
        self._matrix = annealers.matrix(chains) if on_matrix else None
        cost = CLIMB_COST if on_matrix else CLASSIC_STEP_COST if name == "classic" else 1
        work_a_step = cost * (len(chains) + STEP_OVERHEAD)
        self._steps_a_call = max(len(chains.letters), WORK_A_CALL // work_a_step)

        self._plan: Breeding | Schedule
        heat, target = settings["temperature"], settings["target"]
        if name == "memetic":
            self._plan = breeding_for(chains, self._steps, target, give_up)
        else:
            heat = None if heat is None else chains.scale.temperature(heat)
            self._plan = schedule_for(chains, name, self._steps, heat, target, give_up)

    def advance(self, restart: int, progress: Progress, stop: bytearray) -> Progress:
        state, brood, records = progress
        until = min(
            restart_steps(self._name, self._steps, restart), state.step + self._steps_a_call
        )
        stopgap_steps = STOPGAP_SWEEPS * len(self._chains.letters)
        walker: Walker
        if self._matrix:
            walker = self._matrix
        elif self._name == "classic":
            walker = annealers.classic(self._chains, self._give_up)
        elif state.step < stopgap_steps:
            walker, until = (
                annealers.stopgap(self._chains, self._give_up),
                min(until, stopgap_steps),
            )
        else:
            walker = annealers.reinsert(self._chains, self._give_up)

        if isinstance(self._plan, Schedule):
            fields, new = walker.advance(state, self._plan, until, stop, self._before)
            return Progress(State(*fields), brood, records + new)
        plan = self._plan.of_restart(restart)
        (fields, new), bred = memetic.advance(walker, state, brood, plan, until, stop, self._before)
        return Progress(State(*fields), Brood(*bred), records + new)
