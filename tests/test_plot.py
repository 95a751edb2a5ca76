import pytest

from puzzlecore.alphabet import anneal, random_profile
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
    with pytest.raises(TypeError, match="what random_profile returned"):
        plot.loss_profile([0.5], ax)
    with pytest.raises(TypeError, match="axes"):
        plot.loss_matrix(WEIGHTS, "abc", "figure.png")
