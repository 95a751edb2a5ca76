"""A board as text, as SVG and as PNG. Row 0 is at the top."""

import io
import math
from collections.abc import Container, Sequence

LARGEST_GRID = 1_000
LARGEST_PICTURE = 100_000

_LIGHT, _DARK, _INK, _ATTACKED = "#f0d9b5", "#b58863", "#1c1917", "#c81e1e"
_TERMINAL_SQUARES = ("\x1b[38;5;16;48;5;223m", "\x1b[38;5;16;48;5;137m")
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


def grid(board: Sequence[int]) -> str:
    n = len(board)
    return "\n".join(". " * column + "Q" + " ." * (n - 1 - column) for column in board)


def coloured_grid(board: Sequence[int]) -> str:
    """For a terminal. Empty squares keep their dots, so that a copy of it can be read back."""
    return "\n".join(
        "".join(
            _TERMINAL_SQUARES[(row + column) % 2] + (" ♛ " if column == queen else " · ")
            for column in range(len(board))
        )
        + _TERMINAL_RESET
        for row, queen in enumerate(board)
    )


def _pixels(n: int) -> int:
    """The side of a picture, with whole pixels for a square wherever squares are drawn."""
    return n * min(_SQUARE_PIXELS, _MOST_PIXELS // n) if n <= _LARGEST_CHEQUERED else _MOST_PIXELS


def _dot_pixels(n: int) -> float:
    return max(1.0, 60 / n**0.5)


def svg(board: Sequence[int], attacked_rows: Container[int] = ()) -> str:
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
    return "\n".join([*parts, "</svg>\n"])


def require_matplotlib() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise ImportError(
            "a PNG picture needs matplotlib: install puzzlecore with its extra 'plot' "
            "(pip install '.[plot]'), or ask for an .svg file"
        ) from None


def png(board: Sequence[int]) -> bytes:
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
            dark = [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for x, y in corners]
            crowns = [[(board[row] + x, row + y) for x, y in _CROWN] for row in range(n)]
            axes.add_collection(PolyCollection(dark, facecolors=_DARK, antialiaseds=False))
            axes.add_collection(PolyCollection(crowns, facecolors=_INK))
        else:
            across, down = [column + 0.5 for column in board], [row + 0.5 for row in range(n)]
            axes.scatter(across, down, s=_dot_pixels(n) ** 2, color=_INK, linewidths=0)
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=2 * dots_per_inch)
    return picture.getvalue()
