from puzzlecore._ordering.annealing.schedule import Schedule
from puzzlecore._ordering.annealing.state import Advanced, State

class Walker:
    def advance(
        self, state: State, plan: Schedule, until: int, stop: bytearray, before: bytes = b""
    ) -> Advanced: ...
