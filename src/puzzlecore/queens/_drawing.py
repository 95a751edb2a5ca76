"""A board as text, as SVG and as PNG. Row 0 is at the top."""

import io
import math
from collections.abc import Collection, Container, Iterator, Sequence
from typing import NamedTuple

from puzzlecore.queens._constraints import Square, allowed_columns

LARGEST_GRID = 1_000
LARGEST_PICTURE = 100_000
NO_QUEEN = -1  # The column in an empty row, which only text can show.

_LIGHT, _DARK, _INK, _ATTACKED = "#f0d9b5", "#b58863", "#1c1917", "#c81e1e"
_TERMINAL_SQUARES = ("\x1b[38;5;16;48;5;223m", "\x1b[38;5;16;48;5;137m")
_FIXED_GROUND, _FIXED_INK, _CROSS_INK = "#1d4ed8", "#ffffff", "#7f1d1d"
_TERMINAL_FIXED = "\x1b[38;5;231;48;5;26m"
_TERMINAL_GLYPHS = str.maketrans("Q.x", "♛·×")
_TERMINAL_RESET = "\x1b[0m"

_SQUARE_PIXELS = 48
_MOST_PIXELS = 768
_LARGEST_CHEQUERED = 96  # Past this, squares and crowns blur, and dots on a plain ground do better.


def _pearl(x: float, y: float) -> list[tuple[float, float]]:
    """A ring of points, clockwise from just left of its foot to just right of it."""
    turns = (math.radians(degrees) for degrees in range(15, 360, 33))
    return [(round(x - 0.06 * math.sin(t), 3), round(y + 0.06 * math.cos(t), 3)) for t in turns]


# The outline of a queen in a unit square. A chess glyph would depend on the viewer's fonts.
_CROWN = (
    *((0.22, 0.88), (0.22, 0.79), (0.28, 0.73), *_pearl(0.14, 0.31), (0.33, 0.56)),
    *(*_pearl(0.31, 0.21), (0.44, 0.53), *_pearl(0.50, 0.17), (0.56, 0.53), *_pearl(0.69, 0.21)),
    *((0.67, 0.56), *_pearl(0.86, 0.31), (0.72, 0.73), (0.78, 0.79), (0.78, 0.88)),
)
_CROSS = (
    *((0.3, 0.22), (0.5, 0.42), (0.7, 0.22), (0.78, 0.3), (0.58, 0.5), (0.78, 0.7)),
    *((0.7, 0.78), (0.5, 0.58), (0.3, 0.78), (0.22, 0.7), (0.42, 0.5), (0.22, 0.3)),
)
_WHOLE_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))


class Marks(NamedTuple):
    fixed: Collection[Square] = ()  # Of the queens, those that were given.
    crossed: Collection[Square] = ()


_UNMARKED = Marks()


def attacked_squares(columns: Sequence[int], n: int) -> Marks:
    """Cross out what the queens of a partial board attack."""
    allowed = allowed_columns(n, enumerate(columns), ())
    return Marks(crossed={(r, c) for r in range(n) for c in range(n) if not allowed[r] >> c & 1})


def _cells(columns: Sequence[int], marks: Marks) -> Iterator[list[str]]:
    """Each row as cells of three characters."""
    for row, queen in enumerate(columns):
        cells = [" x " if (row, c) in marks.crossed else " . " for c in range(len(columns))]
        if queen != NO_QUEEN:
            cells[queen] = "[Q]" if (row, queen) in marks.fixed else " Q "
        yield cells


def grid(columns: Sequence[int], marks: Marks = _UNMARKED) -> str:
    """Cells are narrow unless a fixed queen needs its brackets."""
    n = len(columns)
    if marks == _UNMARKED and min(columns) != NO_QUEEN:  # Far quicker, for long listings.
        return "\n".join(". " * column + "Q" + " ." * (n - 1 - column) for column in columns)
    if marks.fixed:
        return "\n".join("".join(cells).rstrip() for cells in _cells(columns, marks))
    return "\n".join("".join(cells).replace("  ", " ").strip() for cells in _cells(columns, marks))


