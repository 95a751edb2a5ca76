"""Counting by stars against the colour split's own kernel, as `estimate` gives their CPU times."""

import pytest

from puzzlecore import queens

# Seconds of samples by colours, whose pieces are large, and by stars. With two cores of a Zen 3,
# they bring each side's error under 10%.
SECONDS = {27: (14, 5), 28: (24, 8), 29: (36, 10), 30: (100, 30)}


@pytest.mark.parametrize("n", SECONDS)
def test_stars_against_colours_with_every_core_busy(compare, benchmark, n):
    def side(method, seconds):
        def cpu_seconds():
            found = queens.estimate(n, method=method, time_limit=seconds)
            error = found.cpu_seconds_error / found.cpu_seconds
            benchmark.extra_info[f"{method}_error"] = error
            print(f"{n} by {method}: {found.cpu_seconds:.3g} s, with an error of {error:.1%}")
            return found.cpu_seconds

        return cpu_seconds

    compare(side("stars", SECONDS[n][1]), side("colours", SECONDS[n][0]), rounds=1)
