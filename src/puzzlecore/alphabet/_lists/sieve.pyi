from puzzlecore.alphabet._lists.exact import Weight
from puzzlecore.alphabet._lists.lexicon import Lexicon
from puzzlecore.alphabet._lists.spelling import Spelling

class Sieve:
    words: Lexicon
    examples: dict[str, str]
    letters: list[str]
    other_characters: int
    other_letters: int
    other_lengths: int
    doubled_letters: int
    repeats: int
    never_kept: int
    mixes_dotted_and_dotless: bool
    def __init__(self, spelling: Spelling, shortest: int, longest: int, strict: bool) -> None: ...
    def add(self, entries: list[str], weights: list[Weight] | None) -> None: ...
    def add_lines(self, text: str) -> None: ...
