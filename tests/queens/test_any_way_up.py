"""A puzzle is searched alike, and gives the same answers, whichever way up it is given."""

import numpy as np
import pytest
from hypothesis import given, settings
from strategies import puzzles
from turned_puzzles import PUZZLES, images, random_blocks, tight

from puzzlecore import CheckpointError, queens, runs
from puzzlecore._run import RunOptions, run_to_result
from puzzlecore.queens._counting.choice import WORTH_TURNING, CountPlan, plan_count
from puzzlecore.queens._counting.count_job import CountJob
from puzzlecore.queens._counting.question import Question
from puzzlecore.queens._counting.square_counts import SquaresJob

TIGHT_LAST = tight(14, 7, 3, seed=1)
FIRST_CHOICE = plan_count(Question.checked(**TIGHT_LAST), "backtrack")


def unbatched(stream):
    return [tuple(row) for batch in stream.batches(1000) for row in batch.tolist()]


@pytest.mark.parametrize("method", ["auto", "backtrack", "join", "colours"])
@pytest.mark.parametrize("name", ["tight rows 24", "fixed queens 20", "random blocks 20"])
def test_all_images_get_one_method_and_nearly_one_cost(name, method):
    plans = [plan_count(Question.checked(**image), method) for image in images(PUZZLES[name])]
    assert len({plan.method for plan in plans}) == 1
    assert max(plan.cost for plan in plans) <= WORTH_TURNING * min(plan.cost for plan in plans)


def test_the_choice_does_not_depend_on_the_instruction_set(simd):
    plan = plan_count(Question.checked(**TIGHT_LAST), "backtrack")
    assert (plan.scheme, plan.parameters()) == ("backtrack-1-image", FIRST_CHOICE.parameters())
    assert queens.count_method(**TIGHT_LAST) == "tightest"


@settings(max_examples=15)
@given(puzzles(8))
def test_every_image_gives_the_count_and_the_squares_of_the_given_board(puzzle):
    n, fixed, blocked = puzzle
    question = Question.checked(n, fixed, [*blocked, (0, n // 2)])
    expected = np.zeros((n, n), int)
    for board in queens.solutions(n, fixed=fixed, blocked=question.blocked):
        expected[range(n), board] += 1
    for method in ("backtrack", "colours"):
        for image in question.images():
            parameters = CountPlan(image, plan_count(question, method).method).parameters()
            count, squares = (job.from_parameters(parameters) for job in (CountJob, SquaresJob))
            assert whole(count) == expected[0].sum()
            assert (whole(squares) == expected).all()


def whole(job):
    return run_to_result(job, RunOptions())


@pytest.mark.parametrize("symmetry", ["half-turn", "quarter-turn"])
def test_symmetric_counts_are_the_same_on_every_image(symmetry):
    puzzle = {"n": 16, "fixed": [], "blocked": [(row, 0) for row in range(2, 12)]}
    expected = queens.count(**puzzle, symmetry=symmetry, method="turned-1")
    assert {queens.count(**image, symmetry=symmetry) for image in images(puzzle)} == {expected}
    assert expected


@pytest.mark.parametrize("call", [queens.count, queens.square_counts])
def test_shards_of_two_images_are_not_merged_and_a_scheme_finishes_the_first(tmp_path, call):
    puzzle, paths = TIGHT_LAST, [tmp_path / name for name in "abc"]
    begun = call(**puzzle, method="backtrack-1", checkpoint=paths[0], shard=(0, 2))
    turned = call(**puzzle, method="backtrack", checkpoint=paths[1], shard=(1, 2))
    assert (begun.scheme, turned.scheme) == ("backtrack-1", "backtrack-1-image")
    assert call(**puzzle, checkpoint=paths[0], shard=(0, 2)).scheme == "backtrack-1"
    assert call(**puzzle, checkpoint=paths[1], shard=(1, 2)).scheme == "backtrack-1-image"
    with pytest.raises(CheckpointError, match=r"--method backtrack-1\b"):
        runs.merge(paths[:2])
    call(**puzzle, method="backtrack-1", checkpoint=paths[2], shard=(1, 2))
    assert np.all(runs.merge(paths[::2]) == call(**puzzle))


@pytest.mark.parametrize(
    "puzzle",
    [TIGHT_LAST, tight(26, 10, 2, seed=5), random_blocks(22, 160, seed=2), tight(40, 12, 2, 1)],
    ids=lambda puzzle: puzzle["n"],
)
def test_the_stream_is_in_order_and_whole_on_every_image(simd, puzzle):
    sizes = set()
    for image in images(puzzle):
        found = list(queens.solutions(**image))
        assert found == sorted(set(found)) == unbatched(queens.solutions(**image))
        assert all(board.is_solution for board in found)
        assert not {square for board in found for square in enumerate(board)} & {*image["blocked"]}
        sizes.add(len(found))
    assert len(sizes) == 1
    assert puzzle["n"] > 32 or sizes == {queens.count(**puzzle, method="backtrack")}


def test_a_stream_that_changes_its_way_of_listing_skips_and_repeats_nothing(simd):
    everything = np.concatenate(list(queens.solutions(14).batches(1 << 20)))
    found = np.concatenate(list(queens.solutions(14, blocked=[(9, 3)]).batches(1 << 20)))
    assert np.array_equal(found, everything[everything[:, 9] != 3])


def test_the_first_board_of_a_puzzle_takes_few_steps_on_every_image():
    for image in images(PUZZLES["tight rows 28"]):
        stream = queens.solutions(**image)
        assert stream.steps == 0
        assert stream.take(1) == unbatched(stream)[:1]
        assert 0 < stream.steps < 10_000


def test_a_long_probe_starts_again_and_still_finds_every_board():
    puzzle = random_blocks(40, 290, seed=12)
    stream = queens.solutions(**puzzle)
    assert len(stream[:]) == len({*stream}) == 2
    assert queens.solve(**puzzle) in stream
    assert stream.steps > 3 << 16  # So one of its three stretches without a board was too long.