def coloured_grid(columns: Sequence[int], marks: Marks = _UNMARKED) -> str:
    """For a terminal. Empty squares keep their dots, so that a copy of it can be read back."""
    return "\n".join(
        "".join(
            (_TERMINAL_FIXED if cell == "[Q]" else _TERMINAL_SQUARES[(row + column) % 2]) + cell
            for column, cell in enumerate(cells)
        ).translate(_TERMINAL_GLYPHS)
        + _TERMINAL_RESET
        for row, cells in enumerate(_cells(columns, marks))
    )


def _layers(marks: Marks) -> list[tuple[Sequence[tuple[float, float]], str, list[Square]]]:
    """What a picture draws over the plain board: an outline, its colour and its squares."""
    fixed = sorted(marks.fixed)
    return [
        (_CROSS, _CROSS_INK, sorted(marks.crossed)),
        (_WHOLE_SQUARE, _FIXED_GROUND, fixed),
        (_CROWN, _FIXED_INK, fixed),
    ]


def _pixels(n: int) -> int:
    """The side of a picture, with whole pixels for a square wherever squares are drawn."""
    return n * min(_SQUARE_PIXELS, _MOST_PIXELS // n) if n <= _LARGEST_CHEQUERED else _MOST_PIXELS


def _dot_pixels(n: int) -> float:
    return max(1.0, 60 / n**0.5)


def svg(board: Sequence[int], attacked_rows: Container[int] = (), marks: Marks = _UNMARKED) -> str:
    n, pixels = len(board), _pixels(len(board))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{pixels}" height="{pixels}" '
        f'viewBox="0 0 {n} {n}" role="img"><title>{n}-queens board</title>',
        f'<rect width="{n}" height="{n}" fill="{_LIGHT}"/>',
    ]
    if n <= _LARGEST_CHEQUERED:
        dark = "".join(f"M{1 - row % 2} {row}.5H{n}" for row in range(n))
        parts.append(f'<path d="{dark}" stroke="{_DARK}" stroke-dasharray="1"/>')
        outline = " ".join(f"{x},{y}" for x, y in _CROWN)
        shape = f'polygon points="{outline}"'
    else:
        shape = f'circle cx=".5" cy=".5" r="{_dot_pixels(n) / 2 * n / pixels:.3g}"'
    for row, column in enumerate(board):
        colour = _ATTACKED if row in attacked_rows else _INK
        parts.append(f'<{shape} transform="translate({column} {row})" fill="{colour}"/>')
    for points, colour, squares in _layers(marks):
        for row, column in squares:
            outline = " ".join(f"{column + x:g},{row + y:g}" for x, y in points)
            parts.append(f'<polygon points="{outline}" fill="{colour}"/>')
    return "\n".join([*parts, "</svg>\n"])


def require_matplotlib() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise ImportError(
            "a PNG picture needs matplotlib: install puzzlecore with its extra 'plot' "
            "(pip install '.[plot]'), or ask for an .svg file"
        ) from None


def png(board: Sequence[int], marks: Marks = _UNMARKED) -> bytes:
    from matplotlib import style
    from matplotlib.collections import PolyCollection
    from matplotlib.figure import Figure

    n = len(board)
    dots_per_inch = 72  # So that a point is a pixel.
    inches = _pixels(n) / dots_per_inch
    with style.context("default"):
        figure = Figure(figsize=(inches, inches), facecolor=_LIGHT)
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, n), ylim=(n, 0))
        axes.set_axis_off()
        if n <= _LARGEST_CHEQUERED:
            corners = [(x, y) for y in range(n) for x in range(1 - y % 2, n, 2)]
            dark = [[(column + x, row + y) for x, y in _WHOLE_SQUARE] for column, row in corners]
            crowns = [[(board[row] + x, row + y) for x, y in _CROWN] for row in range(n)]
            axes.add_collection(PolyCollection(dark, facecolors=_DARK, antialiaseds=False))
            axes.add_collection(PolyCollection(crowns, facecolors=_INK))
            for points, colour, squares in _layers(marks):
                shapes = [[(column + x, row + y) for x, y in points] for row, column in squares]
                axes.add_collection(PolyCollection(shapes, facecolors=colour))
        else:
            across, down = [column + 0.5 for column in board], [row + 0.5 for row in range(n)]
            axes.scatter(across, down, s=_dot_pixels(n) ** 2, color=_INK, linewidths=0)
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=2 * dots_per_inch)
    return picture.getvalue()
