from puzzlecore._ordering.annealing.memetic.breeding_state import BreedingPlan, PopulationState
from puzzlecore._ordering.annealing.walks.walk import Walker
from puzzlecore._ordering.annealing.walks.walk_state import Advanced, WalkState

def advance(
    walker: Walker,
    state: WalkState,
    saved: PopulationState,
    plan: BreedingPlan,
    until: int,
    stop: bytearray,
    before: bytes = b"",
) -> tuple[Advanced, tuple[tuple[tuple[bytes, int], ...], int, int | None, int]]: ...
