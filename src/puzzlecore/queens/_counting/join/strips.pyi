class StripTables:
    def __init__(
        self, n: int, masks: tuple[int, ...], pattern_rows: int, at_edge: bool
    ) -> None: ...
