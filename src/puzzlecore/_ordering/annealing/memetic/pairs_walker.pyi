import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing.walks.walk import Walker

class PairsWalker(Walker):
    def __init__(self, pairs: NDArray[np.int64]) -> None: ...
