"""A walk on rounded weights, whose best order is scored again with the exact ones."""

from typing import TYPE_CHECKING

from puzzlecore._ordering.annealing.anneal_method import NEVER, GiveUp, Restart
from puzzlecore._ordering.chains import ChainProblem, ExactWeights
from puzzlecore._run.job import Json

if TYPE_CHECKING:
    from puzzlecore._ordering.annealing.walks.walk_method import WalkRestart


class RescoredRestart(Restart):
    """Its scores and its target are exact amounts, and those of its walk are points."""

    def __init__(self, walk: "WalkRestart", problem: ChainProblem, exact: ExactWeights) -> None:
        self._walk, self._problem, self._subpoints = walk, problem, exact.subpoints
        self._least = NEVER  # The fewest points of an order that may reach the target.
        if (target := walk.settings.target) is not None:
            self._least = min(NEVER, -((problem.rounded_away - target) // exact.subpoints))
        self._rescored_at: int | None = None
        self._score: int | None = None
        self._rescore()

    @property
    def best_order(self) -> bytes:
        return self._walk.best_order

    @property
    def best_score(self) -> int | None:
        return self._score

    def advance(self, stop: bytearray, give_up: GiveUp) -> bool:
        """The walk pauses at each new best that may reach the target, for the job to judge."""
        points = self._walk.best_score
        self._walk.target = self._least if points is None else max(self._least, points + 1)
        is_over = self._walk.advance(stop, give_up)
        self._rescore()
        return is_over

    def _rescore(self) -> None:
        """Earlier records have no orders left to score, and stay rounded."""
        if self._rescored_at == self._walk.best_score:
            return
        self._rescored_at, score = self._walk.best_score, self._problem.score(self.best_order)
        *earlier, (last_step, _) = self._walk.records
        records = [(step, points * self._subpoints) for step, points in earlier]
        self.records = [*(record for record in records if record[1] < score), (last_step, score)]
        self._score = score

    def saved(self) -> dict[str, Json]:
        return {"rounded": self._walk.saved() | {"records": list(map(list, self._walk.records))}}
