import json

import pytest
from helpers import assert_refused, cli

from puzzlecore._cli.alphabet.alphabet_anneal import METHODS
from puzzlecore._ordering.annealing.chain_methods import CHAIN_METHODS

WORDS = "cab\ncabbed\nab\nba\n"


def test_the_command_offers_every_method():
    assert set(METHODS) == {method.name for method in CHAIN_METHODS}


def test_the_default_run_solves_the_puzzle(puzzle_data, puzzle):
    result = json.loads(
        cli("alphabet", "anneal", puzzle_data / "puzzle-words.txt", "--json").stdout
    )
    assert (result["score"], result["words"], puzzle.score(result["order"])) == (4046, 67230, 4046)


def test_it_prints_the_order_its_share_the_seed_and_the_longest_words():
    assert cli("alphabet", "anneal", "-", "--seed", 5, stdin=WORDS).stdout.splitlines() == [
        "order    CABED",
        "score    3 of 4 words (75.00%)",
        "hits     8 of 8 restarts",
        "seed     5",
        "longest  cabbed, cab, ab",
    ]


@pytest.mark.parametrize("method", ["reinsert", "classic"])
def test_one_seed_gives_one_result_with_any_workers_and_hash_seed(method):
    command = ["alphabet", "anneal", "--method", method, "--steps", 50, "--seed", 9, "--json"]
    outputs = {cli(*command, "--workers", k, env={"PYTHONHASHSEED": str(k)}).stdout for k in (1, 2)}
    assert len(outputs) == 1
    assert json.loads(outputs.pop())["seed"] == 9


def test_keep_may_repeat_and_a_time_limit_brings_the_memetic_method():
    options = ["--keep", "ba", "--keep", "dc", "--time-limit", 60, "--target", 1, "--json"]
    result = json.loads(cli("alphabet", "anneal", "-", *options, stdin=WORDS).stdout)
    assert (result["score"], result["longest"], result["method"]) == (1, ["ba"], "memetic")
    assert result["order"].index("D") < result["order"].index("C")


def test_fractional_scores_are_printed_as_such():
    result = cli("alphabet", "anneal", "-", "--weights", "--target", 1.5, stdin="ab 1.5\nba 0.5\n")
    assert "score    1.5 of 2.0 in weight (75.00%)" in result.stdout


def test_plot_draws_the_history(tmp_path):
    assert (
        cli("alphabet", "anneal", "-", "--plot", tmp_path / "run.svg", stdin=WORDS).returncode == 0
    )
    assert "Best score so far" in (tmp_path / "run.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["no-such-file.txt"], "no-such-file.txt"),
        (["-", "--start", "ABA", "--quiet"], "A"),
        (["-", "--steps", "-1"], "steps"),
        (["-", "--temperature", "hot"], "not a number"),
        (["-", "--keep", "none", "--quiet"], "cycle"),
        (["-", "--plot", "run.gif"], "PNG or SVG"),
        (["-", "--shard", "0/2", "--checkpoint", "unused"], "--seed"),
    ],
)
def test_bad_input_is_refused(arguments, cause):
    assert_refused(cli("alphabet", "anneal", *arguments, stdin=WORDS), cause)
