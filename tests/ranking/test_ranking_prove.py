import json
import pickle
import subprocess
import sys
import time
from fractions import Fraction

import highspy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from interrupting import interrupt
from random_matrices import drawn, graph, squares, tournament

from puzzlecore import Interrupted
from puzzlecore._ordering.proof.cuts import branching, incumbent, relaxation
from puzzlecore.ranking import Matrix, prove
from puzzlecore.reference import certificates
from puzzlecore.reference.cuts import best_score

FEW = st.integers(-2, 2)
CELLS = {
    "ties": st.integers(0, 1),
    "sparse": st.sampled_from([0, 0, 0, 0, 1, 6]),
    "signed": st.integers(-100, 100),
    "even": st.sampled_from([0, 4, 6]),
    "huge": st.builds(lambda high, low: high * 10**13 + low, FEW, FEW),
    "decimals": st.integers(-30, 30).map(lambda tenths: tenths / 10),
    "tied floats": st.integers(0, 5).map(lambda number: number * np.pi),
    "any floats": st.floats(-1e9, 1e9),
    "fractions": st.fractions(-9, 9, max_denominator=10**6),
}
NEEDS_BRANCHING = tournament(11, seed=335)
HOPELESS = drawn(120)


def exact_cells(proof):
    written = proof.certificate.as_dict()
    return [[Fraction(cell, written["denominator"]) for cell in row] for row in written["cells"]]


def checked_bound(matrix, proof):
    matrix = Matrix(matrix)
    assert (proof.score, proof.against) == tuple(
        map(matrix.score, (proof.order, proof.order[::-1]))
    )
    bound = certificates.check(json.loads(json.dumps(proof.certificate.as_dict())), matrix.values)
    assert float(bound) == proof.bound
    assert proof.optimal == (proof.bound == proof.score)
    return bound


def assert_proved(matrix):
    proof = prove(matrix)
    assert proof.optimal
    assert checked_bound(matrix, proof) == best_score(exact_cells(proof))
    return proof


@pytest.fixture
def without_annealing(monkeypatch):
    """The linear program must then find the order too."""
    monkeypatch.setattr(incumbent.PairwiseRestart, "advance", lambda *_: True)
    monkeypatch.setattr(incumbent.Incumbent, "anneal", lambda *_: iter(()))


@pytest.mark.parametrize("kind", CELLS)
@settings(max_examples=15)
@given(data=st.data())
def test_the_best_score_is_that_of_brute_force(kind, data):
    assert_proved(data.draw(squares(CELLS[kind])))


@pytest.mark.parametrize("few_pairs", [0, 1000])
@pytest.mark.parametrize("seed", range(4))
def test_cuts_alone_find_the_best_order(without_annealing, monkeypatch, few_pairs, seed):
    monkeypatch.setattr(relaxation, "FEW_PAIRS", few_pairs)
    for cells in (drawn(8, -9, 9, seed), graph(9, 3, seed), tournament(8, seed) * np.pi):
        assert_proved(cells)


@pytest.mark.parametrize("square", [[], [[5]], [[0, 0], [0, 0]]])
def test_a_matrix_with_nothing_to_order_is_proved(square):
    assert assert_proved(square).order == tuple(range(len(square)))


@pytest.mark.parametrize("scale", [1, 10**13, np.pi, np.pi * 1e-300])
def test_a_gap_of_the_linear_program_is_closed_by_branching(scale):
    assert assert_proved(NEEDS_BRANCHING * scale).branches > 0


@pytest.mark.parametrize("seed", range(3))
def test_differences_that_floats_cannot_show_still_decide(without_annealing, seed):
    assert_proved(tournament(9, seed) * 10**14 + drawn(9, 0, 2, seed))
    assert_proved(tournament(9, seed) + drawn(9, 0, 9, seed) * np.pi * 1e-40)


