import numpy as np
from numpy.typing import NDArray

WHOLE: int
ABSENT: int

class Separator:
    def __init__(self, lengths: NDArray[np.int32], spares: NDArray[np.int32]) -> None: ...
    def cuts(
        self,
        tails: NDArray[np.uint16],
        heads: NDArray[np.uint16],
        room: int,
        may_share: bool,
        stop: bytearray,
    ) -> tuple[NDArray[np.intp], NDArray[np.uint16]]: ...
