"""Short coolings by reinsertion, with a shake of the best order between them."""

from puzzlecore._ordering.annealing.anneal_method import AnnealSettings, GiveUp
from puzzlecore._ordering.annealing.reinsert.reinsert_tables import move_losses, walker_at
from puzzlecore._ordering.annealing.walks.schedule import Schedule, shaken_schedule, single_cooling
from puzzlecore._ordering.annealing.walks.walk_method import CoolingMethod
from puzzlecore._ordering.chains import ChainProblem, Chains


class ReinsertMethod(CoolingMethod):
    name = "reinsert"
    scheme = "reinsert-1"
    walker = staticmethod(walker_at)

    def default_steps(self, problem: ChainProblem) -> int:
        """Enough for a restart to reach the best score more often than not, on real lists."""
        return 8 * problem.size * max(problem.size, 26)

    def default_restarts(self, problem: ChainProblem) -> int:
        return 8

    def schedule(self, chains: Chains, settings: AnnealSettings, give_up: GiveUp) -> Schedule:
        loss = move_losses(chains, give_up).typical
        if settings.temperature is None:
            return shaken_schedule(loss, chains.size)
        return single_cooling(loss, settings.steps, settings.temperature)