def test_floats_are_proved_as_they_were_given():
    cells = np.random.default_rng(1).random((8, 8))
    np.fill_diagonal(cells, 0)
    assert exact_cells(assert_proved(cells)) == [list(map(Fraction, row)) for row in cells]


def test_components_are_proved_apart_and_their_bounds_rounded_apart():
    cells = np.kron(np.eye(6, dtype=int), NEEDS_BRANCHING) + np.eye(66, k=11, dtype=int)
    shuffled = np.ix_(*[np.argsort(drawn(66)[0], kind="stable")] * 2)
    proof = prove(cells[shuffled], workers=2)
    assert checked_bound(cells[shuffled], proof) == 6 * best_score(NEEDS_BRANCHING.tolist()) + 55
    assert len(proof.certificate.as_dict()["components"]) == 6
    assert proof == prove(cells[shuffled], workers=1)


def test_a_long_cycle_is_one_cut():
    proof = prove(np.roll(np.eye(1200, dtype=int), 1, axis=1))
    assert (proof.against, proof.optimal) == (1, True)
    assert repr(proof.certificate) == "<Certificate: 1 cycle in 1 component>"


def test_wrong_duals_never_make_a_false_proof(without_annealing, monkeypatch):
    packing = relaxation.Solution.packing
    monkeypatch.setattr(
        relaxation.Solution, "packing", lambda self: packing(self._replace(duals=self.duals * 3))
    )
    proof = prove(cells := drawn(9))
    assert checked_bound(cells, proof) > best_score(cells.tolist())
    assert not proof.optimal


def test_a_solver_that_fails_leaves_a_true_bound(monkeypatch):
    monkeypatch.setattr(
        highspy.Highs, "getModelStatus", lambda _: highspy.HighsModelStatus.kUnknown
    )
    proof = prove(cells := drawn(9))
    assert checked_bound(cells, proof) > best_score(cells.tolist())


def test_a_proof_that_is_stopped_anywhere_has_a_true_bound(monkeypatch):
    steps, best = branching.ComponentProof.steps, best_score(NEEDS_BRANCHING.tolist())

    def stopped(self, stop):
        for taken, _ in enumerate(steps(self, stop)):
            stop[0] |= taken == last
            yield

    monkeypatch.setattr(branching.ComponentProof, "steps", stopped)
    bounds = []
    for last in range(100):  # noqa: B007
        bounds.append(checked_bound(NEEDS_BRANCHING, prove(NEEDS_BRANCHING)))
        if bounds[-1] <= best:
            break
    assert bounds[0] > bounds[-2] > bounds[-1] == best


@pytest.mark.parametrize("seconds", [0, 0.3])
def test_a_time_limit_gives_an_order_and_a_true_bound(seconds):
    proof = prove(HOPELESS, time_limit=seconds)
    assert checked_bound(HOPELESS, proof) > proof.score


def test_ctrl_c_gives_an_order_and_a_true_bound():
    seen = []
    stop = interrupt(
        lambda: prove(HOPELESS, on_best=lambda *best: seen.append(best)), when=lambda: len(seen) > 1
    )
    assert isinstance(stop, Interrupted)
    assert checked_bound(HOPELESS, stop.result) > stop.result.score >= seen[-1][1]
    assert all(Matrix(HOPELESS).score(order) == score for order, score in seen)


@pytest.mark.slow
def test_the_most_rows_keep_to_a_time_limit():
    matrix = Matrix(np.random.default_rng(1).integers(-99, 99, (5000, 5000)))
    started = time.process_time()
    proof = prove(matrix, time_limit=5)
    assert time.process_time() - started < 15
    assert matrix.score(proof.order) == proof.score < proof.bound


def test_a_proof_with_too_many_cases_to_keep_has_no_certificate(monkeypatch):
    monkeypatch.setattr(branching, "MOST_CERTIFIED_ITEMS", 1)
    proof = prove(NEEDS_BRANCHING)
    assert (proof.optimal, proof.certificate) == (True, None)
    assert proof.score == best_score(NEEDS_BRANCHING.tolist())


