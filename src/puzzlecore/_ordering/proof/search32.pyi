from puzzlecore._ordering.proof.plan import Plan

class Search:
    first_bound: int
    def __init__(self, plan: Plan, parts: int = ...) -> None: ...
    def child_bounds(self, path: bytes) -> list[int]: ...
    def advance(
        self,
        path: bytearray,
        fixed: int,
        need: int,
        last_tie: bytes | None,
        effort: int,
        stop: bytearray,
    ) -> int: ...

EXHAUSTED: int
PAUSED: int
