import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing.walk import Walker
from puzzlecore.alphabet._lists.chains import Chains

class Annealer(Walker):
    def __init__(self, chains: Chains, pairs: NDArray[np.int64]) -> None: ...
