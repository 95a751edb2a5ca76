"""The --plot option: check it before the work, and write the figure after.

A command's figure is drawn with matplotlib's own defaults, since a user's settings may need
LaTeX, a display or a notebook. Only their fonts are taken, for scripts that the default lacks.
"""

import argparse
import importlib
import io
import os
import warnings
from collections.abc import Callable
from contextlib import ExitStack, chdir, suppress
from typing import TYPE_CHECKING, Any

from puzzlecore._cli.common import Parser
from puzzlecore._run.files import check_writable, write_whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SUFFIXES = (".png", ".svg")
_INCHES = (7, 4.5)
_DOTS_PER_INCH = 150
_NO_SETTINGS = {"MPLBACKEND": "agg", "MATPLOTLIBRC": os.devnull}
_FONT_SETTINGS = ("family", "serif", "sans-serif", "cursive", "fantasy", "monospace")
_MISSING_GLYPH = "Glyph "  # How matplotlib's warning starts. It gives one for each character.


def add_plot_option(parser: Parser) -> None:
    parser.add_argument("--plot", metavar="FILE", help="also draw a figure, as PNG or SVG")


def load_matplotlib() -> None:
    """Import it, if it is there, out of sight of the user's settings. Bad ones stop the import."""
    import logging

    logging.getLogger("matplotlib").setLevel(logging.CRITICAL)
    before = {name: os.environ[name] for name in _NO_SETTINGS if name in os.environ}
    os.environ.update(_NO_SETTINGS)
    try:
        with ExitStack() as stack, suppress(ImportError):
            if os.path.exists("matplotlibrc"):  # It would outrank the variable.
                stack.enter_context(chdir(os.path.dirname(__file__)))
            importlib.import_module("matplotlib")
    finally:
        for name in _NO_SETTINGS:
            del os.environ[name]
        os.environ.update(before)


def check_plot(args: argparse.Namespace) -> None:
    """Refuse a figure that could not be written, so that no long run is wasted on it."""
    if args.plot is None:
        return
    if os.path.splitext(args.plot)[1].lower() not in _SUFFIXES:
        raise ValueError(f"--plot writes PNG or SVG, so {args.plot} must end in .png or .svg")
    load_matplotlib()
    importlib.import_module("puzzlecore.plot")  # Its ImportError names the extra.
    check_writable(args.plot)


def save_plot(
    args: argparse.Namespace,
    draw: Callable[["Axes"], object],
    inches: tuple[float, float] = _INCHES,
) -> None:
    if args.plot is None:
        return
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    drawn, form = io.BytesIO(), args.plot[-3:].lower()
    with rc_context(_settings()), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        figure = Figure(figsize=inches, dpi=_DOTS_PER_INCH, layout="compressed")
        draw(figure.add_subplot())
        figure.savefig(drawn, format=form)
    write_whole(args.plot, drawn.getvalue())
    if form == "png" and any(str(each.message).startswith(_MISSING_GLYPH) for each in caught):
        warnings.warn(
            "the figure's font lacks some characters; write an .svg, or name a font that has "
            "them as font.family in your matplotlibrc",
            stacklevel=1,
        )


def _settings() -> dict[Any, Any]:
    import matplotlib

    settings = dict[Any, Any](matplotlib.rcParamsDefault.items())
    del settings["backend"]
    with suppress(OSError, ValueError), warnings.catch_warnings(action="ignore"):
        users = dict[Any, Any](matplotlib.rc_params_from_file(matplotlib.matplotlib_fname()))
        settings |= {f"font.{name}": users[f"font.{name}"] for name in _FONT_SETTINGS}
    settings["font.family"] = [*settings["font.family"], "DejaVu Sans"]
    # An SVG's text stays text, which its viewer can search and draw in any script.
    return settings | {"svg.fonttype": "none"}