def test_a_proof_pickles_with_its_certificate():
    proof = prove(Matrix(NEEDS_BRANCHING, list("abcdefghijk")))
    again = pickle.loads(pickle.dumps(proof))
    assert again == proof
    assert again.certificate.as_dict() == proof.certificate.as_dict()
    assert b"puzzlecore.ranking._" not in pickle.dumps(proof)
    assert len(repr(proof)) < 120


def test_the_checker_needs_only_python(tmp_path):
    prove([[0, 0.5, 0], [0, 0, 1], [2, 0, 0]]).certificate.write(path := tmp_path / "proof.json")
    command = [sys.executable, "-I", "-S", certificates.__file__, path]
    assert "more than 3." in subprocess.check_output(command, text=True)
    path.write_text(path.read_text().replace('"bound":30', '"bound":29'))
    refusal = subprocess.run(command, text=True, capture_output=True, check=False)
    assert (refusal.returncode, refusal.stderr) == (1, "the certificate does not prove its bound\n")


def cases(certificate):
    return certificate["components"][0]["cases"]


def leaves(certificate):
    return [case for case in cases(certificate) if "cycles" in case]


def inflate(certificate):
    certificate["bound"] -= 1
    for case in leaves(certificate):
        case["cycles"] = [[flow * 9, cycle] for flow, cycle in case["cycles"]]


FORGERIES = {
    "does not prove": [
        lambda it: it.update(bound=it["bound"] - 1),
        inflate,
        lambda it: leaves(it)[-1].update(cycles=[]),
        lambda it: it.update(components=[]),
    ],
    "wrong score": [lambda it: it.update(score=it["score"] + 1), lambda it: it["order"].reverse()],
    "lacks an order": [lambda it: it["order"].pop()],
    "leaves a case out": [lambda it: cases(it).pop()],
    "two components": [lambda it: it["components"].append(it["components"][0])],
    "bad flow": [
        lambda it: leaves(it)[0]["cycles"].append([-1, [0, 1, 2]]),
        lambda it: leaves(it)[0]["cycles"].append([float("nan"), [0, 1, 2]]),
    ],
    "bad cycle": [
        lambda it: leaves(it)[0]["cycles"].append([1, []]),
        lambda it: leaves(it)[0]["cycles"].append([1, [0, 1, -1]]),
    ],
    "bad divisor": [lambda it: leaves(it)[0].update(divisor=-1)],
    "outside its component": [lambda it: cases(it)[0].update(split=[1, 1])],
    "another matrix": [lambda it: it.update(denominator=2)],
    "malformed": [lambda it: it.pop("cells"), lambda it: cases(it).append(leaves(it)[0])],
}


@pytest.mark.parametrize("fault", FORGERIES)
def test_a_forged_certificate_is_rejected(fault):
    certificate = prove(NEEDS_BRANCHING).certificate
    for forge in FORGERIES[fault]:
        forge(forged := certificate.as_dict())
        with pytest.raises(ValueError, match=fault):
            certificates.check(forged, NEEDS_BRANCHING)


@settings(max_examples=40)
@given(st.data())
def test_no_cycles_at_all_prove_a_false_bound(data):
    cells = drawn(5, -4, 5, data.draw(st.integers(0, 9)))
    forged, rows = prove(cells).certificate.as_dict(), st.permutations(range(5))
    cycle = st.tuples(st.integers(0, 9), st.builds(lambda a, n: a[:n], rows, st.integers(2, 5)))
    leaf = st.fixed_dictionaries({"divisor": st.integers(1, 3), "cycles": st.lists(cycle)})
    split = {"split": data.draw(rows)[:2]}
    forged["components"] = [
        {"rows": [*range(5)], "cases": [split, data.draw(leaf), data.draw(leaf)]}
    ]
    forged["bound"] -= 1
    with pytest.raises(ValueError, match="does not prove"):
        certificates.check(forged)
