"""What lies behind a stream: the boards found so far, and a way to look a little further."""

import threading
from array import array
from collections.abc import Callable
from typing import TypeAlias

from puzzlecore.queens._board import Board, unchecked_board
from puzzlecore.queens._search.stream import CachedSearch

Predicate: TypeAlias = Callable[[Board], object]
Source: TypeAlias = "CachedSearch | Matches"


def reach(source: Source, wanted: int) -> int:
    """Search until so many boards are found or none is left, and say how many of them exist."""
    while source.found < wanted and not source.exhausted:
        source.advance(wanted)
    return min(wanted, source.found)


def passes(predicate: Predicate, columns: bytes) -> bool:
    try:
        return bool(predicate(unchecked_board(columns)))
    except StopIteration as error:
        # Let through, it would end the caller's loop as if the solutions had run out.
        raise RuntimeError("the predicate raised StopIteration") from error


class Matches:
    """The boards of another source that pass a test, kept as their positions in it."""

    def __init__(self, parent: Source, predicate: Predicate) -> None:
        self._parent = parent
        self._predicate = predicate
        self._positions = array("Q")
        self._rejected_before = 0
        self._lock = threading.RLock()
        self.exhausted = False

    @property
    def found(self) -> int:
        return len(self._positions)

    def columns(self, index: int) -> bytes:
        return self._parent.columns(self._positions[index])

    def advance(self, wanted: int) -> None:
        """Test one more board, unless another thread has found enough in the meantime."""
        with self._lock:
            if self.found >= wanted:
                return
            # Each outcome is one assignment, so Ctrl-C can neither skip nor repeat a board.
            position = max(self._rejected_before, self._positions[-1] + 1 if self.found else 0)
            if reach(self._parent, position + 1) <= position:
                self.exhausted = True
            elif passes(self._predicate, self._parent.columns(position)):
                self._positions.append(position)
            else:
                self._rejected_before = position + 1


class Cursor:
    """An iterator over a source. Unlike a generator, it outlives an exception."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._index = 0
        self._lock = threading.RLock()

    def __iter__(self) -> "Cursor":
        return self

    def __next__(self) -> Board:
        with self._lock:
            if reach(self._source, self._index + 1) <= self._index:
                raise StopIteration
            board = unchecked_board(self._source.columns(self._index))
            self._index += 1
            return board
