import numpy as np
import pytest

from puzzlecore import ranking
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


@pytest.mark.parametrize(
    ("scores", "ticks"),
    [
        ([1 / 3, 200 / 3], ["66.6667", "0.333333"]),
        ([1e7 + 1 / 7, 1e7 + 1 / 3], ["10,000,000.3", "10,000,000.1"]),
    ],
)
def test_fractional_scores_have_only_the_digits_that_tell_them_apart(ax, scores, ticks):
    history = list(enumerate(scores))
    plot.history(Annealed("AB", scores[-1], ("AB",), 0, history, 3, 1, 1000, "memetic"), ax)
    assert [label.get_text() for label in ax.get_yticklabels()] == ticks
    assert f"reached {ticks[0]} at" in ax.get_title()


@pytest.mark.parametrize("power", [0.1, 1, 10])
@pytest.mark.parametrize("top", [0.05, 0.5, 1])
def test_the_legend_is_clear_of_the_profile(ax, power, top):
    plot.loss_profile(top * np.linspace(0, 1, 26) ** power, ax).figure.draw_without_rendering()
    curve = ax.transData.transform_path(ax.lines[0].get_path())
    assert not curve.intersects_bbox(ax.get_legend().get_window_extent(), filled=False)


def test_a_ranking_is_reordered_and_its_upsets_are_marked(ax):
    wins = {"$x^$": {"b\x1b": 3, "c": 1}, "b\x1b": {"c": 2, "$x^$": 1}, "c": {"$x^$": 2}}
    assert plot.ranking(wins, ["b\x1b", "c", "$x^$"], ax) is ax
    ax.figure.draw_without_rendering()
    cells, upsets = (image.get_array().tolist() for image in ax.images)
    assert cells == [[0, 2, 1], [0, 0, 2], [3, 1, 0]]
    assert upsets == [[None] * 3, [None] * 3, [3, None, None]]
    assert [label.get_text() for label in ax.get_yticklabels()] == [r"b\x1b", "c", "$x^$"]
    assert ax.get_title() == "Score 5, against 4, with 1 upset"


@pytest.mark.parametrize(("n", "cell"), [(0, 0), (1, 0), (2, -1.5), (501, 1)])
def test_rankings_of_any_size_are_drawn(ax, n, cell):
    plot.ranking(np.full((n, n), cell), range(n), ax).figure.draw_without_rendering()
    assert ax.get_title().endswith("with 0 upsets")
    assert all(len(image.get_array()) <= 500 for image in ax.images)


@pytest.mark.parametrize("cells", [[], [[0, 1], [1, 0]], [[0, -1, 4], [5, 0, 2.5], [3, 6, 0]]])
def test_the_history_of_a_ranking_ends_at_its_score(ax, cells):
    result = ranking.anneal(cells, rng=0, workers=1)
    plot.history(result, ax).figure.draw_without_rendering()
    assert ax.lines[0].get_ydata()[-1] == result.score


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
    with pytest.raises(ValueError, match="order lacks 1"):
        plot.ranking([[0, 1], [2, 0]], [0], ax)
    with pytest.raises(TypeError, match="axes"):
        plot.loss_matrix(WEIGHTS, "abc", "figure.png")
