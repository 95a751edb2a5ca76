from puzzlecore._ordering.annealing.walks.schedule import Schedule
from puzzlecore._ordering.annealing.walks.walk_state import Advanced, WalkState

class Walker: ...

class ChainWalker(Walker):
    def advance(
        self, state: WalkState, plan: Schedule, until: int, stop: bytearray, before: bytes = b""
    ) -> Advanced: ...
