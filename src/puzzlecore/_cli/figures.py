"""The --plot option: check it before the work, and write the figure after."""

import argparse
import importlib
import io
from collections.abc import Callable
from typing import TYPE_CHECKING

from puzzlecore._cli.common import Parser
from puzzlecore._run.files import check_writable, write_whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SUFFIXES = (".png", ".svg")
_INCHES = (7, 4.5)
_DOTS_PER_INCH = 150


def add_plot_option(parser: Parser) -> None:
    parser.add_argument("--plot", metavar="FILE", help="also draw a figure, as PNG or SVG")


def check_plot(args: argparse.Namespace) -> None:
    """Refuse a figure that could not be written, so that no long run is wasted on it."""
    if args.plot is None:
        return
    from pathlib import Path

    path = Path(args.plot)
    if path.suffix.lower() not in _SUFFIXES:
        raise ValueError(f"--plot writes PNG or SVG, so {args.plot} must end in .png or .svg")
    importlib.import_module("puzzlecore.plot")  # Its ImportError names the extra.
    check_writable(args.plot)


def save_plot(args: argparse.Namespace, draw: Callable[["Axes"], object]) -> None:
    if args.plot is None:
        return
    # A bare Figure needs no display, whatever backend the user has set.
    from matplotlib.figure import Figure

    figure = Figure(figsize=_INCHES, dpi=_DOTS_PER_INCH, layout="constrained")
    draw(figure.add_subplot())
    drawn = io.BytesIO()
    figure.savefig(drawn, format=args.plot[-3:].lower())
    write_whole(args.plot, drawn.getvalue())
