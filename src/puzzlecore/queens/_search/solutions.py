"""The lazy, cached stream of solutions."""

import operator
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, SupportsIndex, overload

from puzzlecore._arguments import quoted, whole_number
from puzzlecore.queens._board import Board, unchecked_board
from puzzlecore.queens._constraints import Squares
from puzzlecore.queens._search.lines import as_lines
from puzzlecore.queens._search.listing import BoardRun, Listing, listing
from puzzlecore.queens._search.sources import Cursor, Matches, Predicate, Source, passes, reach
from puzzlecore.queens._search.stream import CachedSearch, Trace

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Solutions:
    """Solutions in lexicographic order, each searched for when first needed and then kept.

    Get one from `solutions`. It can be iterated, indexed and sliced, from any number of threads.
    A negative index or an open-ended slice runs the search to its end. There is no `len`, since
    `count` is far quicker.
    """

    def __init__(
        self,
        listing: Listing,
        search: CachedSearch,
        source: Source,
        predicates: tuple[Predicate, ...],
    ) -> None:
        self._listing = listing
        self._search = search
        self._source = source
        self._predicates = predicates

    @property
    def steps(self) -> int:
        """The queens placed so far by the search, which a stream shares with its filters."""
        return self._search.steps

    def take(self, k: int) -> list[Board]:
        """The first `k` solutions, or all of them if there are fewer."""
        return self[: whole_number("k", k)]

    def filter(self, predicate: Predicate) -> "Solutions":
        """The solutions that pass a test, as a lazy and cached stream on the same search.

        The predicate is asked once about each board, or again if it raised an exception.
        """
        if not callable(predicate):
            raise TypeError(f"the predicate must be callable, not {quoted(predicate)}")
        matches = Matches(self._source, predicate)
        return Solutions(self._listing, self._search, matches, (*self._predicates, predicate))

    def batches(self, size: int) -> Iterator["NDArray[np.int16]"]:
        """All the solutions in order, as arrays of `size` rows; the last may have fewer.

        This is a separate and much faster search. It caches nothing and leaves `steps` alone.
        Like any generator it ends at an exception, and a new call starts from the first board.
        """
        return _arrays(self._runs(), whole_number("size", size, 1), self._listing.n)

    def text(self, limit: int | None = None, *, json: bool = False) -> Iterator[str]:
        """The first `limit` solutions, or all, as blocks of whole lines, as soon as they are found.

        A line has a board's columns, or with `json` a JSON array. The search is that of `batches`.

        Examples
        --------
        >>> "".join(solutions(4).text())
        '1 3 0 2\\n2 0 3 1\\n'
        """
        boards = sys.maxsize if limit is None else whole_number("limit", limit)
        return _texts(self._runs(), boards, self._listing.n, bool(json))

    def _runs(self) -> Iterator[BoardRun]:
        runs = self._listing.runs()
        for predicate in self._predicates:
            runs = _passing(runs, predicate, self._listing.n)
        return runs

    def __iter__(self) -> Iterator[Board]:
        return Cursor(self._source)

    def __bool__(self) -> bool:
        return reach(self._source, 1) == 1

    @overload
    def __getitem__(self, index: SupportsIndex) -> Board: ...
    @overload
    def __getitem__(self, index: slice) -> list[Board]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Board | list[Board]:
        source = self._source
        if isinstance(index, slice):
            positions = range(reach(source, _needed_for(index)))[index]
            return [unchecked_board(source.columns(position)) for position in positions]
        index = operator.index(index)
        found = reach(source, index + 1 if index >= 0 else sys.maxsize)
        if not -found <= index < found:
            raise IndexError(f"the index is {quoted(index)}, but the stream's length is {found:,}")
        return unchecked_board(source.columns(index % found))

    def __repr__(self) -> str:
        found = f"{self._source.found:,} {'in all' if self._source.exhausted else 'so far'}"
        return f"<Solutions for n={self._listing.n}: {found}, after {self.steps:,} steps>"


def _needed_for(window: slice) -> int:
    """How many boards, from the first, decide what a slice holds."""
    positions = range(sys.maxsize)[window]
    ends = [operator.index(end) for end in (window.start, window.stop) if end is not None]
    if any(end < 0 for end in ends):
        return sys.maxsize
    return max(positions[0], positions[-1]) + 1 if positions else 0


def _passing(runs: Iterable[BoardRun], predicate: Predicate, n: int) -> Iterator[BoardRun]:
    for run in runs:
        for index in range(run.boards):
            columns = run.columns[index * n : (index + 1) * n]
            if passes(predicate, columns):
                yield BoardRun(1, columns)


def _texts(runs: Iterator[BoardRun], limit: int, n: int, as_json: bool) -> Iterator[str]:
    while limit and (run := next(runs, None)):
        boards = min(limit, run.boards)
        # The empty board is [] in either form, since a blank line could not be read back.
        yield as_lines(run.columns[: boards * n], n, as_json) if n else "[]\n"
        limit -= boards


def _arrays(runs: Iterable[BoardRun], size: int, n: int) -> Iterator["NDArray[np.int16]"]:
    import numpy as np

    waiting, boards = bytearray(), 0

    def cut(rows: int) -> "NDArray[np.int16]":
        # Wider than a byte, so that differences and small products of columns come out right.
        batch = np.frombuffer(waiting, np.uint8, rows * n).astype(np.int16)
        del waiting[: rows * n]
        return batch.reshape(rows, n)

    for run in runs:
        waiting += run.columns
        boards += run.boards
        while boards >= size:
            boards -= size
            yield cut(size)
    if boards:
        yield cut(boards)


def solutions(
    n: int, *, fixed: Squares = (), blocked: Squares = (), unique: bool = False
) -> Solutions:
    """The solutions of a board, as a lazy and cached stream. Creating it takes no step.

    Parameters
    ----------
    n : int
        The side of the board, up to 64.
    fixed, blocked : iterable of (row, column)
        Squares that must, and must not, hold a queen.
    unique : bool
        Of the boards that turn or mirror into each other, give only the first.

    Examples
    --------
    >>> stream = solutions(4)
    >>> stream.take(1), stream.steps
    ([Board((1, 3, 0, 2))], 8)
    """
    wanted = listing(n, fixed, blocked, unique)
    search = wanted.search()
    return Solutions(wanted, search, search, ())


def trace(n: int) -> Iterator[tuple[int, ...]]:
    """The partial board after each step of the search behind `solutions`, for `n` up to 64.

    Examples
    --------
    >>> list(trace(3))
    [(0,), (0, 2), (1,), (2,), (2, 0)]
    """
    return Trace(listing(n, (), (), unique=False).allowed)
