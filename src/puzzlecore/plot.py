"""Figures. Each draws on the given axes or new ones, and returns them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puzzlecore._arguments import counted, quoted
from puzzlecore._ordering.annealing.schedule import steps_before
from puzzlecore.alphabet._anneal import Annealed
from puzzlecore.alphabet._profile import Profile
from puzzlecore.alphabet._words import Words, as_words

try:
    from matplotlib import colormaps
    from matplotlib.axes import Axes
    from matplotlib.colors import PowerNorm
    from matplotlib.ticker import MaxNLocator, PercentFormatter
except ImportError as error:
    raise ImportError(
        "figures need matplotlib: install the extra puzzlecore[plot], with "
        "pip install '.[plot]' in the project's folder"
    ) from error

__all__ = ["history", "loss_matrix", "loss_profile", "square_counts"]

_LABEL_POINTS = 10
_LABEL_ROOM = 0.8  # The part of a cell's side that its letter may fill.
_CELL_INCHES = 0.13  # The least side of a cell in a figure of our own, which grows to fit.
_MOST_SCORE_TICKS = 8
_LARGEST_LABELLED = 12  # A board up to this size has its figures in its squares.
_DARK_FROM = 0.65  # Of the colour scale. Figures on darker squares are white.
_LOSS_GAMMA = 0.5  # A few pairs lose far more than the rest, which a linear scale would leave pale.


def history(result: Annealed, ax: Axes | None = None) -> Axes:
    """Draw the best score so far against the steps of an annealing run.

    The restarts are laid end to end, on a scale that gives the quick early climb room. Scores are
    spaced by the logarithm of their distance from the best, so that small late gains show.

    Parameters
    ----------
    result : Annealed
        What `puzzlecore.alphabet.anneal` returned.
    ax : matplotlib.axes.Axes, optional
    """
    if not isinstance(result, Annealed):
        raise TypeError(f"result must be what anneal returned, not {quoted(result)}")
    ax = _axes(ax)
    steps, scores = zip(*result.history, strict=True)
    end = max(steps_before(result.method, result.steps, result.restarts), steps[-1], 1)
    (line,) = ax.step([*steps, end], [*scores, scores[-1]], where="post")
    ax.plot(steps[-1], scores[-1], "o", color=line.get_color(), clip_on=False)
    ax.set_xscale("symlog", linthresh=1, linscale=0.3)
    ax.set_xlim(0, end)
    ax.xaxis.set_major_formatter("{x:,.0f}")
    _magnify_near_best(ax, scores)
    ax.set_xlabel("Step, through all restarts")
    ax.set_ylabel("Best score so far")
    ax.set_title(f"Annealing reached {result.score:,} at step {steps[-1]:,}")
    ax.grid(alpha=0.3)
    return ax


def _magnify_near_best(ax: Axes, scores: tuple[float, ...]) -> None:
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
    ax.set_yticks(ticks, [f"{score:,}" for score in ticks])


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
    ax.legend(loc="lower right")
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
