from puzzlecore._ordering.annealing.schedule import Breeding
from puzzlecore._ordering.annealing.state import Advanced, Brood, State
from puzzlecore._ordering.annealing.walk import Walker

def advance(
    walker: Walker,
    state: State,
    brood: Brood,
    plan: Breeding,
    until: int,
    stop: bytearray,
    before: bytes = b"",
) -> tuple[Advanced, tuple[tuple[tuple[bytes, int], ...], int, int, int]]: ...
