"""What the breeding kernel is told and what it keeps. breeding.pyx explains the fields."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing.anneal_method import NEVER
from puzzlecore._ordering.annealing.walks.walk_state import check_counts, check_scores, loaded_order
from puzzlecore._run.job import Json


class BreedingPlan(NamedTuple):
    members: int
    steps: int
    heats: NDArray[np.float64]  # Each child draws a row, which has a temperature for each item.
    cooling: float
    target: int = NEVER


class PopulationState(NamedTuple):
    members: tuple[tuple[bytes, int], ...] = ()  # Each an order and its score.
    spread: int = 0
    parent_score: int | None = None  # Old checkpoints have -1, which no chains can score.
    heat: int = 0

    def saved(self) -> dict[str, Json]:
        members = [[order.hex(), score] for order, score in self.members]
        return self._asdict() | {"members": members}

    @classmethod
    def loaded(cls, saved: Json, size: int) -> "PopulationState":
        """Raises ValueError, TypeError or KeyError unless it is sound for `size` items."""
        members = tuple((loaded_order(digits, size), score) for digits, score in saved["members"])
        state = cls(**saved)._replace(members=members)
        check_counts([state.spread, state.heat])
        check_scores(score for _, score in members)
        check_scores([] if state.parent_score is None else [state.parent_score])
        return state
