import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing.walks.walk import ChainWalker
from puzzlecore._ordering.chains import Chains

class ClassicWalker(ChainWalker):
    def __init__(self, chains: Chains) -> None: ...
    def item_sets(self) -> NDArray[np.uint64]: ...
    def add_chains(self, ranked: NDArray[np.int64]) -> None: ...
