"""Checkpoints of every format and scheme still open."""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from checkpoint_edits import edit, fields_of
from helpers import COUNTS, UNIQUE_COUNTS
from random_matrices import drawn

from puzzlecore import CheckpointError, alphabet, queens, ranking, runs
from puzzlecore._run import checkpoint
from puzzlecore.runs._kinds import KINDS, job_class

FIXTURES = Path(__file__).parent / "checkpoints"
WORDS = (FIXTURES / "words.txt").read_text().split()


def anneal_fixture(**run):
    return alphabet.anneal(WORDS, restarts=6, steps=60_000, rng=1, **run)


def classic_fixture(**run):
    return alphabet.anneal(WORDS, method="classic", restarts=6, steps=60_000, rng=1, **run)


def memetic_fixture(**run):
    return alphabet.anneal(WORDS, method="memetic", restarts=4, keep=["sky"], rng=1, **run)


def ranking_fixture(**run):
    matrix = ranking.Matrix(drawn(50, -100, 100), [f"team {row}" for row in range(50)])
    return ranking.anneal(matrix, restarts=6, rng=1, **run)


LAST_ROWS_TIGHT = [(row, c) for row in range(10, 14) for c in range(14) if (c - 3 * row) % 14 > 4]
EDGE = [(row, column) for row in range(2, 13) for column in (0, 1)]


def puzzle_fixture(**run):
    return queens.count(14, blocked=LAST_ROWS_TIGHT, **run)


RELEASED = {
    "2-count-tightest": (puzzle_fixture, None),
    "2-count-backtrack-image": (puzzle_fixture, None),
    "2-count-join-image": (puzzle_fixture, None),
    "2-count-colours-image": (lambda **run: queens.count(14, fixed=[(1, 5)], **run), None),
    "2-count-turned-image": (
        lambda **run: queens.count(16, blocked=EDGE, symmetry="half-turn", **run),
        None,
    ),
    "1-count-even": (lambda **run: queens.count(16, **run), COUNTS[16]),
    "1-count-odd-unique": (lambda **run: queens.count(15, unique=True, **run), UNIQUE_COUNTS[15]),
    "1-count-backtrack": (lambda **run: queens.count(15, method="backtrack", **run), COUNTS[15]),
    "1-count-constrained": (
        lambda **run: queens.count(16, fixed=[(0, 5)], blocked=[(9, 9)], method="join", **run),
        None,
    ),
    "1-count-colours-even": (lambda **run: queens.count(16, unique=True, **run), UNIQUE_COUNTS[16]),
    "1-count-colours-odd": (lambda **run: queens.count(15, **run), COUNTS[15]),
    "1-count-colours-constrained": (
        lambda **run: queens.count(14, fixed=[(0, 5)], blocked=[(9, 9)], method="colours", **run),
        None,
    ),
    "1-count-turned": (lambda **run: queens.count(17, symmetry="half-turn", **run), 8152),
    "2-count-even": (lambda **run: queens.count(14, **run), COUNTS[14]),
    "2-count-begun-in-1": (lambda **run: queens.count(15, **run), COUNTS[15]),
    "2-count-stars-even": (lambda **run: queens.count(16, unique=True, **run), UNIQUE_COUNTS[16]),
    "2-count-stars-odd": (lambda **run: queens.count(15, **run), COUNTS[15]),
    "1-anneal": (anneal_fixture, None),
    "1-anneal-classic": (classic_fixture, None),
    "1-anneal-memetic": (memetic_fixture, None),
    "2-anneal": (anneal_fixture, None),
    "2-rank": (ranking_fixture, None),
    "2-prove": (lambda **run: alphabet.prove(WORDS, **run), None),
    "1-prove": (lambda **run: alphabet.prove(WORDS, all_orders=True, **run), None),
    "1-prove-keep": (lambda **run: alphabet.prove(WORDS, keep=["sea"], **run), None),
}


@pytest.mark.parametrize("name", RELEASED)
def test_half_done_checkpoints_of_every_release_resume(tmp_path, name):
    (call, expected), path = RELEASED[name], tmp_path / name
    shutil.copy(FIXTURES / f"{name}.ckpt", path)
    saved = checkpoint.read(str(path))
    assert saved.pieces or saved.paused
    status = runs.status(path)
    assert (status.complete, status.scheme) == (False, saved.scheme)
    result = call(checkpoint=path)
    assert result == (expected or call())
    assert runs.merge([path]) == result


