import numpy as np
from numpy.typing import NDArray

LANES: int
IDS: int
START: int
END: int
NOWHERE: int
ROW: int

def insertion_order(
    codes: NDArray[np.uint8], starts: NDArray[np.int64], weights: NDArray[np.int64], size: int
) -> list[int]: ...
def lay_out(
    ids: NDArray[np.uint8], starts: NDArray[np.int64], chains: NDArray[np.int64]
) -> tuple[NDArray[np.uint8], NDArray[np.uint32]]: ...
def meetings(
    sequences: NDArray[np.uint8], offsets: NDArray[np.uint32], size: int
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]: ...
