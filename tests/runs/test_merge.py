import pickle
import re

import pytest
from checkpoint_edits import as_format_1, edit, miscount
from helpers import COUNTS, UNIQUE_COUNTS

from puzzlecore import CheckpointError, alphabet, queens, runs

WORDS = ["cab", "bad", "deaf", "face", "bead", "fade", "ace", "decaf", "chief", "jig", "hijack"]


def test_a_shard_returns_the_status_of_its_file(tmp_path):
    paths = [tmp_path / "a", tmp_path / "b"]
    found = [queens.count(12, unique=True, shard=(i, 2), checkpoint=paths[i]) for i in range(2)]
    assert sum(status.tally for status in found) == found[0].divisor * UNIQUE_COUNTS[12]
    status = runs.status(paths[1])
    assert status == found[1] == pickle.loads(pickle.dumps(status))
    assert (status.kind, status.shard, status.done) == ("count", (1, 2), status.units)
    assert len(repr(status)) < 100


@pytest.mark.parametrize(
    "call",
    [
        lambda **run: queens.count(12, unique=True, **run),
        lambda **run: alphabet.anneal(WORDS, restarts=7, steps=30, rng=1, **run),
        lambda **run: alphabet.prove(WORDS, all_orders=True, **run),
    ],
)
def test_a_mix_of_shards_merges_to_what_the_whole_job_returns(shard, call):
    paths = [shard(*part, call) for part in [(0, 2), (1, 4), (3, 8), (7, 8), (1, 2), (0, 2)]]
    assert runs.merge(paths[:4]) == runs.merge(iter(paths)) == call()


def test_two_runs_of_a_shard_that_disagree_are_both_named(shard):
    paths = [shard(*part) for part in [(0, 2), (1, 2), (1, 2), (0, 4), (2, 4)]]
    assert runs.merge(paths) == COUNTS[12]
    miscount(paths[2])
    miscount(paths[4])
    with pytest.raises(CheckpointError, match=r"shard 1/2 disagree: \S*run1 against \S*run2;"):
        runs.merge(paths[:3])
    with pytest.raises(CheckpointError, match=r"2/4 disagree: \S*run0 against \S*run4;"):
        runs.merge(paths[:2] + paths[3:])
    with pytest.raises(CheckpointError, match=r"0/2 disagree: \S*run0 against \S*run3, \S*run4;"):
        runs.merge([as_format_1(paths[0]), paths[1], *paths[3:]])


def test_shards_of_both_formats_merge(shard):
    assert (
        runs.merge([as_format_1(shard(0, 2)), shard(1, 4), as_format_1(shard(3, 4))]) == COUNTS[12]
    )


def test_shards_that_end_at_a_target_are_not_held_against_their_parts(shard):
    def call(**run):
        return alphabet.anneal(WORDS, restarts=8, steps=30, target=1, rng=1, **run)

    assert runs.merge([shard(*part, call) for part in [(0, 1), (0, 2), (1, 2)]]).score >= 1


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ([(0, 2), (1, 4)], "^missing shard 3/4$"),
        ([(0, 2), (0, 4), (2, 4)], "^missing shard 1/2$"),
        ([(0, 2), (1, 3)], "one of 2 shards and .* one of 3 shards; one number must divide"),
    ],
)
def test_merge_names_what_is_missing_or_does_not_fit(shard, parts, cause):
    with pytest.raises(CheckpointError, match=cause):
        runs.merge([shard(*part) for part in parts])


def test_an_unfinished_shard_is_named_until_its_halves_replace_it(shard):
    paths = [shard(0, 2), shard(1, 2)]
    edit(paths[1], lambda fields: {"complete": False, "pieces": []})
    with pytest.raises(CheckpointError, match=r"shard 1/2 in \S*run1 is unfinished"):
        runs.merge(paths)
    assert runs.merge([*paths, shard(1, 4), shard(3, 4)]) == COUNTS[12]


def test_billions_of_shards_cost_nothing_and_sums_pass_64_bits(shard):
    path, huge = shard(0, 1), 10**12
    edit(path, lambda _: {"units": huge, "shard": [5, huge], "pieces": [[0, 1, 2**70]], "runs": []})
    assert runs.status(path).tally == 2**70
    with pytest.raises(CheckpointError, match=f"6/{huge}.* and 999,999,999,989 more"):
        runs.merge([path])


def test_shards_of_two_methods_get_a_way_to_finish_with_each(shard):
    paths = [shard(0, 3, method="join"), shard(1, 3, method="backtrack")]
    ways = "shard 1/3, 2/3 with --method join.*shard 0/3, 2/3 with --method backtrack"
    with pytest.raises(CheckpointError, match=ways):
        runs.merge(paths)
    other = shard(2, 3, lambda **run: queens.count(11, method="backtrack", **run))
    with pytest.raises(CheckpointError, match=r"another job.*its n is 11, not 12"):
        runs.merge([paths[0], other])


def test_an_unknown_scheme_is_not_added_up(shard):
    edit(path := shard(0, 1), lambda _: {"scheme": "join-99"})
    with pytest.raises(CheckpointError, match="newer release"):
        runs.merge([path])


@pytest.mark.parametrize(
    ("paths", "error"), [("one", TypeError), (None, TypeError), ([3], TypeError), ([], ValueError)]
)
def test_merge_wants_a_list_of_paths(paths, error):
    with pytest.raises(error, match=r"path|no checkpoint"):
        runs.merge(paths)


def test_the_way_to_finish_a_puzzle_gives_shards_that_fit(shard):
    def call(**run):
        return queens.count(14, fixed=[(12, 3)], blocked=[(0, 1)], **run)

    paths = [shard(0, 2, call, method="join"), shard(0, 2, call, method="backtrack-1")]
    with pytest.raises(CheckpointError, match="--method") as caught:
        runs.merge(paths)
    for path, method in zip(
        paths, re.findall(r"--method ([\w-]+)", str(caught.value)), strict=True
    ):
        assert runs.merge([path, shard(1, 2, call, method=method)]) == call()
