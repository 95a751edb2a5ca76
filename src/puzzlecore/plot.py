"""Figures. Each draws on the given axes or new ones, and returns them."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puzzlecore._arguments import counted, printable, quoted
from puzzlecore.alphabet._anneal import Annealed
from puzzlecore.alphabet._profile import Profile
from puzzlecore.alphabet._words import Words, as_words
from puzzlecore.ranking._matrix import as_matrix
from puzzlecore.ranking._ranked import Ranked

try:
    from matplotlib import colormaps
    from matplotlib.axes import Axes
    from matplotlib.colors import LinearSegmentedColormap, Normalize, PowerNorm
    from matplotlib.patches import Patch
    from matplotlib.ticker import MaxNLocator, PercentFormatter
except ImportError as error:
    raise ImportError(
        "figures need matplotlib: install the extra puzzlecore[plot], with "
        "pip install '.[plot]' in the project's folder"
    ) from error

__all__ = ["history", "loss_matrix", "loss_profile", "ranking", "square_counts"]

_LABEL_POINTS = 10
_LEAST_POINTS = 4  # Smaller figures cannot be read.
_LABEL_ROOM = 0.8  # The part of a cell's side that its letter may fill.
_CELL_INCHES = 0.13  # The least side of a cell in a figure of our own, which grows to fit.
_MOST_SCORE_TICKS = 8
_LARGEST_LABELLED = 12  # A board up to this size has its figures in its squares.
_DARK_FROM = 0.65  # Of the colour scale. Figures on darker squares are white.
_LOSS_GAMMA = 0.5  # A few pairs lose far more than the rest, which a linear scale would leave pale.
_LEAST_DIGITS = 6  # Of a fractional score. More are shown where two scores would look the same.
_MOST_LABELLED_ROWS = 80
_MOST_ROWS_WITH_FIGURES = 24
_LONGEST_LABEL = 30
_MOST_BLOCKS = 500  # A matrix with more rows is drawn in blocks, as it has more cells than pixels.
_UPSET_SHADES = ("#fdae6b", "#a63603")  # Even the least upset stands out from the blues.


def history(result: Annealed | Ranked, ax: Axes | None = None) -> Axes:
    """Draw the best score so far against the steps of an annealing run.

    The restarts are laid end to end, on a scale that gives the quick early climb room. Scores are
    spaced by the logarithm of their distance from the best, so that small late gains show.

    Parameters
    ----------
    result : Annealed or Ranked
        What `puzzlecore.alphabet.anneal` or `puzzlecore.ranking.anneal` returned.
    ax : matplotlib.axes.Axes, optional
    """
    if not isinstance(result, Annealed | Ranked):
        raise TypeError(f"result must be what anneal returned, not {quoted(result)}")
    ax = _axes(ax)
    steps, scores = zip(*result.history, strict=True)
    end = max(result.total_steps, steps[-1], 1)
    (line,) = ax.step([*steps, end], [*scores, scores[-1]], where="post")
    ax.plot(steps[-1], scores[-1], "o", color=line.get_color(), clip_on=False)
    ax.set_xscale("symlog", linthresh=1, linscale=0.3)
    ax.set_xlim(0, end)
    ax.xaxis.set_major_formatter("{x:,.0f}")
    best = _magnify_near_best(ax, scores)
    ax.set_xlabel("Step, through all restarts")
    ax.set_ylabel("Best score so far")
    ax.set_title(f"Annealing reached {best} at step {steps[-1]:,}")
    ax.grid(alpha=0.3)
    return ax


def _magnify_near_best(ax: Axes, scores: tuple[float, ...]) -> str:
    """Returns the best score as its tick shows it."""
    best = scores[-1]
    last_gain = best - scores[-2] if len(scores) > 1 else 1

    def height(score: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(np.arcsinh((np.asarray(score, float) - best) / last_gain))

    def score_at(height: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(best + last_gain * np.sinh(np.asarray(height, float)))

    ax.set_yscale("function", functions=(height, score_at))
    span = max(1.0, -float(height(scores[0])))
    ax.set_ylim(*score_at([-1.04 * span, 0.04 * span]))
    ticks = [best]
    for score in reversed(scores):
        if height(ticks[-1]) - height(score) >= span / _MOST_SCORE_TICKS:
            ticks.append(score)
    labels = _told_apart(ticks)
    ax.set_yticks(ticks, labels)
    return labels[0]


def _told_apart(scores: Sequence[float]) -> list[str]:
    """Distinct scores, with no more digits than it takes to tell them apart."""
    for digits in range(_LEAST_DIGITS, 18):
        texts = [_short(score, digits) for score in scores]
        if len(set(texts)) == len(texts):
            break
    return texts


def _short(score: float, digits: int = _LEAST_DIGITS) -> str:
    """Only decimals are dropped, never digits before the point."""
    if isinstance(score, int):
        return f"{score:,}"
    return f"{score:,.{max(digits, len(f'{abs(score):.0f}'))}g}"


def loss_profile(profile: Profile | ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw the loss profile of one order, or the mean of random orders in a band of their range.

    Parameters
    ----------
    profile : Profile or numpy.ndarray
        What `puzzlecore.alphabet.random_profile` or `Words.loss_profile` returned.
    ax : matplotlib.axes.Axes, optional
    """
    shares = profile.mean if isinstance(profile, Profile) else _floats(profile)
    if shares is None or shares.ndim != 1:
        raise TypeError(
            f"profile must be what random_profile or Words.loss_profile returned, "
            f"not {quoted(profile)}"
        )
    if not np.all((shares >= 0) & (shares <= 1)):
        raise ValueError("a loss profile holds shares from 0 to 1")
    ax = _axes(ax)
    positions = np.arange(1, len(shares) + 1)
    (line,) = ax.plot(positions, shares, marker=".", label="This order")
    ax.set_title("Loss profile of an order")
    if isinstance(profile, Profile):
        line.set_label("Mean")
        ax.fill_between(
            positions,
            profile.min,
            profile.max,
            color=line.get_color(),
            alpha=0.2,
            linewidth=0,
            label="Least to most",
        )
        ax.set_title(f"Loss profile of random orders (n = {profile.samples:,})")
    ax.set_ylim(0, 1.02)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_xlabel("Position in the order")
    ax.set_ylabel("Share of the list lost so far")
    # A profile only rises, so the corner across from where it runs is free.
    is_high = len(shares) > 0 and shares[len(shares) // 2] > 0.5
    ax.legend(loc="lower right" if is_high else "upper left")
    ax.grid(alpha=0.3)
    return ax


def loss_matrix(words: Words | Iterable[str], order: str, ax: Axes | None = None) -> Axes:
    """Draw the loss matrix as a heat map, with the letters in a given order.

    The order suffers the losses above the diagonal and avoids those below it.

    Parameters
    ----------
    words : Words or iterable of str
    order : str
        Letters that the list lacks are left out.
    ax : matplotlib.axes.Axes, optional
    """
    words = as_words(words)
    codes = words._codes_with_warning(order)
    if not codes:
        raise ValueError(f"the order {quoted(order)} has none of the list's letters")
    shares = words._share(words._chains.pair_losses()[np.ix_(codes, codes)])
    height = max(5, _CELL_INCHES * len(codes))
    ax = _axes(ax, (1.25 * height, height))
    image = ax.imshow(shares, cmap="Blues", norm=PowerNorm(_LOSS_GAMMA, 0, shares.max() or 1))
    ax.axline((0, 0), slope=1, color="0.4", linewidth=0.8)
    ax.figure.colorbar(image, ax=ax, format=PercentFormatter(1), label="Share of the list lost")

    side_in_points = min(ax.bbox.width, ax.bbox.height) * 72 / ax.figure.dpi
    size = min(_LABEL_POINTS, _LABEL_ROOM * side_in_points / len(codes))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(range(len(codes)), list(words._chains.spell(codes)), fontsize=size)
    ax.tick_params(length=0)
    ax.set_ylabel("When this letter stands")
    ax.set_xlabel("before this one")
    ax.set_title("The order loses what is above the diagonal")
    return ax


def ranking(matrix: Any, order: Iterable[Hashable], ax: Axes | None = None) -> Axes:
    """Draw a matrix as a heat map, with its labels in a given order and the upsets in orange.

    The order gains what is above the diagonal. An upset is a cell below it that is greater than
    its mirror image: a pair that would rather be the other way round.

    Parameters
    ----------
    matrix : Matrix, or anything that it takes
    order : iterable of labels
        Each label once, as in the result of `puzzlecore.ranking.anneal` or `prove`.
    ax : matplotlib.axes.Axes, optional
    """
    matrix = as_matrix(matrix)
    rows = matrix._rows_of(order)
    ax, n = _axes(ax, (9, 7.5)), len(rows)
    cells = matrix.values[np.ix_(rows, rows)]
    is_upset = np.tril(cells > cells.T)
    score, against = (
        _short(matrix._points.shown(matrix._points.above(way))) for way in (rows, rows[::-1])
    )
    upsets = counted(int(is_upset.sum()), "upset")
    ax.set_title(f"Score {score}, against {against}, with {upsets}")
    ax.set(ylabel="Gained when this comes", xlabel="before this")
    ax.tick_params(length=0)
    if n == 0:
        ax.set(xticks=[], yticks=[])
        return ax
    shades = _shade_cells(ax, cells, is_upset)
    ax.axline((1, 1), slope=1, color="0.4", linewidth=0.8)
    if n > _MOST_LABELLED_ROWS:
        ax.set(ylabel="Gained when this place comes", xlabel="before this place")
        return ax
    # The labels will take some of the room that the axes have now.
    cell_in_points = 0.7 * min(ax.bbox.width, ax.bbox.height) * 72 / ax.figure.dpi / n
    labels = [_cut(printable(str(matrix.labels[row]))) for row in rows]
    size = min(_LABEL_POINTS, cell_in_points)
    as_text: dict[str, Any] = {"parse_math": False, "usetex": False, "size": size}
    is_wide = max(map(len, labels)) > 2 or n > _MOST_ROWS_WITH_FIGURES
    ax.set_xticks(range(1, n + 1), labels, rotation=90 * is_wide, **as_text)
    ax.set_yticks(range(1, n + 1), labels, **as_text)
    if n <= _MOST_ROWS_WITH_FIGURES:
        _write_cells(ax, cells, shades, cell_in_points)
    return ax


def _shade_cells(ax: Axes, cells: NDArray[Any], is_upset: NDArray[np.bool_]) -> NDArray[Any]:
    """Draw the cells at their places from 1. Returns each one's shade, from 0 to 1."""
    n = len(cells)
    starts = np.arange(0, n, -(-n // _MOST_BLOCKS))
    widths = np.diff(starts, append=n)

    def means(square: NDArray[Any]) -> NDArray[Any]:
        sums = np.add.reduceat(np.add.reduceat(square, starts, 1, np.float64), starts, 0)
        return np.asarray(sums / np.outer(widths, widths))

    blocks, upsets = means(cells), means(is_upset)
    least, most = min(0, blocks.min()), blocks.max() or 1
    # In an input-output table a few cells are far greater than the rest.
    norm = Normalize(least, most) if least else PowerNorm(_LOSS_GAMMA, least, most)
    placed: dict[str, Any] = {"norm": norm, "extent": (0.5, n + 0.5, n + 0.5, 0.5)}
    if len(blocks) < n:
        placed["interpolation"] = "nearest"
    image = ax.imshow(blocks, cmap="Blues", **placed)
    oranges = LinearSegmentedColormap.from_list("upsets", _UPSET_SHADES)
    opacity = upsets / (upsets.max() or 1)
    ax.imshow(np.ma.masked_where(upsets == 0, blocks), cmap=oranges, alpha=opacity, **placed)
    label = "Gain" if len(blocks) == n else f"Mean gain in a block of {widths[0]} × {widths[0]}"
    ticks = MaxNLocator(6, integer=len(blocks) == n and cells.dtype == np.int64)
    bar = ax.figure.colorbar(image, ax=ax, label=label, ticks=ticks, shrink=0.6)
    key = Patch(color=oranges(0.3), label="Upset")
    bar.ax.legend(handles=[key], loc="upper left", bbox_to_anchor=(0, 0), frameon=False)
    return np.asarray(norm(blocks))


def _write_cells(ax: Axes, cells: NDArray[Any], shades: NDArray[Any], cell_points: float) -> None:
    texts = {at: _short(cell.item(), 3) for at, cell in np.ndenumerate(cells) if cell}
    size = min(_LABEL_POINTS, 1.5 * cell_points / max([2, *map(len, texts.values())]))
    if size < _LEAST_POINTS:
        return
    for (row, column), text in texts.items():
        ink = "white" if shades[row, column] > _DARK_FROM else "black"
        ax.text(column + 1, row + 1, text, ha="center", va="center", color=ink, size=size)


def _cut(label: str) -> str:
    """Both ends are kept, since the columns of a form often differ only in their last words."""
    half = _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"


def square_counts(counts: ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw how often each square holds a queen, as a heat map with row 0 at the top.

    Squares that no solution uses are grey, and those that all use are black.

    Parameters
    ----------
    counts : n × n array
        What `puzzlecore.queens.square_counts` returned.
    ax : matplotlib.axes.Axes, optional
    """
    sizes = _floats(counts)
    if sizes is None or sizes.ndim != 2 or sizes.shape[0] != sizes.shape[1]:
        raise TypeError(f"counts must be what square_counts returned, not {quoted(counts)}")
    if not np.all(np.isfinite(sizes) & (sizes >= 0)):
        raise ValueError("counts must be finite, and zero or more")
    ax, n = _axes(ax, (6.25, 5)), len(sizes)
    total = int(sum(np.asarray(counts, object)[0])) if n else 1
    ax.set_title(f"Queens by square, in {counted(total, 'solution')}")
    ax.set(xlabel="Column", ylabel="Row")
    if n == 0:
        return ax
    shares = np.ma.masked_where(sizes == 0, sizes / float(total or 1))
    colours = colormaps["YlOrRd"].with_extremes(bad="0.85", over="black")
    varying = sizes[(sizes > 0) & (sizes < float(total))] / float(total or 1)
    least, most = (varying.min(), varying.max()) if varying.size else (0, 1)
    image = ax.imshow(shares, cmap=colours, vmin=least if least < most else 0, vmax=most)
    ax.figure.colorbar(image, ax=ax, format=PercentFormatter(1), label="Share of the solutions")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(range(0, n, 1 + n // 17))
    ax.tick_params(length=0)
    if n <= _LARGEST_LABELLED:
        for (row, column), size in np.ndenumerate(sizes):
            is_dark = size and np.asarray(image.norm(shares[row, column])) > _DARK_FROM
            ink = "white" if is_dark else "black"
            points = min(_LABEL_POINTS, 90 / n)
            ax.text(column, row, f"{size:.0f}", ha="center", va="center", color=ink, size=points)
    return ax


def _floats(numbers: ArrayLike) -> NDArray[np.float64] | None:
    try:
        return np.asarray(numbers, np.float64)
    except (TypeError, ValueError, OverflowError):
        return None


def _axes(ax: Axes | None, inches: tuple[float, float] | None = None) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        return pyplot.subplots(figsize=inches, layout="compressed")[1]
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be matplotlib axes, not {quoted(ax)}")
    return ax
