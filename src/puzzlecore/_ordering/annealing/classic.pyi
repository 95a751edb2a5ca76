import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing.walk import Walker
from puzzlecore.alphabet._lists.chains import Chains

class Annealer(Walker):
    def __init__(self, chains: Chains) -> None: ...
    def letter_sets(self) -> NDArray[np.uint64]: ...
    def add_chains(self, ranked: NDArray[np.int64]) -> None: ...
