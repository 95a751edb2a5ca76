"""A file vouches only for what a second run has really counted."""

import shutil
from pathlib import Path

import pytest
from checkpoint_edits import as_format_1, edit, fields_of, miscount, stop_at, stop_within_a_unit
from helpers import COUNTS
from hypothesis import given
from hypothesis import strategies as st

from puzzlecore import CheckpointError, alphabet, queens, runs
from puzzlecore._run.checkpoint.provenance import Run, joined
from puzzlecore._run.checkpoint.record import Record
from puzzlecore._run.ledger import Piece
from puzzlecore._run.options import Shard
from puzzlecore._run.parts import PartLayout
from puzzlecore.queens._counting.count_job import CountJob
from puzzlecore.runs._evidence import Evidence
from puzzlecore.runs._saved import SavedFile

FIXTURES = Path(__file__).parents[1] / "run" / "checkpoints"


def copied(path):
    return Path(shutil.copy(path, f"{path}-copy"))


def test_a_second_run_audits_its_shard_and_a_copy_nothing(shard):
    paths = [shard(0, 2), shard(1, 2)]
    merged = runs.merge_report([*paths, paths[0], copied(paths[0])])
    assert (merged.audited, len(merged.notes)) == (0, 1)
    assert "is a copy of" in merged.notes[0]
    assert runs.merge_report([*paths, shard(1, 2)]).audited == 0.5


def test_a_copy_made_in_the_middle_vouches_only_for_what_came_after(tmp_path, count):
    first = miscount(stop_at(0.75, count, tmp_path / "run"))
    paths = [first, copied(first)]
    for path in paths:
        count(checkpoint=path)
    merged = runs.merge_report(paths)
    assert merged.result != COUNTS[12]
    assert 0.24 < merged.audited <= 0.25
    assert "checked only" in merged.notes[1]
    assert "same run" in merged.notes[1]


def test_a_search_that_was_copied_in_the_middle_of_a_unit_vouches_for_nothing(tmp_path):
    def call(**run):
        return alphabet.anneal(["ab", "bc"], restarts=1, steps=10**5, rng=1, **run)

    first = stop_within_a_unit(call, tmp_path / "run")
    assert runs.status(first).done == 0
    paths = [first, copied(first), tmp_path / "afresh"]
    for path in paths:
        call(checkpoint=path)
    assert runs.merge_report(paths[:2]).audited == 0
    assert runs.merge_report(paths).audited == 1


def test_files_of_format_1_vouch_for_nothing_but_must_agree(shard):
    old, other, new = as_format_1(shard(0, 1)), as_format_1(shard(0, 1)), shard(0, 1)
    for paths in ([old, other], [old, new], [new, old]):
        merged = runs.merge_report(paths)
        assert (merged.result, merged.audited) == (COUNTS[12], 0)
        assert "checked nothing" in merged.notes[0]
        assert "format 1" in merged.notes[0]
    assert runs.merge_report([old, new, shard(0, 1)]).audited == 1
    with pytest.raises(CheckpointError, match="disagree"):
        runs.merge([new, miscount(old)])


def test_copies_of_a_half_done_file_of_format_1_vouch_only_for_the_rest(tmp_path):
    paths = [shutil.copy(FIXTURES / "1-count-even.ckpt", tmp_path / name) for name in "ab"]
    left = 1 - runs.status(paths[0]).done / runs.status(paths[0]).units
    for path in paths:
        queens.count(16, checkpoint=path)
    assert left - 0.01 < runs.merge_report(paths).audited <= left


def test_a_rerun_of_a_tenth_of_a_shard_is_compared(shard):
    paths = [shard(first, 3) for first in range(3)]
    rerun = shard(0, 30)
    share = runs.status(rerun).units / (3 * runs.status(paths[0]).units)
    assert runs.merge_report([*paths, rerun]).audited == share
    for wrong in (miscount(rerun), miscount(as_format_1(shard(0, 30)))):
        with pytest.raises(CheckpointError, match=r"shard 0/30 disagree: \S*run0 against"):
            runs.merge([*paths, wrong])


def test_a_rerun_that_no_sum_matches_is_said_to_check_nothing(shard):
    paths = [as_format_1(shard(first, 3)) for first in range(3)]
    merged = runs.merge_report([*paths, rerun := miscount(shard(0, 30))])
    assert (merged.result, merged.audited) == (COUNTS[12], 0)
    assert merged.notes == (
        f"{rerun} checked nothing: no other file has a tally of the same units",
    )


