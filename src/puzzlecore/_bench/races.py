"""Each kernel set against plain Python, on work that takes Python about a second.

What can be built once for a word list is built before the race, on both sides.
"""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from puzzlecore import alphabet, queens
from puzzlecore._ordering.annealing.anneal_method import AnnealSettings
from puzzlecore._ordering.annealing.classic.classic_method import ClassicMethod
from puzzlecore._ordering.annealing.memetic import breeding
from puzzlecore._ordering.annealing.memetic.breeding_state import BreedingPlan, PopulationState
from puzzlecore._ordering.annealing.reinsert.reinsert_method import ReinsertMethod
from puzzlecore._ordering.annealing.reinsert.reinsert_tables import full_walker
from puzzlecore._ordering.annealing.walks.table_cache import never
from puzzlecore._ordering.annealing.walks.walk_method import CoolingMethod
from puzzlecore._ordering.annealing.walks.walk_state import WalkState
from puzzlecore.alphabet import Words
from puzzlecore.alphabet._lists.word_chains import WordChains
from puzzlecore.reference import annealing, colours, counting, proof, solving, teaching, words
from puzzlecore.reference.memetic import Memetic

SAME, BEST = "same algorithm", "best plain Python"
PLAIN = "plain definition"  # A twin that is written to be plainly right, and not to be quick.
SEARCHES = 5  # For the best order. Each is a matter of luck, so several are timed together.


class Race(NamedTuple):
    """Two calls that must give equal answers."""

    work: str
    against: str
    compiled: Callable[[], object]
    plain: Callable[[], object]


def races() -> Iterator[Race]:
    yield from _counting()
    yield from _boards()
    english = Words.english()
    yield from _word_lists(english)
    yield from _annealing(english)
    small = Words(english, letters="aeiorstl")
    yield Race(
        f"prove {len(small):,} words of 8 letters",
        SAME,
        lambda: [
            order.lower() for order in alphabet.prove(small, all_orders=True, workers=1).orders
        ],
        lambda: proof.prove(dict.fromkeys(small, 1))[1],
    )


def _counting() -> Iterator[Race]:
    count = partial(queens.count, workers=1)
    backtrack = partial(counting.backtrack, 13)
    yield Race("count 13 by backtracking", SAME, partial(count, 13, method="backtrack"), backtrack)
    yield Race(
        "count 13 by the join", SAME, partial(count, 13, method="join"), partial(counting.join, 13)
    )
    split = partial(colours.count, 12)
    yield Race("count 12 by colours", SAME, partial(count, 12, method="colours"), split)
    # From n = 14 the colour split is the quickest in plain Python too; bench/test_twins.py checks.
    yield Race("count 14", BEST, partial(count, 14), partial(colours.count, 14))
    yield Race(
        "count 12 unique", SAME, partial(count, 12, unique=True), partial(counting.unique, 12)
    )
    turned = partial(count, 13, symmetry="half-turn")
    yield Race(
        "count 13 with a half turn", PLAIN, turned, partial(counting.unchanged_by_turn, 13, 2)
    )
    yield Race(
        "count the squares of 11",
        PLAIN,
        lambda: queens.square_counts(11, workers=1).tolist(),
        partial(colours.square_counts, 11),
    )


def _boards() -> Iterator[Race]:
    def batches() -> list[tuple[int, ...]]:
        arrays = queens.solutions(10).batches(1000)
        return [tuple(board) for array in arrays for board in array.tolist()]

    def listed() -> list[tuple[int, ...]]:
        return list(teaching.backtracking(10))

    yield Race("stream the boards of 10", PLAIN, lambda: list(queens.solutions(10)), listed)
    yield Race("list them in batches", PLAIN, batches, listed)
    yield Race(
        "solve 50,000 at random",
        SAME,
        partial(queens.solve, 50_000, rng=1),
        partial(solving.scatter, 50_000, 1),
    )
    fixed = [(row, 2 * row) for row in range(10)]
    yield Race(
        "complete 50 from ten queens",
        SAME,
        partial(queens.solve, 50, fixed=fixed, rng=1),
        partial(solving.complete, 50, fixed=fixed, seed=1),
    )


