import numpy as np
from numpy.typing import NDArray

def shuffle_rows(rows: NDArray[np.uint8], draws: NDArray[np.uint32]) -> int: ...
