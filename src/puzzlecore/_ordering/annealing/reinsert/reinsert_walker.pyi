import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing.reinsert.tiles import Shelf
from puzzlecore._ordering.annealing.walks.walk import ChainWalker
from puzzlecore._ordering.chains import Chains

TILE_WIDTH: int

class ReinsertWalker(ChainWalker):
    def __init__(self, chains: Chains, pairs: NDArray[np.int64], shelves: list[Shelf]) -> None: ...
    def place_scores(self, order: bytes, source: int) -> list[int]: ...
