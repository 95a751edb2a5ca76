"""A matrix's proof as a job, for the sake of threads, progress, time limits and Ctrl-C."""

import time
from collections import deque
from collections.abc import Iterator

from puzzlecore._ordering.components import bitsets, strong_components
from puzzlecore._ordering.proof.cuts.branching import ComponentProof
from puzzlecore._ordering.proof.cuts.margins import Margins
from puzzlecore._run.job import Job, Json, Outcome, Turn


class CutsJob(Job):
    """It has a unit for each component with a cycle, and lives in memory: no checkpoint holds it.

    A unit is whichever component ends next. They take turns, so that a hard one does not leave the
    others without an order or a bound. The job is not `punctual`, because HiGHS fixes its number of
    threads for each thread that calls it, and the caller's must stay free.
    """

    kind = "cuts"
    scheme = "cuts-1"
    evenly_paced = False

    def __init__(self, margins: Margins) -> None:
        self._components = strong_components(
            bitsets(margins.points > 0), bitsets(margins.points < 0)
        )
        cyclic = [component for component in self._components if len(component) > 1]
        self.proofs = [ComponentProof(margins.among(component)) for component in cyclic]
        self.units = len(cyclic)
        self._waiting: deque[tuple[ComponentProof, Iterator[None] | None]] = deque(
            (proof, None) for proof in sorted(self.proofs, key=lambda proof: proof.margins.size)
        )

    def parameters(self) -> dict[str, Json]:
        return {}

    def work(self, units: range, turn: Turn) -> Outcome:
        deadline = time.monotonic() + turn.seconds
        for done in range(len(units)):
            proof, steps = self._waiting.popleft()
            steps = steps or proof.steps(turn.stop)
            for _ in steps:
                if turn.stop[0] or time.monotonic() >= deadline:
                    proof.settle()
                    self._waiting.append((proof, steps))
                    return Outcome(done, None)
        return Outcome(len(units), None)

    def order_and_gap(self) -> tuple[list[int], int]:
        """The best order so far, and the most by which another can beat it."""
        order, gap, proofs = [], 0, iter(self.proofs)
        for component in self._components:
            if len(component) == 1:
                order += component
                continue
            proof = next(proofs)
            best = proof.best
            order += [component[item] for item in best.order]
            gap += best.loss - min(best.loss, proof.least_loss)
        return order, gap

    @staticmethod
    def empty() -> Json:
        return None

    @staticmethod
    def combine(first: Json, second: Json) -> Json:
        return None
