"""Against what a Python user would pick instead. Each is skipped if it is not installed."""

import random
import signal
from itertools import combinations, pairwise, permutations

import pytest
from helpers import COUNTS
from timing import time_to_reach, timed

from puzzlecore import alphabet, queens
from puzzlecore.reference import annealing, words


def test_numba_counts_16(compare):
    numba = pytest.importorskip("numba")

    @numba.njit("int64(int64, int64, int64, int64)")
    def completions(free, left, right, untried):
        found = 0
        while untried:
            queen = untried & -untried
            untried ^= queen
            rest, lefts, rights = free ^ queen, (left | queen) << 1, (right | queen) >> 1
            if rest & ~(lefts | rights):
                found += completions(rest, lefts, rights, rest & ~(lefts | rights))
            found += rest == 0
        return found

    theirs = timed(lambda: 2 * completions(0xFFFF, 0, 0, 0xFF), COUNTS[16])
    compare(timed(lambda: queens.count(16, workers=1), COUNTS[16]), theirs)


@pytest.fixture
def cp_model():
    return pytest.importorskip("ortools.sat.python.cp_model")


def solver_for(cp_model):
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    return solver


def queens_model(cp_model, n):
    model = cp_model.CpModel()
    columns = [model.new_int_var(0, n - 1, f"row {row}") for row in range(n)]
    for slope in (-1, 0, 1):
        model.add_all_different([column + slope * row for row, column in enumerate(columns)])
    return model, columns


def test_cp_sat_counts_10(compare, cp_model):
    class Counter(cp_model.CpSolverSolutionCallback):
        found = 0

        def on_solution_callback(self):
            self.found += 1

    def theirs():
        solver, counter = solver_for(cp_model), Counter()
        solver.parameters.enumerate_all_solutions = True
        solver.solve(queens_model(cp_model, 10)[0], counter)
        return counter.found

    compare(timed(lambda: queens.count(10), COUNTS[10]), timed(theirs, COUNTS[10]))


def test_cp_sat_completes_50(compare, cp_model):
    fixed = list(enumerate(queens.solve(50, rng=1)))[::5]

    def theirs():
        model, columns = queens_model(cp_model, 50)
        for row, column in fixed:
            model.add(columns[row] == column)
        solver = solver_for(cp_model)
        solver.solve(model)
        return queens.Board(map(solver.value, columns)).is_solution

    compare(timed(lambda: queens.solve(50, fixed=fixed).is_solution, True), timed(theirs, True))


def test_cp_sat_proves_9_letters(compare, cp_model, english):
    few = alphabet.Words(english, letters="aeiorstln")

    def theirs():
        model, before = cp_model.CpModel(), {}
        for a, b in combinations(few.letters.lower(), 2):
            before[a, b] = model.new_bool_var(a + b)
            before[b, a] = ~before[a, b]
        for a, b, c in permutations(few.letters.lower(), 3):
            model.add_bool_or(before[b, a], before[c, b], before[a, c])
        kept = [model.new_bool_var(word) for word in few]
        for word, is_kept in zip(few, kept, strict=True):
            pairs = [before[pair] for pair in pairwise(words.chain(word))]
            model.add_bool_and(pairs).only_enforce_if(is_kept)
        model.maximize(sum(kept))
        solver = solver_for(cp_model)
        assert solver.solve(model) == cp_model.OPTIMAL
        return solver.objective_value

    best = alphabet.prove(few).score
    compare(timed(lambda: alphabet.prove(few, workers=1).score, best), timed(theirs, best), 1)


def test_simanneal_finds_the_best_english_order(compare, english):
    simanneal = pytest.importorskip("simanneal")
    letters, best, searches = english.letters.lower(), alphabet.anneal(english, rng=0).score, 10
    matrix = annealing.LossMatrix(dict.fromkeys(english, 1), letters)

    class Rival(simanneal.Annealer):
        Tmax, Tmin, steps = 5, 0.05, 5000  # The quickest to the best score of 24 schedules.
        updates, copy_strategy = 0, "slice"

        def move(self):
            letter = self.state.pop(random.randrange(len(letters)))
            self.state.insert(random.randrange(len(letters)), letter)

        def energy(self):
            lost = 0
            for place, letter in enumerate(self.state):
                lost |= matrix.lost_with(self.state[:place], letter)
            self.user_exit = self.user_exit or matrix.score(lost) == best
            return -matrix.score(lost)

    def search():
        while -Rival(random.sample(letters, len(letters))).anneal()[1] < best:
            pass

    random.seed(0)
    handler = signal.getsignal(signal.SIGINT)
    run = timed(lambda: [search() for _ in range(searches)])
    compare(time_to_reach(english, best, 100), lambda: run() / searches, rounds=2)
    signal.signal(signal.SIGINT, handler)  # simanneal takes it over.
