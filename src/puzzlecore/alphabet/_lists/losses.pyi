import numpy as np
from numpy.typing import NDArray

ORDERS_ABREAST: int

def add_pair_losses(
    codes: NDArray[np.uint8],
    starts: NDArray[np.int64],
    weights: NDArray[np.int64],
    losses: NDArray[np.int64],
) -> None: ...
def add_place_losses(
    codes: NDArray[np.uint8],
    starts: NDArray[np.int64],
    weights: NDArray[np.int64],
    places: NDArray[np.uint8],
    losses: NDArray[np.int64],
) -> None: ...
