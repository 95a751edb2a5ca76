"""The N-queens puzzle: count, list and solve."""

from typing import TYPE_CHECKING

from puzzlecore._public import import_on_use
from puzzlecore.queens._counting.choice import COUNT_METHODS
from puzzlecore.queens._counting.count import count, count_method

__all__ = [
    "COUNT_METHODS",
    "Board",
    "Checked",
    "Estimate",
    "Fault",
    "Solutions",
    "check",
    "count",
    "count_method",
    "estimate",
    "read_boards",
    "read_puzzle",
    "solutions",
    "solve",
    "square_counts",
    "trace",
]

if TYPE_CHECKING:
    from puzzlecore.queens._board import Board
    from puzzlecore.queens._checking import Checked, Fault, check, read_boards, read_puzzle
    from puzzlecore.queens._counting.estimating import estimate
    from puzzlecore.queens._counting.square_counts import square_counts
    from puzzlecore.queens._estimate import Estimate
    from puzzlecore.queens._search.one_board.solve import solve
    from puzzlecore.queens._search.solutions import Solutions, solutions, trace
else:
    # A small count is over sooner than these modules load, so they wait until they are used.
    _HOMES = {
        "Board": "_board",
        **dict.fromkeys(["Checked", "Fault", "check", "read_boards", "read_puzzle"], "_checking"),
        "Estimate": "_estimate",
        "estimate": "_counting.estimating",
        "square_counts": "_counting.square_counts",
        "Solutions": "_search.solutions",
        "solutions": "_search.solutions",
        "trace": "_search.solutions",
        "solve": "_search.one_board.solve",
    }
    import_on_use(globals(), _HOMES)
