"""Annealing as a long job. A unit is a restart, which can pause at any step."""

import hashlib
import struct
import time
from collections.abc import Iterable
from types import MappingProxyType
from typing import Any

from puzzlecore._run.job import Job, Json, Outcome, Standing, Turn
from puzzlecore.alphabet._annealing import annealers as _annealers
from puzzlecore.alphabet._annealing.annealers import State
from puzzlecore.alphabet._annealing.schedule import Schedule
from puzzlecore.alphabet._chains import Chains

MOST_TIES = 1000
WORK_A_CALL = 1 << 28  # Steps times chains between looks at the clock: a twentieth of a second.
STEP_OVERHEAD = 5000  # What a step costs beside its chains, in chains.
CLASSIC_STEP_COST = 4  # In reinsertion steps.


class AnnealJob(Job):
    """A tally has the best score, its ties with the first restart to find each, and the records.

    A record is a step that beat all before it, with the restarts laid end to end.
    """

    kind = "anneal"
    hashed = MappingProxyType({"words_sha256": "word list"})
    extended_by = "restarts"

    def __init__(self, chains: Chains, schedule: Schedule, settings: dict[str, Json]) -> None:
        self._chains, self._schedule, self.settings = chains, schedule, settings
        self._steps: int = settings["steps"]
        self._is_classic = settings["method"] == "classic"
        self.scheme = f"{settings['method']}-1"
        self.units = settings["restarts"]
        step_cost = (len(chains) + STEP_OVERHEAD) * (CLASSIC_STEP_COST if self._is_classic else 1)
        self._steps_a_call = max(len(chains.letters), WORK_A_CALL // step_cost)

    def parameters(self) -> dict[str, Json]:
        return {"words_sha256": self._chains.digest(), **self.settings}

    def settled(self, tally: Json) -> bool:
        return bool(tally["score"] >= self._schedule.target)

    def work(self, units: range, turn: Turn) -> Outcome:
        deadline = time.monotonic() + turn.seconds
        annealer = (_annealers.classic if self._is_classic else _annealers.reinsert)(self._chains)
        tally = self.empty()
        for done, restart in enumerate(units):
            state = self._begin(restart)
            records: list[tuple[int, int]] = []
            if done == 0 and turn.paused is not None:
                state, records = _unpacked(turn.paused)
            while True:
                until = min(self._steps, state.step + self._steps_a_call)
                fields, new = annealer.advance(state, self._schedule, until, turn.stop)
                state = State(*fields)
                records += [record for record in new if record[1] > turn.so_far["score"]]
                out_of_time = turn.stop[0] or time.monotonic() >= deadline
                if state.step >= self._steps or state.best_score >= self._schedule.target:
                    break
                if out_of_time:
                    return Outcome(done, tally, _packed(state, records))
            tally = self.combine(tally, self._tally_of(restart, state, records))
            if out_of_time or self.settled(tally):
                return Outcome(done + 1, tally)
        return Outcome(len(units), tally)

    def best_so_far(self, standing: Standing) -> Json:
        """The tally with the restarts that are under way. It always has an order."""
        tally = standing.tally
        for restart, paused in standing.paused.items():
            tally = self.combine(tally, self._tally_of(restart, *_unpacked(paused)))
        if tally["restarts"]:
            return tally
        annealer = _annealers.reinsert(self._chains)
        fields, records = annealer.advance(self._begin(0), self._schedule, 0, bytearray(1))
        return self._tally_of(0, State(*fields), records)

    def _begin(self, restart: int) -> State:
        letters, start = self._chains.letters, self.settings["start"]
        key = f"{self.settings['seed']:x} {restart:x}".encode()
        random, *ranks = struct.unpack(
            f"<{len(letters) + 1}Q", hashlib.shake_128(key).digest(8 * len(letters) + 8)
        )
        if start is None:
            return State.at(bytes(sorted(range(len(letters)), key=ranks.__getitem__)), random)
        return State.at(bytes(map(letters.index, start)), random)

    def _tally_of(self, restart: int, state: State, records: list[tuple[int, int]]) -> Json:
        return {
            "restarts": 1,
            "score": state.best_score,
            "hits": 1,
            "orders": [[restart, self._chains.spell(state.best_order)]],
            "records": [[restart * self._steps + step, score] for step, score in records],
        }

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
            "records": _rising(sorted(first["records"] + second["records"])),
        }


def _first_of_each(ties: Iterable[list[Any]]) -> list[list[Any]]:
    by_order: dict[str, list[Any]] = {}
    for tie in ties:
        by_order.setdefault(tie[1], tie)
    return list(by_order.values())[:MOST_TIES]


def _rising(records: Iterable[list[int]]) -> list[list[int]]:
    kept: list[list[int]] = []
    for record in records:
        if not kept or record[1] > kept[-1][1]:
            kept.append(record)
    return kept


def _packed(state: State, records: list[tuple[int, int]]) -> Json:
    orders = {"order": state.order.hex(), "best_order": state.best_order.hex()}
    return {**state._asdict(), **orders, "records": [list(record) for record in records]}


def _unpacked(paused: Json) -> tuple[State, list[tuple[int, int]]]:
    orders = {name: bytes.fromhex(paused[name]) for name in ("order", "best_order")}
    fields: dict[str, Any] = {name: paused[name] for name in State._fields} | orders
    return State(**fields), [(step, score) for step, score in paused["records"]]
