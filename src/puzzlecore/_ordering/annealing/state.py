"""All that a restart needs in order to go on, and its form in a checkpoint."""

import hashlib
import struct
from typing import Any, NamedTuple, TypeAlias

from puzzlecore._run.job import Json

Records: TypeAlias = list[tuple[int, int]]  # The step and the score of each new best order.

# What a kernel returns: the fields of a State, and the new records.
Advanced: TypeAlias = tuple[tuple[int, int, int, bytes, int, bytes, int], Records]


class State(NamedTuple):
    """Where a walk stands. Orders are bytes of codes."""

    step: int
    age: int
    random: int
    order: bytes
    score: int
    best_order: bytes
    best_score: int

    @classmethod
    def at(cls, order: bytes, random: int) -> "State":
        return cls(0, 0, random, order, -1, order, -1)

    @classmethod
    def drawn(cls, seed: int, restart: int, size: int) -> "State":
        """The random order and random state with which a restart begins."""
        digest = hashlib.shake_128(f"{seed:x} {restart:x}".encode()).digest(8 * size + 8)
        random, *ranks = struct.unpack(f"<{size + 1}Q", digest)
        return cls.at(bytes(sorted(range(size), key=ranks.__getitem__)), random)


class Brood(NamedTuple):
    """What the memetic method has besides. memetic.pyx explains the fields."""

    members: tuple[tuple[bytes, int], ...] = ()  # Each an order and its score.
    spread: int = 0
    parent_score: int = -1
    heat: int = 0


class Progress(NamedTuple):
    state: State
    brood: Brood
    records: Records

    def packed(self) -> dict[str, Json]:
        state, brood = self.state, self.brood
        orders = {"order": state.order.hex(), "best_order": state.best_order.hex()}
        packed = {**state._asdict(), **orders, "records": list(map(list, self.records))}
        if brood != Brood():
            members = [[order.hex(), score] for order, score in brood.members]
            packed["brood"] = {**brood._asdict(), "members": members}
        return packed

    @classmethod
    def unpacked(cls, packed: Json, size: int) -> "Progress":
        """Raises ValueError, TypeError or KeyError unless it is sound for `size` letters."""

        def order(digits: str) -> bytes:
            if sorted(bytes.fromhex(digits)) != list(range(size)):
                raise ValueError("an order has each letter of the list once")
            return bytes.fromhex(digits)

        fields: dict[str, Any] = {name: packed[name] for name in State._fields}
        fields |= {name: order(fields[name]) for name in ("order", "best_order")}
        state, saved = State(**fields), packed.get("brood", Brood()._asdict())
        members = tuple((order(digits), score) for digits, score in saved["members"])
        brood = Brood(**saved)._replace(members=members)
        records = [(step, score) for step, score in packed["records"]]
        counts = [state.step, state.age, brood.spread, brood.heat, *(step for step, _ in records)]
        scores = [state.score, state.best_score, brood.parent_score]
        scores += [score for _, score in (*brood.members, *records)]
        for numbers, least, end in (
            (counts, 0, 1 << 63),
            (scores, -1, 1 << 53),
            ([state.random], 0, 1 << 64),
        ):
            if not all(type(number) is int and least <= number < end for number in numbers):
                raise ValueError("a number is out of range")
        return cls(state, brood, records)
