from puzzlecore.alphabet._spelling import Spelling

class Sieve:
    words: dict[str, int]
    letters: set[str]
    examples: dict[str, str]
    other_characters: int
    other_letters: int
    repeats: int
    never_kept: int
    def __init__(self, spelling: Spelling) -> None: ...
    @property
    def mixes_dotted_and_dotless(self) -> bool: ...
    def add(self, entries: list[str], weights: list[int] | None) -> None: ...