def test_an_unfinished_rerun_checks_the_parts_that_it_has_finished(shard, tmp_path, count):
    whole, rerun = shard(0, 1), stop_at(0.5, count, tmp_path / "rerun")
    assert 0.49 < runs.merge_report([rerun, whole]).audited <= 0.5
    with pytest.raises(CheckpointError, match="disagree"):
        runs.merge([miscount(rerun), whole])


def test_a_whole_count_by_another_method_checks_all(shard):
    paths, other = [shard(0, 2), shard(1, 2)], shard(0, 1, method="join")
    assert runs.merge_report([*paths, other]).audited == 1
    merged = runs.merge_report([shard(0, 2, method="join"), *paths])
    assert (merged.result, merged.audited) == (COUNTS[12], 0)
    assert "checked nothing" in merged.notes[0]
    with pytest.raises(CheckpointError, match=r"two methods disagree: .*run1 by colours-1 against"):
        runs.merge([*paths, miscount(other)])
    assert all(job.problems and not job.total for job in runs.survey([*paths, other]))


def test_a_survey_finds_a_dispute_among_shards_that_do_not_fit(shard):
    paths = [shard(0, 2), shard(0, 3)]
    (campaign,) = runs.survey(paths)
    assert (campaign.total, campaign.problems) == (None, ())
    assert "must divide" in campaign.notes[0]
    assert "shard 0/3 disagree" in runs.survey([paths[0], miscount(paths[1])])[0].problems[0]


def test_a_survey_gives_no_total_that_no_count_can_have(shard):
    (campaign,) = runs.survey([miscount(shard(0, 1), by=1)])
    assert campaign.total is None
    assert "no sound result" in campaign.problems[0]


def test_units_whose_run_is_forgotten_vouch_for_nothing(shard):
    paths = [shard(0, 1), shard(0, 1)]
    (run,) = fields_of(paths[1])["runs"]
    edit(paths[1], lambda fields: {"runs": [{**run, "counted": [[0, fields["units"] // 2]]}]})
    assert 0.49 < runs.merge_report(paths).audited <= 0.5


FILES = st.tuples(
    st.integers(0, 23),  # The shard's I,
    st.sampled_from([1, 2, 2, 4, 4, 12, 24]),  # and its K.
    st.sampled_from([1, 6, 8]),  # Its parts.
    st.sampled_from([1, 1, 1, 0.5]),  # The share that is done.
    st.sampled_from(["a", "b", "c", None]),  # The run that counted it.
    st.none() | st.integers(0, 59),  # A unit that it counted wrongly.
)


@given(st.integers(1, 60), st.lists(FILES, min_size=1, max_size=8))
def test_a_cover_has_each_unit_once_and_no_wrong_unit_passes_for_audited(units, specs):
    """A unit's tally is a digit of its own, so a sum shows which units it holds."""
    counters, files = {}, []
    for number, (first, step, parts, share, run, wrong) in enumerate(specs):
        layout = PartLayout(Shard(first % step, step), units, parts, parts > 1)
        pieces = []
        for cut in layout.split(range(int(share * layout.size))):
            own = layout.units(cut.start, cut.stop)
            fault = (wrong in own) << 2 * units + number
            pieces.append(Piece(cut.start, cut.stop, sum(4**unit for unit in own) + fault))
            for unit in own:
                counters.setdefault(unit, set()).add(run)
        logged = [Run(run, "", "", "", "", "", "", (), tuple(joined(pieces)))] * bool(run)
        complete, parameters = share == 1, {"n": 8, "fixed": [], "blocked": [], "unique": False}
        job = "count", "join-1", {**parameters, "method": "join"}, units, layout.shard
        record = Record(*job, complete, float(number), pieces, [], parts, parts > 1, logged)
        files.append(SavedFile(str(number), record, CountJob, record.state(CountJob), ""))
    evidence = Evidence(files, to_merge=False)
    faults, held = divmod(evidence.cover.tally(CountJob), 4**units)
    digits = [held >> 2 * unit & 3 for unit in range(units)]
    assert (max(digits) <= 1, sum(digits)) == (True, evidence.cover.done)
    assert evidence.is_whole <= all(digits)
    twice = [unit for unit, ids in counters.items() if len(ids - {None}) > 1]
    assert evidence.audited <= len(twice)
    if not any(file.state.tally >> 2 * units for file in files):
        assert not evidence.disputes
    elif faults and not evidence.disputes:
        assert evidence.audited < evidence.cover.done
