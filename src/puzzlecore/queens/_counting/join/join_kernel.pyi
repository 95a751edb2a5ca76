from puzzlecore.queens._counting.join.strips import StripTables as StripTables

class JoinTables:
    def __init__(
        self,
        top: list[StripTables],
        bottom: list[StripTables],
        bottom_only: int,
        either: int,
        pattern_rows: int,
        orbits: bool,
    ) -> None: ...
    def columns(self, rank: int) -> int: ...
    def weight(self, rank: int) -> int: ...

class JoinCounter:
    def __init__(self, tables: JoinTables, longest: int) -> None: ...
    def count(self, ranks: list[int], stop: bytearray, total: int = 0) -> int: ...
