"""Annealing as a long job. A unit is a restart, which can pause at any step."""

import time
from collections.abc import Iterable
from functools import reduce
from types import MappingProxyType
from typing import Any

from puzzlecore._ordering.annealing.annealers import NotBuiltYetError
from puzzlecore._ordering.annealing.methods import Method
from puzzlecore._ordering.annealing.schedule import restart_steps, steps_before
from puzzlecore._ordering.annealing.state import Brood, Progress, State
from puzzlecore._run.job import Job, Json, Outcome, RunState, Summary, Turn
from puzzlecore.alphabet._keep import Rules
from puzzlecore.alphabet._lists.scale import Scale

MOST_TIES = 1000


class AnnealJob(Job):
    """A tally has the best score, its ties with the first restart to find each, and the records.

    A record is a step that beat all before it, with the restarts laid end to end.
    """

    kind = "anneal"
    hashed = MappingProxyType({"words_sha256": "word list"})
    extended_by = "restarts"

    def __init__(self, rules: Rules, settings: dict[str, Json]) -> None:
        self._rules, self._chains, self.settings = rules, rules.chains, settings
        self.scheme = f"{settings['method']}-1"
        self.units = settings["restarts"]

    def parameters(self) -> dict[str, Json]:
        return {**self._chains.parameters(), **self.settings, **self._rules.parameters()}

    def settled(self, tally: Json) -> bool:
        return self._is_enough(tally["score"])

    def _is_enough(self, score: int) -> bool:
        return self.settings["target"] is not None and score >= self.settings["target"]

    def work(self, units: range, turn: Turn) -> Outcome:
        deadline = time.monotonic() + turn.seconds

        def out_of_time() -> bool:
            return bool(turn.stop[0]) or time.monotonic() >= deadline

        tally = self.empty()
        resumed = turn.paused and Progress.unpacked(turn.paused, len(self._chains.letters))
        try:
            method = Method(self._rules, self.settings, out_of_time)
        except NotBuiltYetError:
            return Outcome(0, tally)
        for done, restart in enumerate(units):
            progress = resumed if resumed and not done else self._begun(restart)
            steps = restart_steps(self.settings["method"], self.settings["steps"], restart)
            while True:
                try:
                    progress = method.advance(restart, progress, turn.stop)
                except NotBuiltYetError:
                    begun = progress.state.best_score >= 0
                    return Outcome(
                        done, tally, self._paused(progress, turn.so_far) if begun else None
                    )
                if progress.state.step >= steps or self._is_enough(progress.state.best_score):
                    break
                if out_of_time():
                    return Outcome(done, tally, self._paused(progress, turn.so_far))
            found = self._tally_of(self.settings, restart, self._paused(progress, turn.so_far))
            tally = self.combine(tally, found)
            if out_of_time() or self.settled(tally):
                return Outcome(done + 1, tally)
        return Outcome(len(units), tally)

    def _begun(self, restart: int) -> Progress:
        letters, start = self._chains.letters, self.settings["start"]
        state = State.drawn(self.settings["seed"], restart, len(letters))
        order = list(state.order if start is None else map(letters.index, start))
        if self._rules:
            order = self._rules.obeying(order)
        return Progress(State.at(bytes(order), state.random), Brood(), [])

    def _paused(self, progress: Progress, so_far: Json) -> Json:
        records = [record for record in progress.records if record[1] > so_far["score"]]
        return self._spelled(progress._replace(records=records).packed())

    def _spelled(self, paused: Json) -> Json:
        """With the best order in letters, for those who read a checkpoint without its words."""
        return {**paused, "best": self._chains.spell(bytes.fromhex(paused["best_order"]))}

    @staticmethod
    def _tally_of(settings: dict[str, Json], restart: int, paused: Json) -> Json:
        first = steps_before(settings["method"], settings["steps"], restart)
        return {
            "restarts": 1,
            "score": paused["best_score"],
            "hits": 1,
            "orders": [[restart, paused["best"]]],
            "records": [[first + step, score] for step, score in paused["records"]],
        }

    def best_so_far(self, standing: RunState) -> Json:
        """The tally with the restarts that are under way. It always has an order."""
        tally = self.all_found(self.settings, self._with_letters(standing))
        return tally if tally["restarts"] else self._before_any_step()

    def _with_letters(self, standing: RunState) -> RunState:
        paused = {restart: self._spelled(state) for restart, state in standing.paused.items()}
        return standing._replace(paused=paused)

    def _before_any_step(self) -> Json:
        chains, state = self._chains, self._begun(0).state
        score = int(chains.weights[chains.kept(list(state.order))].sum())
        progress = Progress(state._replace(best_score=score), Brood(), [(0, score)])
        return self._tally_of(self.settings, 0, self._paused(progress, self.empty()))

    @classmethod
    def all_found(cls, parameters: dict[str, Json], standing: RunState) -> Json:
        # The first release did not spell the best orders of paused restarts.
        spelled = [item for item in standing.paused.items() if "best" in item[1]]
        tallies = [cls._tally_of(parameters, *item) for item in spelled]
        return reduce(cls.combine, tallies, standing.tally)

    @classmethod
    def summary(cls, parameters: dict[str, Json], standing: RunState) -> Summary:
        tally = cls.all_found(parameters, standing)
        score = max([tally["score"], *(state["best_score"] for state in standing.paused.values())])
        if score < 0:
            return Summary()
        order = tally["orders"][0][1] if score == tally["score"] else None
        return Summary(order=order, score=Scale.of(parameters).score(score))

    def live_summary(self, standing: RunState) -> Summary:
        return self.summary(self.settings, self._with_letters(standing))

    @staticmethod
    def empty() -> Json:
        return {"restarts": 0, "score": -1, "hits": 0, "orders": [], "records": []}

    @staticmethod
    def combine(first: Json, second: Json) -> Json:
        score = max(first["score"], second["score"])
        best = [tally for tally in (first, second) if tally["score"] == score]
        return {
            "restarts": first["restarts"] + second["restarts"],
            "score": score,
            "hits": sum(tally["hits"] for tally in best),
            "orders": _first_of_each(sorted(tie for tally in best for tie in tally["orders"])),
            "records": _rising(first["records"] + second["records"]),
        }


def _first_of_each(ties: Iterable[list[Any]]) -> list[list[Any]]:
    by_order: dict[str, list[Any]] = {}
    for tie in ties:
        by_order.setdefault(tie[1], tie)
    return list(by_order.values())[:MOST_TIES]


def _rising(records: Iterable[list[int]]) -> list[list[int]]:
    """A restart's first step is also the last of the one before. Only the better counts."""
    kept: list[list[int]] = []
    for record in sorted(records, key=lambda record: (record[0], -record[1])):
        if not kept or record[1] > kept[-1][1]:
            kept.append(record)
    return kept
