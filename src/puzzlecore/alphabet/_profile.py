"""How fast random orders lose words, position by position."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import whole_number
from puzzlecore._public import public
from puzzlecore._seeds import Rng, seed_of
from puzzlecore.alphabet._lists.losses import ORDERS_ABREAST
from puzzlecore.alphabet._shuffle import shuffle_rows
from puzzlecore.alphabet._words import Words, as_words

MOST_SAMPLES = 10_000_000  # The mean is then good to four digits.


@public
@dataclass(frozen=True, eq=False, repr=False)
class Profile:
    """The loss profiles of random orders.

    Attributes
    ----------
    mean, min, max : numpy.ndarray
        By position, the share of the list that is lost to the pairs up to there.
    samples : int
        The number of orders.
    seed : int
        Given as `rng`, it draws the same orders again.
    """

    mean: NDArray[np.float64]
    min: NDArray[np.float64]
    max: NDArray[np.float64]
    samples: int
    seed: int

    def __repr__(self) -> str:
        return f"Profile(positions={len(self.mean)}, samples={self.samples}, seed={self.seed})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Profile):
            return NotImplemented
        return all(np.array_equal(value, vars(other)[name]) for name, value in vars(self).items())

    def __hash__(self) -> int:
        return hash((self.samples, self.seed))


def random_profile(
    words: Words | Iterable[str], *, samples: int = 10_000, rng: Rng = None
) -> Profile:
    """The mean, least and greatest loss profile over random orders.

    Parameters
    ----------
    words : Words or iterable of str
    samples : int
        How many orders to draw, up to ten million.
    rng : int or numpy.random.Generator, optional
        The seed.

    Examples
    --------
    >>> random_profile(["ab", "ba"], samples=10).mean.tolist()
    [0.0, 0.5]
    """
    samples = whole_number("samples", samples, 1, MOST_SAMPLES)
    seed = seed_of(rng)
    words = as_words(words)
    size = len(words.letters)
    total, least, most = np.zeros(size), np.ones(size), np.zeros(size)
    for places in _random_orders(seed, samples, size):
        shares = words._share(words._chains.place_losses(places).cumsum(axis=1))
        total += shares.cumsum(axis=0)[-1]  # `sum` may add in any order.
        least = np.minimum(least, shares.min(axis=0))
        most = np.maximum(most, shares.max(axis=0))
    # Rounding in the sum must not put the mean outside its band.
    return Profile(np.clip(total / samples, least, most), least, most, samples, seed)


def _random_orders(seed: int, samples: int, size: int) -> Iterator[NDArray[np.uint8]]:
    """In batches, an order a row."""
    source, draws = np.random.PCG64(seed), np.empty(0, np.uint32)
    for first in range(0, samples, ORDERS_ABREAST):
        while True:
            rows = np.tile(
                np.arange(size, dtype=np.uint8), (min(ORDERS_ABREAST, samples - first), 1)
            )
            if (used := shuffle_rows(rows, draws)) >= 0:
                break
            draws = np.append(draws, source.random_raw(4 * rows.size).view(np.uint32))
        draws = draws[used:]
        yield rows
