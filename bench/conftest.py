"""Each benchmark times our code in turns with something else, and reports the ratio."""

import statistics

import pytest

from puzzlecore._cli.info import machine
from puzzlecore.alphabet import Words

ROWS = pytest.StashKey[list]()


@pytest.fixture(scope="session")
def english():
    return Words.english()


@pytest.fixture
def compare(benchmark, request):
    """Both calls return the seconds that they stand for, which may be scaled up from a sample."""

    def run(ours, theirs, rounds=3):
        our_times, their_times = [], []
        benchmark.pedantic(
            lambda: our_times.append(ours()),
            setup=lambda: their_times.append(theirs()),
            rounds=rounds,
        )
        row = {"ours": statistics.mean(our_times), "theirs": statistics.mean(their_times)}
        benchmark.extra_info.update(row, ratio=row["theirs"] / row["ours"])
        request.config.stash.setdefault(ROWS, []).append((request.node.name, benchmark.extra_info))

    return run


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section("ratios on {cpu}, {simd}".format(**machine()))
    terminalreporter.line(f"{'':70}{'ours, s':>12}{'theirs, s':>12}{'ratio':>10}")
    for name, row in config.stash.get(ROWS, []):
        figures = f"{row['ours']:12.4g}{row['theirs']:12.4g}{row['ratio']:10.2f}"
        terminalreporter.line(f"{name.removeprefix('test_'):70}{figures}")
