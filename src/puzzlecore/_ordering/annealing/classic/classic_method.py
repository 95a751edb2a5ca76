"""One long cooling by four kinds of move, over a matrix of loss bitsets."""

from typing import TYPE_CHECKING

import numpy as np

from puzzlecore._ordering.annealing.anneal_method import NEVER, AnnealSettings, GiveUp
from puzzlecore._ordering.annealing.reinsert.reinsert_tables import move_losses
from puzzlecore._ordering.annealing.walks.schedule import Schedule, single_cooling
from puzzlecore._ordering.annealing.walks.table_cache import Pieces, cached
from puzzlecore._ordering.annealing.walks.walk_method import CoolingMethod
from puzzlecore._ordering.chains import ChainProblem, Chains
from puzzlecore._simd import kernel

if TYPE_CHECKING:
    from puzzlecore._ordering.annealing.classic import classic_walker as _kernel
    from puzzlecore._ordering.annealing.classic.classic_walker import ClassicWalker
else:
    _kernel = kernel("_ordering.annealing.classic.classic_walker")

MATRIX_BYTES = 512 << 20
PAIRS_A_PIECE = 1 << 24  # Added to the matrix between looks at the clock.
FEW_ITEMS = 10  # Up to here restarts cost next to nothing.


class ClassicMethod(CoolingMethod):
    name = "classic"
    scheme = "classic-1"
    step_cost = 4

    def check(self, problem: ChainProblem) -> None:
        needed = problem.size**2 * len(problem.chains) // 8
        if needed > MATRIX_BYTES:
            raise ValueError(
                f"the classic method's matrix would take {needed >> 20:,} MiB for this list, and "
                f"its limit is {MATRIX_BYTES >> 20} MiB; use the default method, or reinsert"
            )

    def default_steps(self, problem: ChainProblem) -> int:
        return 6 * problem.size * max(problem.size, 26)

    def default_restarts(self, problem: ChainProblem) -> int:
        """Without shakes, only luck finds the order that keeps one long, heavy chain."""
        return 32 if problem.size > FEW_ITEMS else 512

    def schedule(self, chains: Chains, settings: AnnealSettings, give_up: GiveUp) -> Schedule:
        loss = move_losses(chains, give_up).typical
        return single_cooling(loss, settings.steps, settings.temperature)

    def walker(self, chains: Chains, step: int, give_up: GiveUp) -> "tuple[ClassicWalker, int]":
        return cached(chains, _kernel, _build, give_up), NEVER


def _build(chains: Chains) -> "Pieces[ClassicWalker]":
    walker = _kernel.ClassicWalker(chains)
    by_rarest_items = np.lexsort(walker.item_sets()).astype(np.int64)
    piece = max(1, PAIRS_A_PIECE // chains.longest**2)
    for first in range(0, len(chains), piece):
        yield
        walker.add_chains(by_rarest_items[first : first + piece])
    return walker
