"""Many small calls of each public function do not grow the process."""

import gc
import mmap
import subprocess
import sys
from pathlib import Path

import pytest

from puzzlecore import alphabet, queens, ranking
from puzzlecore.alphabet import Words

pytestmark = [
    pytest.mark.measures_memory,
    pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"),
]

HEAP_SLACK = 1 << 20  # Bytes. The allocators take memory in steps, and each thread has an arena.
LIST = ["cab", "bad", "ace", "deaf"]
FILE = Path(__file__).parent / "alphabet" / "word-files" / "levels.csv"
WORDS, BOARD = Words(LIST), queens.Board([1, 3, 0, 2])
CYCLE = ranking.Matrix([[0, 1, 0], [0, 0, 2], [3, 0, 0]])
CALLS = {
    "count": lambda: queens.count(6, unique=True),
    "count by the join": lambda: queens.count(6, method="join"),
    "count by colours": lambda: queens.count(6, method="colours"),
    "count by stars": lambda: queens.count(6, method="stars"),
    "square_counts": lambda: queens.square_counts(5),
    "estimate": lambda: queens.estimate(4, workers=1, rng=0),
    "solutions": lambda: queens.solutions(6).filter(bool).take(2),
    "batches": lambda: list(queens.solutions(6).batches(3)),
    "solve": lambda: (queens.solve(8, fixed=[(0, 0)]), queens.solve(70, rng=1)),
    "trace": lambda: list(queens.trace(4)),
    "Board": lambda: (queens.Board(BOARD).conflicts(), BOARD.symmetries(), str(BOARD)),
    "Words.read": lambda: Words.read(FILE),
    "Words": lambda: (Words(LIST).score("abcdef"), WORDS.kept("abcdef"), WORDS.loss_matrix()),
    "profiles": lambda: (WORDS.loss_profile("abcdef"), alphabet.random_profile(WORDS, samples=2)),
    "anneal": lambda: alphabet.anneal(["ab"], restarts=1, steps=5, workers=1),
    "memetic": lambda: alphabet.anneal(["ab"], method="memetic", restarts=1, steps=5, workers=1),
    "classic": lambda: alphabet.anneal(["ab"], method="classic", restarts=1, steps=5, workers=1),
    "prove": lambda: alphabet.prove(["ab"], all_orders=True),
    "ranking.anneal": lambda: ranking.anneal(CYCLE, restarts=1, workers=1),
    "ranking.prove": lambda: ranking.prove(CYCLE),
}


def resident_after(call, times):
    for _ in range(times):
        call()
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE


@pytest.mark.parametrize("times", [300, pytest.param(10_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", CALLS)
def test_calls_do_not_grow_the_process(name, times):
    # In a process of its own, since other tests leave threads and a scattered heap behind.
    growth = subprocess.check_output([sys.executable, __file__, name, str(times)])
    assert int(growth) < HEAP_SLACK + 50 * times


if __name__ == "__main__":
    call, times = CALLS[sys.argv[1]], int(sys.argv[2])
    settled = resident_after(call, 100 + times // 20)
    print(resident_after(call, times) - settled)
