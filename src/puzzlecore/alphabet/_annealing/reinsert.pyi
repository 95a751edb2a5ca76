import numpy as np
from numpy.typing import NDArray

from puzzlecore.alphabet._annealing.tiles import Shelf
from puzzlecore.alphabet._annealing.walk import Walker
from puzzlecore.alphabet._chains import Chains

TILE_WIDTH: int

class Annealer(Walker):
    def __init__(self, chains: Chains, pairs: NDArray[np.int64], shelves: list[Shelf]) -> None: ...
    def place_scores(self, order: bytes, source: int) -> list[int]: ...
