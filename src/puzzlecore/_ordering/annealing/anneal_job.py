"""Annealing as a long job. A unit is a restart, which can pause at any step."""

import hashlib
import math
import struct
import time
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any, ClassVar, Generic

from puzzlecore._ordering.annealing.anneal_method import (
    AnnealMethod,
    AnnealSettings,
    NotBuiltYetError,
    Problem,
    Restart,
)
from puzzlecore._run.fields import text, typed, whole
from puzzlecore._run.job import Job, Json, Outcome, RunState, Summary, Turn


class AnnealJob(Job, Generic[Problem]):
    """A puzzle's subclass has its `kind`, `methods`, `parameters`, `result_of` and spelling.

    A tally has the number of `restarts`, their best `score`, the `hits` that reached it, its
    `orders`, each after the first restart to find it, and the `records`: the steps that beat all
    before them, with the restarts laid end to end. Without a restart, its score means nothing.
    """

    methods: ClassVar[Sequence[AnnealMethod[Any]]]
    most_ties: ClassVar[int] = 1000  # A tally is cut here, so another figure makes a new scheme.
    extended_by = "restarts"
    punctual = True

    def __init__(
        self,
        method: AnnealMethod[Problem],
        problem: Problem,
        settings: AnnealSettings,
        result_parameters: dict[str, Json],
    ) -> None:
        """`result_parameters` has "method", "steps", and all else that `result_of` reads.

        They are apart from `parameters`, since only a checkpoint needs the problem's slow hash.
        """
        self.method, self.problem, self.settings = method, problem, settings
        self.result_parameters = result_parameters
        self.scheme, self.units = method.scheme, settings.restarts

    @abstractmethod
    def spell(self, order: Sequence[int]) -> str:
        """An order as tallies hold it, for those who read a checkpoint without its problem."""

    @classmethod
    def shown_score(cls, parameters: dict[str, Json], points: int) -> float:
        """The score that users see."""
        return points

    @classmethod
    def method_named(cls, name: str) -> AnnealMethod[Any]:
        return {method.name: method for method in cls.methods}[name]

    @classmethod
    def check_stored(cls, parameters: dict[str, Json], state: RunState) -> None:
        """The rest of a paused restart is checked when it resumes."""
        cls.method_named(parameters["method"])
        whole(parameters["steps"])
        tally = state.tally
        if whole(tally["restarts"]):
            whole(tally["hits"], 1, tally["restarts"])
            whole(len(typed(tally["orders"], list)), 1, cls.most_ties)
            for number, order in tally["orders"]:
                whole(number)
                text(order, longest=len(order))
            _check_scores(tally["score"], tally["records"])
        for saved in state.paused.values():
            text(order := saved.get("best", ""), longest=len(order))
            _check_scores(saved["best_score"], saved["records"])

    def result(self, state: RunState) -> Any:
        return self.result_of(self.result_parameters, self.best_so_far(state))

    def result_so_far(self, state: RunState) -> Any:
        return self.result(state)

    def settled(self, tally: Json) -> bool:
        return bool(tally["restarts"]) and self._reaches_target(tally["score"])

    def _reaches_target(self, score: int | None) -> bool:
        target = self.settings.target
        return target is not None and score is not None and score >= target

    def work(self, units: range, turn: Turn) -> Outcome:
        deadline = time.monotonic() + turn.seconds

        def out_of_time() -> bool:
            return bool(turn.stop[0]) or time.monotonic() >= deadline

        tally = self.empty()
        for done, number in enumerate(units):
            restart = self._restart(number, None if done else turn.paused)
            try:
                while not restart.advance(turn.stop, out_of_time):
                    if self._reaches_target(restart.best_score):
                        break
                    if out_of_time():
                        return Outcome(done, tally, self._paused(restart, turn.so_far))
            except NotBuiltYetError:
                return Outcome(done, tally, self._paused(restart, turn.so_far))
            found = self._found(restart, turn.so_far)
            tally = self.combine(tally, self._tally_of(self.result_parameters, number, found))
            if out_of_time() or self.settled(tally):
                return Outcome(done + 1, tally)
        return Outcome(len(units), tally)

    def _restart(self, number: int, paused: Json = None) -> Restart:
        if paused:
            return self.method.resume(self.problem, self.settings, number, paused)
        order, random = drawn_start(self.settings.seed, number, self.problem.size)
        if self.settings.start is not None:
            order = list(self.settings.start)
        return self.method.begin(self.problem, self.settings, number, order, random)

    def _found(self, restart: Restart, so_far: Json) -> dict[str, Json]:
        """Records that an earlier restart has beaten are left out, to keep checkpoints small."""
        records = [list(record) for record in restart.records]
        if so_far["restarts"]:
            records = [record for record in records if record[1] > so_far["score"]]
        best = self.spell(restart.best_order)
        return {"best": best, "best_score": restart.best_score, "records": records}

    def _paused(self, restart: Restart, so_far: Json) -> Json:
        if restart.best_score is None:
            return None
        return restart.saved() | self._found(restart, so_far)

    @classmethod
    def _tally_of(cls, parameters: dict[str, Json], number: int, found: Json) -> Json:
        first = cls.method_named(parameters["method"]).steps_before(parameters["steps"], number)
        return {
            "restarts": 1,
            "score": found["best_score"],
            "hits": 1,
            "orders": [[number, found["best"]]],
            "records": [[first + step, score] for step, score in found["records"]],
        }

    def best_so_far(self, state: RunState) -> Json:
        """The tally with the restarts that are under way. It always has an order."""
        tally = self.all_found(self.result_parameters, self._all_spelled(state))
        if tally["restarts"]:
            return tally
        start = self._restart(0).best_order
        score = self.problem.score(start)
        found = {"best": self.spell(start), "best_score": score, "records": [[0, score]]}
        return self._tally_of(self.result_parameters, 0, found)

    def _all_spelled(self, state: RunState) -> RunState:
        """The first release did not spell the best orders of paused restarts."""
        paused = dict(state.paused)
        for number, saved in state.paused.items():
            if "best" not in saved:
                best = self.spell(self._restart(number, saved).best_order)
                paused[number] = saved | {"best": best}
        return state._replace(paused=paused)

    @classmethod
    def all_found(cls, parameters: dict[str, Json], state: RunState) -> Json:
        spelled = [item for item in state.paused.items() if "best" in item[1]]
        tallies = [cls._tally_of(parameters, *item) for item in spelled]
        return reduce(cls.combine, tallies, state.tally)

    @classmethod
    def summary(cls, parameters: dict[str, Json], state: RunState) -> Summary:
        tally = cls.all_found(parameters, state)
        scores = [saved["best_score"] for saved in state.paused.values()]
        scores += [tally["score"]] if tally["restarts"] else []
        if not scores:
            return Summary()
        is_spelled = tally["restarts"] and tally["score"] == max(scores)
        order = tally["orders"][0][1] if is_spelled else None
        return Summary(order=order, score=cls.shown_score(parameters, max(scores)))

    def live_summary(self, state: RunState) -> Summary:
        return self.summary(self.result_parameters, self._all_spelled(state))

    @staticmethod
    def empty() -> Json:
        return {"restarts": 0, "score": None, "hits": 0, "orders": [], "records": []}

    @classmethod
    def combine(cls, first: Json, second: Json) -> Json:
        if not first["restarts"] or not second["restarts"]:
            return first if first["restarts"] else second
        score = max(first["score"], second["score"])
        best = [tally for tally in (first, second) if tally["score"] == score]
        ties = _first_of_each(sorted(tie for tally in best for tie in tally["orders"]))
        return {
            "restarts": first["restarts"] + second["restarts"],
            "score": score,
            "hits": sum(tally["hits"] for tally in best),
            "orders": ties[: cls.most_ties],
            "records": _rising(first["records"] + second["records"]),
        }


def drawn_start(seed: int, restart: int, size: int) -> tuple[list[int], int]:
    """The random order and the random state with which a restart begins."""
    digest = hashlib.shake_128(f"{seed:x} {restart:x}".encode()).digest(8 * size + 8)
    random, *ranks = struct.unpack(f"<{size + 1}Q", digest)
    return sorted(range(size), key=ranks.__getitem__), random


def _check_scores(best: Json, records: Json) -> None:
    typed(best, int)
    for step, score in typed(records, list):
        whole(step, most=math.inf)
        whole(score, -math.inf, best)


def _first_of_each(ties: Iterable[list[Any]]) -> list[list[Any]]:
    by_order: dict[str, list[Any]] = {}
    for tie in ties:
        by_order.setdefault(tie[1], tie)
    return list(by_order.values())


def _rising(records: Iterable[list[int]]) -> list[list[int]]:
    """A restart's first step is also the last of the one before. Only the better counts."""
    kept: list[list[int]] = []
    for record in sorted(records, key=lambda record: (record[0], -record[1])):
        if not kept or record[1] > kept[-1][1]:
            kept.append(record)
    return kept
