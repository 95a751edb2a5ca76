"""Each kernel against plain Python: the races of `puzzlecore bench`."""

import pytest
from timing import timed

from puzzlecore._cli.races import races


@pytest.mark.parametrize("race", list(races()), ids=lambda race: race.work)
def test_plain_python(compare, race):
    answer = race.compiled()
    compare(timed(race.compiled, answer), timed(race.plain, answer), rounds=2)
