"""A puzzle's quickest image against its slowest. A ratio of 1 means the same cost any way up."""

import pytest
from timing import timed
from turned_puzzles import PUZZLES, images

from puzzlecore import queens

CALLS = {
    "count": lambda puzzle: queens.count(**puzzle, workers=1),
    "estimate": lambda puzzle: queens.estimate(**puzzle, workers=1).count,
    "squares": lambda puzzle: queens.square_counts(**puzzle, workers=1).sum(),
    "first board": lambda puzzle: len(queens.solutions(**puzzle).take(1)),
    "all boards": lambda puzzle: sum(map(len, queens.solutions(**puzzle).batches(4096))),
}


@pytest.mark.parametrize("name", PUZZLES)
@pytest.mark.parametrize("work", CALLS)
def test_best_image_against_worst(compare, work, name):
    call = CALLS[work]
    expected = call(PUZZLES[name])

    def seconds(image):
        run = timed(lambda: call(image), expected)
        first = run()
        return first if first > 0.02 else min(first, run(), run())

    times = [seconds(image) for image in images(PUZZLES[name])]
    compare(lambda: min(times), lambda: max(times), rounds=1)
