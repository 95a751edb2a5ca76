import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing.tiles import Shelf
from puzzlecore._ordering.annealing.walk import Walker
from puzzlecore.alphabet._lists.chains import Chains

TILE_WIDTH: int

class Annealer(Walker):
    def __init__(self, chains: Chains, pairs: NDArray[np.int64], shelves: list[Shelf]) -> None: ...
    def place_scores(self, order: bytes, source: int) -> list[int]: ...
