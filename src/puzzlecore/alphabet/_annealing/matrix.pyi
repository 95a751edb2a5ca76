import numpy as np
from numpy.typing import NDArray

from puzzlecore.alphabet._annealing.walk import Walker
from puzzlecore.alphabet._chains import Chains

class Annealer(Walker):
    def __init__(self, chains: Chains, pairs: NDArray[np.int64]) -> None: ...