@pytest.mark.parametrize("name", ["1-squares-colours", "1-squares-backtrack", "2-squares-colours"])
def test_half_done_counts_of_squares_resume(tmp_path, name):
    path = shutil.copy(FIXTURES / f"{name}.ckpt", tmp_path)
    assert 0 < runs.status(path).done < runs.status(path).units
    assert (queens.square_counts(13, checkpoint=path) == queens.square_counts(13)).all()


def test_half_done_squares_of_an_image_resume(tmp_path):
    path = shutil.copy(FIXTURES / "2-squares-colours-image.ckpt", tmp_path)
    counts = queens.square_counts(14, fixed=[(1, 5)], checkpoint=path)
    assert (counts == queens.square_counts(14, fixed=[(1, 5)], method="tightest")).all()


def test_the_parts_of_a_released_shard_and_manifest_are_the_same_units(tmp_path):
    path = shutil.copy(FIXTURES / "2-count-shard.ckpt", tmp_path)
    assert runs.audit([path]).share == 1
    assert queens.count(13, method="join", shard=(5, 14), checkpoint=path).complete
    assert len(runs.status(path).runs) == 2
    assert runs.audit([path, FIXTURES / "1-manifest.json"]).share == 1


def test_every_scheme_has_a_fixture():
    stored = {runs.status(path).scheme for path in FIXTURES.glob("*.ckpt")}
    assert stored == {scheme for kind in KINDS for scheme in job_class(kind).schemes}


def test_status_reads_the_figures_of_the_first_release():
    count, unique, anneal = (
        runs.status(FIXTURES / f"1-{name}.ckpt")
        for name in ("count-even", "count-odd-unique", "anneal")
    )
    assert (count.done, count.units, count.tally, count.divisor) == (5827, 12870, 6732946, 1)
    assert unique.divisor == 8
    assert (anneal.done, anneal.units, anneal.score, anneal.tally) == (3, 6, 45, None)
    assert runs.status(FIXTURES / "1-prove.ckpt").bound == 57


@pytest.mark.parametrize("name", ["1-anneal", "1-prove"])
def test_a_senseless_paused_unit_is_refused(tmp_path, name):
    path = Path(shutil.copy(FIXTURES / f"{name}.ckpt", tmp_path / name))
    senseless = {"order": "00", "path": "ff"}
    edit(
        path, lambda fields: {"paused": [[at, state | senseless] for at, state in fields["paused"]]}
    )
    with pytest.raises(CheckpointError, match="damaged"):
        RELEASED[name][0](checkpoint=tmp_path / name)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.ckpt")), ids=lambda path: path.stem)
def test_no_parameter_of_any_kind_of_job_may_be_absurd(tmp_path, path):
    """A number that is merely large, such as a seed, may stand. None may hang or crash a reader."""
    for name in [*fields_of(path)["parameters"], "decimals"]:
        for value in (10**9, -1, [{}]):
            changed = Path(shutil.copy(path, tmp_path / "changed"))
            edit(changed, lambda fields: {"parameters": {**fields["parameters"], name: value}})  # noqa: B023
            is_signed = "rank" in path.stem and name in ("target", "total")
            if (value == 10**9 and name not in ("n", "decimals")) or (value == -1 and is_signed):
                with suppress(CheckpointError):
                    runs.status(changed)
            elif name in fields_of(path)["parameters"] or "words_sha256" in path.read_text():
                with pytest.raises(CheckpointError, match="damaged"):
                    runs.status(changed)


@pytest.mark.parametrize("seed", [-1, True, "1"])
@pytest.mark.parametrize(
    ("search", "problem"), [(alphabet.anneal, WORDS), (ranking.anneal, [[0, 1], [2, 0]])]
)
def test_a_senseless_seed_is_blamed_on_the_checkpoint(tmp_path, search, problem, seed):
    search(problem, restarts=1, checkpoint=(path := tmp_path / "run"))
    edit(path, lambda fields: {"parameters": {**fields["parameters"], "seed": seed}})
    with pytest.raises(CheckpointError):
        search(problem, restarts=1, checkpoint=path)
