"""Figures for the alphabet puzzle. Each draws on the given axes or new ones, and returns them."""

from collections.abc import Iterable

import numpy as np

from puzzlecore._arguments import quoted
from puzzlecore.alphabet._anneal import Annealed
from puzzlecore.alphabet._profile import Profile
from puzzlecore.alphabet._words import Words, as_words

try:
    from matplotlib.axes import Axes
    from matplotlib.colors import PowerNorm
    from matplotlib.ticker import MaxNLocator, PercentFormatter
except ImportError as error:
    raise ImportError(
        "figures need matplotlib: install the extra puzzlecore[plot], with "
        "pip install '.[plot]' in the project's folder"
    ) from error

__all__ = ["history", "loss_matrix", "loss_profile"]

_LABEL_POINTS = 10
_LABEL_ROOM = 0.8  # The part of a cell's side that its letter may fill.
_CELL_INCHES = 0.13  # The least side of a cell in a figure of our own, which grows to fit.
_LOSS_GAMMA = 0.5  # A few pairs lose far more than the rest, which a linear scale would leave pale.


def history(result: Annealed, ax: Axes | None = None) -> Axes:
    """Draw the best score so far against the steps of an annealing run.

    The restarts are laid end to end, on a scale that gives the quick early climb room.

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
    end = max(result.restarts * result.steps, steps[-1], 1)
    (line,) = ax.step([*steps, end], [*scores, scores[-1]], where="post")
    ax.plot(steps[-1], scores[-1], "o", color=line.get_color(), clip_on=False)
    ax.set_xscale("symlog", linthresh=1, linscale=0.3)
    ax.set_xlim(0, end)
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ax.yaxis.set_major_formatter("{x:,.0f}")
    ax.set_xlabel("Step, through all restarts")
    ax.set_ylabel("Best score so far")
    ax.set_title(f"Annealing reached {result.score:,} at step {steps[-1]:,}")
    ax.grid(alpha=0.3)
    return ax


def loss_profile(profile: Profile, ax: Axes | None = None) -> Axes:
    """Draw the mean loss profile of random orders, in a band from the least loss to the most.

    Parameters
    ----------
    profile : Profile
        What `puzzlecore.alphabet.random_profile` returned.
    ax : matplotlib.axes.Axes, optional
    """
    if not isinstance(profile, Profile):
        raise TypeError(f"profile must be what random_profile returned, not {quoted(profile)}")
    ax = _axes(ax)
    positions = np.arange(1, len(profile.mean) + 1)
    (line,) = ax.plot(positions, profile.mean, marker=".", label="Mean")
    ax.fill_between(
        positions,
        profile.min,
        profile.max,
        color=line.get_color(),
        alpha=0.2,
        linewidth=0,
        label="Least to most",
    )
    ax.set_ylim(0, 1.02)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_xlabel("Position in the order")
    ax.set_ylabel("Share of the list lost so far")
    ax.set_title(f"Loss profile of random orders (n = {profile.samples:,})")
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


def _axes(ax: Axes | None, inches: tuple[float, float] | None = None) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        return pyplot.subplots(figsize=inches, layout="compressed")[1]
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be matplotlib axes, not {quoted(ax)}")
    return ax