def _word_lists(english: Words) -> Iterator[Race]:
    entries = list(english)
    yield Race(
        "sift the English list", PLAIN, lambda: list(Words(entries)), partial(words.sift, entries)
    )
    few = Words(entries[::10])
    order, weights = few.letters.lower(), dict.fromkeys(few, 1)
    yield Race(
        f"loss matrix of {len(few):,} words",
        PLAIN,
        lambda: few.loss_matrix().tolist(),
        partial(words.loss_matrix, weights, order),
    )
    yield Race(
        "their loss profile",
        PLAIN,
        lambda: few.loss_profile(order).tolist(),
        partial(words.loss_profile, weights, order),
    )


def spelled(chains: WordChains) -> dict[str, int]:
    """The chains in the form that the annealers' twins take."""
    text = chains.spell(chains.codes.tolist())
    listed = [text[start:stop] for start, stop in pairwise(chains.starts.tolist())]
    return dict(zip(listed, chains.weights.tolist(), strict=True))


def _annealing(english: Words) -> Iterator[Race]:
    yield _same_steps(english._chains, ReinsertMethod(), annealing.Reinsert, 400)
    yield _same_steps(english._chains, ClassicMethod(), annealing.Classic, 2000)
    yield _same_population(english._chains, 400)

    best = alphabet.anneal(english, rng=0).score
    matrix = annealing.LossMatrix(dict.fromkeys(english, 1), english.letters.lower())

    def anneal_to_best(seed: int) -> float:
        return alphabet.anneal(english, target=best, time_limit=60, rng=seed, workers=1).score

    def climb_to_best(seed: int) -> int:
        rng = random.Random(seed)
        while (score := annealing.climb(matrix, rng)[0]) < best:
            pass
        return score

    yield Race(
        f"find the best order, {SEARCHES} times",
        BEST,
        lambda: list(map(anneal_to_best, range(SEARCHES))),
        lambda: list(map(climb_to_best, range(SEARCHES))),
    )


def _same_steps(
    chains: WordChains, method: CoolingMethod, kind: type[annealing.Annealer], steps: int
) -> Race:
    kernel, twin = method.walker(chains, steps, never)[0], kind(spelled(chains), chains.letters)
    schedule = method.schedule(chains, AnnealSettings(1, 1, steps), never)

    def compiled() -> tuple[int | None, str]:
        state = WalkState.at(bytes(range(len(chains.letters))), random=1)
        while state.step < steps:
            state = WalkState(*kernel.advance(state, schedule, steps, bytearray(1))[0])
        return state.best_score, chains.spell(state.best_order)

    plain = partial(twin.restart, chains.letters, 1, steps, schedule)
    return Race(f"{steps:,} steps of {method.name}", SAME, compiled, plain)


def _same_population(chains: WordChains, steps: int) -> Race:
    walker, twin = full_walker(chains), Memetic(spelled(chains), chains.letters)
    letters = len(chains.letters)
    plan = BreedingPlan(3, steps, np.outer([10.0, 0, 30], np.ones(letters)), 0.05)

    def compiled() -> tuple[int | None, str]:
        state, population = WalkState.at(bytes(range(letters)), random=1), PopulationState()
        while state.step < steps:
            (fields, _), members = breeding.advance(
                walker, state, population, plan, steps, bytearray(1)
            )
            state, population = WalkState(*fields), PopulationState(*members)
        return state.best_score, chains.spell(state.best_order)

    plain_plan = (plan.members, plan.steps, plan.heats.tolist(), plan.cooling, plan.target)
    plain = partial(twin.run, chains.letters, 1, plain_plan)
    return Race(f"{steps:,} steps of memetic", SAME, compiled, plain)
