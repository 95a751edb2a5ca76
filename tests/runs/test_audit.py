import json
import pickle
import shutil
from pathlib import Path

import pytest
from checkpoint_edits import as_format_1, edit, fields_of, miscount, stop_at
from interrupting import interrupt

from puzzlecore import CheckpointError, alphabet, queens, runs

FIXTURES = Path(__file__).parents[1] / "run" / "checkpoints"


def test_with_time_enough_every_part_is_counted_again(shard):
    paths = [shard(0, 2), shard(1, 2), shard(1, 2)]
    before = [path.read_bytes() for path in paths]
    found = runs.audit(paths, rng=5)
    parts = sum(len(fields_of(path)["pieces"]) for path in paths[:2])
    assert found == runs.Audit(parts, parts, 1.0, 5) == pickle.loads(pickle.dumps(found))
    assert 100 < parts <= 4096
    assert before == [path.read_bytes() for path in paths]


def test_a_wrong_sum_is_named_by_its_file_and_part(shard):
    paths = [shard(0, 3), miscount(shard(1, 3), piece=7)]
    with pytest.raises(runs.WrongSumError, match=r"run1 has a wrong sum in part 22: it has") as got:
        runs.audit(paths)
    assert got.value.result.share < 1
    assert pickle.loads(pickle.dumps(got.value)).result == got.value.result


def test_a_part_is_a_shard_that_anyone_can_count(shard):
    fields = fields_of(shard(0, 1, method="join"))
    part = max(range(len(fields["pieces"])), key=lambda part: fields["pieces"][part][2])
    alone = runs.status(shard(part, fields["parts"], method="join"))
    assert alone.tally == fields["pieces"][part][2] > 0


def test_of_two_runs_that_disagree_the_wrong_one_is_found_first(shard):
    paths = [shard(0, 1), miscount(shard(0, 1), piece=200)]
    with pytest.raises(runs.WrongSumError, match="run1 has a wrong sum in part 200") as caught:
        runs.audit(paths, workers=1)
    assert caught.value.result.recounted == 0
    with pytest.raises(runs.WrongSumError, match="disagree"):
        runs.audit(paths, time_limit=0)


def test_one_seed_draws_the_same_parts_and_another_others(shard):
    path = miscount(shard(0, 1), piece=100)

    def drawn_before_it(seed):
        with pytest.raises(runs.WrongSumError) as caught:
            runs.audit([path], rng=seed, workers=1)
        return caught.value.result.recounted

    assert drawn_before_it(1) == drawn_before_it(1)
    assert len(set(map(drawn_before_it, range(4)))) > 1


def test_format_1_is_audited_piece_by_piece(shard):
    path = as_format_1(shard(1, 2))
    assert runs.audit([path, FIXTURES / "1-count-turned.ckpt"], rng=1).share == 1
    with pytest.raises(runs.WrongSumError, match=r"run0 .* units 1 to 923 in steps of 2"):
        runs.audit([miscount(path)])


def test_the_rest_of_a_count_of_format_1_gets_parts(tmp_path):
    path = Path(shutil.copy(FIXTURES / "1-count-colours-odd.ckpt", tmp_path))
    queens.count(15, checkpoint=path)
    found = runs.audit([path])
    assert found.recounted == found.parts > 100


def test_unfinished_files_and_squares_are_audited(tmp_path, count):
    assert runs.audit([stop_at(0.3, count, tmp_path / "count")]).share == 1
    queens.square_counts(13, checkpoint=(path := tmp_path / "squares"))
    assert runs.audit([path]).recounted == 30
    pieces = fields_of(path)["pieces"]
    pieces[4][2][50] += 1
    with pytest.raises(runs.WrongSumError, match=r"part 4$"):
        runs.audit([edit(path, lambda _: {"pieces": pieces})])


@pytest.fixture
def endless(tmp_path):
    """A count of 30 that claims a piece which would take years."""
    path = tmp_path / "endless"
    with pytest.raises(ZeroDivisionError):
        queens.count(30, method="backtrack", checkpoint=path, progress=lambda *_: 1 / 0)
    return edit(path, lambda _: {"pieces": [[0, 1, 0]]})


@pytest.mark.parametrize("workers", [1, 2])
def test_an_audit_in_which_no_part_fits_claims_no_success(endless, workers):
    with pytest.raises(TimeoutError, match="nothing was checked") as caught:
        runs.audit([endless], time_limit=0.05, workers=workers)
    assert (caught.value.result.recounted, caught.value.result.share) == (0, 0)


def test_ctrl_c_ends_an_audit_with_what_it_has_checked(endless):
    polls = []
    caught = interrupt(
        lambda: runs.audit([endless], progress=lambda *_: polls.append(1)), when=lambda: polls[1:]
    )
    assert (caught.result.parts, caught.result.recounted) == (1, 0)


def test_what_cannot_be_counted_again_is_refused(tmp_path, shard, endless):
    alphabet.anneal(["ab"], checkpoint=(search := tmp_path / "search"))
    for path, cause in [
        (search, "only a count"),
        (edit(endless, lambda _: {"pieces": []}), "nothing has been counted"),
        (edit(shard(0, 1), lambda fields: {"scheme": "join-1"}), "damaged"),
    ]:
        with pytest.raises(CheckpointError, match=cause) as caught:
            runs.audit([path])
        assert not isinstance(caught.value, runs.WrongSumError)


@pytest.fixture
def manifest(shard):
    paths = [shard(0, 2), as_format_1(shard(1, 2)), shard(0, 4)]
    return json.loads(json.dumps(runs.merge_report(paths).manifest))


def audit_of(manifest, folder, encoding="utf-8"):
    (path := folder / "manifest.json").write_text(json.dumps(manifest, indent=1), encoding)
    return runs.audit([path])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_manifest_alone_can_be_audited(manifest, tmp_path, encoding):
    assert (manifest["count"], manifest["audited"], len(manifest["runs"])) == (14200, 0.25, 2)
    assert audit_of(manifest, tmp_path, encoding).share == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda stated: stated.update(count=14208), "'count'"),
        (lambda stated: stated.update(n=13), "'n'"),
        (lambda stated: stated.update(audited=1), "'audited'"),
        (lambda stated: stated["job"].update(sum=0), "'job'"),
        (lambda stated: stated["files"][0].update(sum=0), "'files'"),
        (lambda stated: stated["files"].pop(1), "missing shard 1/2"),
        (lambda stated: stated["files"][1]["pieces"][0].__setitem__(2, 24), "run1 in .* wrong sum"),
    ],
)
def test_a_manifest_that_says_more_than_its_sums_fails(manifest, tmp_path, change, cause):
    change(manifest)
    with pytest.raises(runs.WrongSumError, match=cause):
        audit_of(manifest, tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"count": 92}', "nor what 'merge --manifest' writes"),
        ('{"manifest": 1, "fi', "nor a whole manifest"),
        ('{"manifest": 1, "files": []}', "damaged"),
        ('{"manifest": 2}', "newer release"),
        ("my thesis", "other than a checkpoint"),
    ],
)
def test_some_other_file_is_no_manifest(tmp_path, text, cause):
    (path := tmp_path / "other").write_text(text)
    with pytest.raises(CheckpointError, match=cause):
        runs.audit([path])
