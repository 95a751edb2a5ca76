import numpy as np
from numpy.typing import NDArray

from puzzlecore.alphabet._lists.exact import Weight

class Lexicon:
    firsts: list[Weight] | None
    repeats: list[tuple[int, Weight]]
    def __len__(self) -> int: ...
    def spelled(self) -> bytes: ...
    def write_weights(self, weights: NDArray[np.float64]) -> None: ...
