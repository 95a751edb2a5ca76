from collections.abc import Iterable

from puzzlecore.alphabet._annealing.annealers import Advanced, State
from puzzlecore.alphabet._annealing.schedule import Schedule
from puzzlecore.alphabet._annealing.tiles import Tiles
from puzzlecore.alphabet._chains import Chains

TILE_WIDTH: int
ENDS: tuple[int, int]

class Annealer:
    def __init__(self, chains: Chains, plans: Iterable[Tiles]) -> None: ...
    def place_scores(self, order: bytes, source: int) -> list[int]: ...
    def advance(
        self, state: State, schedule: Schedule, until: int, stop: bytearray
    ) -> Advanced: ...
