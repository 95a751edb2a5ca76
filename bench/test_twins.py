"""Each kernel against plain Python: the races of `puzzlecore bench`."""

import pytest
from timing import timed

from puzzlecore._bench.races import races
from puzzlecore.reference import colours, counting


@pytest.mark.parametrize("race", list(races()), ids=lambda race: race.work)
def test_plain_python(compare, race):
    answer = race.compiled()
    compare(timed(race.compiled, answer), timed(race.plain, answer), rounds=2)


@pytest.mark.parametrize("rival", [counting.backtrack, counting.join], ids=lambda f: f.__name__)
def test_the_colour_split_in_plain_python(compare, rival):
    compare(*(timed(lambda f=f: f(14), 365_596) for f in (colours.count, rival)), rounds=1)
