"""Hypothesis strategies that several tests share."""

from hypothesis import strategies as st


@st.composite
def puzzles(draw, largest):
    """A size, some fixed squares and some blocked ones."""
    n = draw(st.integers(1, largest))
    square = st.tuples(st.integers(0, n - 1), st.integers(0, n - 1))
    return n, draw(st.lists(square, max_size=2)), draw(st.lists(square, max_size=2 * n))
