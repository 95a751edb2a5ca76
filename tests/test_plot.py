import numpy as np
import pytest

from puzzlecore.alphabet import Annealed, Words, anneal, random_profile
from puzzlecore.reference import words as plain

plot = pytest.importorskip("puzzlecore.plot", exc_type=ImportError)

WEIGHTS = {"abc": 5, "ca": 2, "b": 1}


@pytest.fixture
def ax():
    from matplotlib.figure import Figure

    return Figure().add_subplot()


def test_the_history_holds_the_best_score_until_the_last_step(ax):
    result = anneal(WEIGHTS, start="cba", restarts=2, steps=50, rng=0, workers=1)
    assert plot.history(result, ax) is ax
    assert ax.lines[0].get_xydata().tolist() == [*map(list, result.history), [100, 6]]


@pytest.mark.parametrize("unit", [1, 0.25])
def test_the_history_shows_a_small_late_gain(ax, unit):
    history = [(0, 0), (10, 900_000 * unit), (20, 999_999 * unit), (9000, 10**6 * unit)]
    plot.history(Annealed("AB", history[-1][1], ("AB",), 0, history, 3, 1, 1000, "memetic"), ax)
    heights = (ax.transData + ax.transAxes.inverted()).transform(history)[:, 1]
    assert 0 < heights[0] < heights[2] < heights[3] - 0.05 < 0.95
    assert ax.get_xlim() == (0, 14_000)


def test_the_profile_of_one_order_is_a_line(ax):
    shares = Words(WEIGHTS).loss_profile("cab")
    assert plot.loss_profile(shares, ax).lines[0].get_ydata().tolist() == shares.tolist()


def test_square_counts_are_shares_of_a_total_past_64_bits(ax):
    big = 2**70
    assert plot.square_counts([[big, 3 * big], [3 * big, big]], ax) is ax
    assert ax.images[0].get_array().tolist() == [[0.25, 0.75], [0.75, 0.25]]
    assert f"{4 * big:,} solutions" in ax.get_title()


@pytest.mark.parametrize(
    ("n", "count", "title"), [(0, 0, "1 solution"), (1, 1, "1 s"), (3, 0, " 0 s")]
)
def test_the_smallest_boards_are_drawn(ax, n, count, title):
    plot.square_counts(np.full((n, n), count), ax).figure.draw_without_rendering()
    assert title in ax.get_title()


def test_the_profile_is_its_mean_in_a_band(ax):
    profile = random_profile(WEIGHTS, samples=100, rng=0)
    assert plot.loss_profile(profile, ax) is ax
    assert ax.lines[0].get_ydata().tolist() == profile.mean.tolist()
    assert set(ax.collections[0].get_paths()[0].vertices[:, 1]) == {*profile.min, *profile.max}


def test_the_heat_map_has_the_lists_letters_in_the_given_order(ax):
    assert plot.loss_matrix(WEIGHTS, "czab", ax) is ax
    assert [label.get_text() for label in ax.get_yticklabels()] == ["C", "A", "B"]
    assert (8 * ax.images[0].get_array()).tolist() == plain.loss_matrix(WEIGHTS, "cab")


def test_without_axes_a_new_figure_is_made():
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    figure = plot.loss_matrix(["a"], "a").figure
    figure.canvas.draw()
    assert pyplot.fignum_exists(figure.number)
    pyplot.close(figure)


def test_a_wrong_argument_is_named(ax):
    with pytest.raises(TypeError, match="what anneal returned"):
        plot.history([1, 2], ax)
    with pytest.raises(TypeError, match="what random_profile or Words"):
        plot.loss_profile("abc", ax)
    with pytest.raises(ValueError, match="from 0 to 1"):
        plot.loss_profile([2], ax)
    with pytest.raises(TypeError, match="what square_counts returned"):
        plot.square_counts([[1, 2]], ax)
    with pytest.raises(TypeError, match="axes"):
        plot.loss_matrix(WEIGHTS, "abc", "figure.png")
