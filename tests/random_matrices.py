"""Matrices of several kinds, the same with every version of NumPy."""

import numpy as np
from hypothesis import strategies as st

from puzzlecore.reference._random import SplitMix


def drawn(size, low=0, high=100, seed=1):
    random = SplitMix(seed)
    cells = [low + random.bits() % (high - low) for _ in range(size * size)]
    matrix = np.array(cells, np.int64).reshape(size, size)
    np.fill_diagonal(matrix, 0)
    return matrix


def tournament(size, seed=1):
    wins = np.triu(drawn(size, 0, 2, seed), 1)
    return wins + np.triu(1 - wins, 1).T


def graph(size, degree, seed=1):
    return (drawn(size, 0, size, seed) >= size - degree).astype(np.int64)


@st.composite
def squares(draw, cells, most_rows=7):
    size = draw(st.integers(0, most_rows))
    return [[draw(cells) for _ in range(size)] for _ in range(size)]
