from collections.abc import Callable

def complete(
    allowed: list[int], seed: int, long_try: int, check_time: Callable[[], None]
) -> bytes | None: ...
