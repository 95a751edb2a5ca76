"""How often an estimate is over three of its errors out. With -s, it prints each board's worst."""

import pytest
from sampled_pieces import miss_rate, tallies
from turned_puzzles import fixed_queens, random_blocks, tight

RUNS = 4000

BOARDS = {
    "open 17": ({"n": 17, "fixed": [], "blocked": []}, ["join"]),
    "open 16": ({"n": 16, "fixed": [], "blocked": []}, ["stars"]),
    "open 19": ({"n": 19, "fixed": [], "blocked": []}, ["colours", "stars"]),
    "open 22": ({"n": 22, "fixed": [], "blocked": []}, ["stars"]),
    "one queen 16": (fixed_queens(16, 1, seed=21), ["colours", "join", "backtrack"]),
    "five queens 21": (fixed_queens(21, 5, seed=22), ["colours", "join", "backtrack"]),
    "eight queens 26": (fixed_queens(26, 8, seed=23), ["tightest"]),
    "light blocks 16": (random_blocks(16, 215, seed=24), ["colours", "join", "backtrack"]),
    "heavy blocks 18": (random_blocks(18, 170, seed=25), ["colours", "join", "backtrack"]),
    "heavy blocks 28": (random_blocks(28, 270, seed=26), ["tightest"]),
    "tight rows 18": (tight(18, 12, 3, seed=27), ["colours", "join", "backtrack"]),
    "tight rows 25": (tight(25, 15, 3, seed=28), ["tightest"]),
}


@pytest.mark.parametrize(
    ("name", "method"), [(name, method) for name, (_, own) in BOARDS.items() for method in own]
)
def test_under_one_run_in_a_hundred_is_three_errors_out(name, method):
    pieces = tallies(BOARDS[name][0], method, most=10_000 if method == "stars" else 50_000)
    sizes = [size for size in (10, 14, 20, 30, 50, 100, 200, 500) if size < len(pieces)]
    results = [(*miss_rate(pieces, size, RUNS), size) for size in sizes]
    rate, size = max((rate, size) for figures, rate, size in results if figures >= RUNS // 5)
    print(f"{name} by {method}: {rate:.2%} of samples of {size} from {len(pieces):,} pieces")
    assert rate < 0.01
