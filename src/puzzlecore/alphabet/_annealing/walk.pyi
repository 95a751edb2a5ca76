from puzzlecore.alphabet._annealing.schedule import Schedule
from puzzlecore.alphabet._annealing.state import Advanced, State

class Walker:
    def advance(
        self, state: State, plan: Schedule, until: int, stop: bytearray, before: bytes = b""
    ) -> Advanced: ...
