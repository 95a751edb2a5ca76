import numpy as np
from numpy.typing import NDArray

from puzzlecore.alphabet._annealing.annealers import Advanced, State
from puzzlecore.alphabet._annealing.schedule import Schedule
from puzzlecore.alphabet._chains import Chains

class Annealer:
    def __init__(self, chains: Chains, ranked: NDArray[np.int64]) -> None: ...
    def advance(
        self, state: State, schedule: Schedule, until: int, stop: bytearray
    ) -> Advanced: ...
