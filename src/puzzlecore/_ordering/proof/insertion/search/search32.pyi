from puzzlecore._ordering.proof.insertion.search.proof_plan import ProofPlan

class TreeSearch:
    first_bound: int
    def __init__(self, plan: ProofPlan, parts: int = ...) -> None: ...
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
