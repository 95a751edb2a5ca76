"""What both ranking commands print and draw."""

import argparse
from typing import TYPE_CHECKING

from puzzlecore._arguments import printable
from puzzlecore._cli.figures import save_plot

if TYPE_CHECKING:
    from puzzlecore.ranking import Matrix, ProvedRanking, Ranked

_INCHES = (9, 7.5)


def print_ranking(result: "Ranked | ProvedRanking") -> None:
    """The sums come last, where a long order does not push them off the screen."""
    for place, label in enumerate(result.order, 1):
        print(f"{place:<8} {printable(str(label))}")
    print(f"score    {result.score:,}")
    print(f"against  {result.against:,}")


def save_ranking_plot(
    args: argparse.Namespace, matrix: "Matrix", result: "Ranked | ProvedRanking"
) -> None:
    if args.plot is not None:
        from puzzlecore import plot

        save_plot(args, lambda ax: plot.ranking(matrix, result.order, ax), _INCHES)
