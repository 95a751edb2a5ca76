"""The list of the methods that anneal chains."""

from puzzlecore._ordering.annealing.anneal_method import AnnealMethod
from puzzlecore._ordering.annealing.classic.classic_method import ClassicMethod
from puzzlecore._ordering.annealing.memetic.memetic_method import MemeticMethod
from puzzlecore._ordering.annealing.memetic.pairs_method import PairsMethod
from puzzlecore._ordering.annealing.reinsert.reinsert_method import ReinsertMethod
from puzzlecore._ordering.chains import ChainProblem

CHAIN_METHODS: tuple[AnnealMethod[ChainProblem], ...] = (
    PairsMethod(),
    MemeticMethod(),
    ReinsertMethod(),
    ClassicMethod(),
)
USUAL_METHOD = ReinsertMethod.name
TIMED_METHOD = MemeticMethod.name  # For a run that is given a time, and nothing of its shape.


def chain_method(name: str, problem: ChainProblem) -> AnnealMethod[ChainProblem]:
    return next(method for method in CHAIN_METHODS if method.name == name and method.suits(problem))
