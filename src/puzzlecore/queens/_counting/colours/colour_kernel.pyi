from puzzlecore.queens._counting.colours.colour_plan import ColourPlan

class ColourCounter:
    def __init__(
        self,
        plan: ColourPlan,
        parts: int,
        halved: bool = ...,
        narrowest: int = ...,
        widest: int = ...,
        most_roots: int = ...,
    ) -> None: ...
    def count(
        self, units: range, size: int, stop: bytearray, windows: range = ..., total: int = 0
    ) -> int: ...
    def square_counts(self, units: range, size: int, stop: bytearray) -> list[int]: ...
    def tables(self, labels: int, outer_set: int) -> tuple[list[int], list[int]]: ...
