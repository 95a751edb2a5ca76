"""Make Wine's clock tick as that of Windows does. Dask waits for ever to see two equal readings."""

import time

TICKS_A_SECOND = 64
_fine_time = time.time
time.time = lambda: int(_fine_time() * TICKS_A_SECOND) / TICKS_A_SECOND
