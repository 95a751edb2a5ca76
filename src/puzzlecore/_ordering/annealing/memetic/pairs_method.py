"""The memetic method where no chain has more than two items, so that the chains are a matrix.

A step is then a child's whole climb to a local best, and takes no temperature.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from puzzlecore._ordering.annealing.anneal_method import NEVER, GiveUp
from puzzlecore._ordering.annealing.memetic.memetic_method import MemeticMethod
from puzzlecore._ordering.annealing.walks.table_cache import Pieces, cached
from puzzlecore._ordering.chains import ChainProblem, Chains
from puzzlecore._simd import kernel

if TYPE_CHECKING:
    from puzzlecore._ordering.annealing.memetic import pairs_walker as _kernel
    from puzzlecore._ordering.annealing.memetic.pairs_walker import PairsWalker
else:
    _kernel = kernel("_ordering.annealing.memetic.pairs_walker")


class PairsMethod(MemeticMethod):
    step_cost = 16
    first_sweeps = 10
    first_members = more_members = 12

    def suits(self, problem: ChainProblem) -> bool:
        return problem.chains.longest <= 2

    def heats(self, chains: Chains, give_up: GiveUp) -> NDArray[np.float64]:
        return np.zeros((1, chains.size))

    def walker(self, chains: Chains, step: int, give_up: GiveUp) -> "tuple[PairsWalker, int]":
        return cached(chains, _kernel, _build, give_up), NEVER


def _build(chains: Chains) -> "Pieces[PairsWalker]":
    yield from ()  # It is quick, and takes one piece.
    return _kernel.PairsWalker(chains.pair_weights())
