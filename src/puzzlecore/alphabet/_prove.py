"""Prove that no order beats the best one found, and list those that tie with it."""

import math
import time
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from puzzlecore._errors import Interrupted
from puzzlecore._ordering.proof.insertion.paths import order_at
from puzzlecore._ordering.proof.insertion.proof_job import ProveJob
from puzzlecore._ordering.proof.insertion.proof_tally import MAX_ORDERS, Orders
from puzzlecore._public import public
from puzzlecore._run import RunOptions, long_job, run_to_result, stored_parameters
from puzzlecore._run.fields import text, typed, whole
from puzzlecore._run.job import Json, RunState, Summary
from puzzlecore._run.options import OnBest, Path, Progress
from puzzlecore.alphabet._anneal import AnnealRequest
from puzzlecore.alphabet._lists.exact import MOST_DIGITS
from puzzlecore.alphabet._lists.scale import Scale
from puzzlecore.alphabet._old_checkpoints import (
    MAYBE_ROUNDED,
    allowing_for_rounding,
    as_begun,
    as_rounded,
    run_then,
)
from puzzlecore.alphabet._problem import (
    HASHED,
    Keep,
    WordProblem,
    check_stored_problem,
    checked_keep,
    problem_of,
)
from puzzlecore.alphabet._words import Words, as_words

if TYPE_CHECKING:
    from concurrent.futures import Executor

START_RESTARTS = 2  # A start that falls short by 1% costs the search only about a tenth more.
START_SHARE = 0.5  # The most of a time limit that the annealer may take.
_TOO_CLOSE = (
    "too many orders differ only past the 15th digit of the total weight, so some were passed "
    "over; round the weights for a whole proof"
)


@public
@dataclass(frozen=True)
class Proof:
    """The result of `prove`.

    Attributes
    ----------
    order : str
        The best order found. A search that ends gives the same one every time.
    score : int or float
        Its score.
    bound : int or float
        No order scores more.
    optimal : bool
        Whether the score is proved best, which is when it equals the bound.
    orders : tuple of str
        With `all_orders`, the orders found that have this score, sorted. Otherwise only `order`.
    complete : bool
        Whether `orders` is known to hold every best order. That takes `all_orders`, a search that
        ends, and at most 100,000 ties.
    all_orders : bool
        Whether every best order was asked for.
    """

    order: str
    score: float
    bound: float
    optimal: bool
    orders: tuple[str, ...]
    complete: bool
    all_orders: bool = field(default=False, compare=False)  # Old pickles lack it.

    def __repr__(self) -> str:
        return (
            f"Proof(order={self.order!r}, score={self.score}, "
            f"bound={self.bound}, optimal={self.optimal})"
        )


@long_job
def prove(
    words: Words | Iterable[str],
    *,
    all_orders: bool = False,
    keep: Keep = (),
    time_limit: float | None = None,
    on_best: OnBest | None = None,
    workers: int | None = None,
    executor: "Executor | None" = None,
    checkpoint: Path | None = None,
    progress: Progress = False,
    shard: tuple[int, int] | None = None,
) -> Proof:
    """Find the best order by an exact search, which proves that none is better.

    Parameters
    ----------
    words : Words or iterable of str
    all_orders : bool
        List every order with the best score. Past 100,000 of them it stops, with a warning.
    keep : iterable of str
        Words that the order must keep, whether or not the list has them.
    time_limit : float, optional
        After this many seconds, return the best order so far and a bound on all the others.
    on_best : callable, optional
        Called with the order and its score, on this thread, when the best improves.
    workers, executor, checkpoint, progress, shard
        As for `puzzlecore.queens.count`.

    Examples
    --------
    >>> proof = prove(["tea", "eat", "ate", "at", "tee"], all_orders=True)
    >>> proof.score, proof.optimal, proof.orders
    (3, True, ('ATE',))
    """
    options = RunOptions.checked(
        workers=workers,
        executor=executor,
        checkpoint=checkpoint,
        progress=progress,
        time_limit=time_limit,
        on_best=on_best,
        shard=shard,
    )
    keep, words = checked_keep(keep), as_words(words)
    started = time.monotonic()
    begun = stored_parameters(options)
    words = as_begun(words, begun)
    rounded = as_rounded(words, begun)

    def run(words: Words, start: str, options: RunOptions) -> Proof:
        problem = problem_of(words, keep)
        if problem.exact and not problem.exact.is_as_given:
            raise ValueError(
                f"the weights' common denominator has over {MOST_DIGITS:,} digits, "
                "which is too many for a proof; round them, or pass floats"
            )
        job = AlphabetProveJob(problem, bool(all_orders), words._codes_of(start))

        def anneal_first() -> None:
            _anneal_for_start(job, words, options.with_time_left(started))

        set_up = None if job.quick else anneal_first
        proof: Proof = run_to_result(job, options.with_time_left(started), set_up)
        return proof

    def run_again(proof: Proof) -> Proof:
        """Rounded weights prove nothing of the true ones, and only give an order to beat."""
        limit = options.time_limit if proof.optimal else 0
        return run(words, proof.order, options._replace(checkpoint=None, time_limit=limit))

    if rounded is None:
        return run(words, words.letters, options)
    proof: Proof = run_then(partial(run, rounded, words.letters, options), run_again)
    return proof


def _anneal_for_start(job: "AlphabetProveJob", words: Words, options: RunOptions) -> None:
    """Give the job a good order to beat, from a few restarts with a fixed seed."""
    if options.time_limit == 0:
        return
    seconds = None if options.time_limit is None else START_SHARE * options.time_limit
    annealing = AnnealRequest(restarts=START_RESTARTS, rng=0).job(words, job.problem, False)
    code_of = job.problem.chains.letters.index
    try:
        best = run_to_result(annealing, RunOptions(workers=options.workers, time_limit=seconds))
    except Interrupted as interrupt:
        job.start_from(list(map(code_of, interrupt.result.order)))
        raise KeyboardInterrupt from None  # Its result is no proof.
    job.start_from(list(map(code_of, best.order)))


class AlphabetProveJob(ProveJob):
    kind = "prove"
    schemes = (ProveJob.scheme,)
    hashed = HASHED
    problem: WordProblem

    def parameters(self) -> dict[str, Json]:
        return self.problem.hashes() | self.result_parameters() | self.problem.keep_parameters()

    def result_parameters(self) -> dict[str, Json]:
        chains = self.problem.chains
        own = {"letters": chains.spell(self.inserted), "all_orders": self.all_orders}
        return self.problem.scale.parameters() | own

    @classmethod
    def shown_parameters(cls, parameters: dict[str, Json]) -> dict[str, Json]:
        return Scale.of(parameters).shown(parameters)

    @classmethod
    def vouched_for(cls, parameters: dict[str, Json], state: RunState) -> RunState:
        return allowing_for_rounding(cls, parameters, state)

    @classmethod
    def check_stored(cls, parameters: dict[str, Json], state: RunState) -> None:
        Scale.of(parameters)
        check_stored_problem(parameters)
        typed(parameters["all_orders"], bool)
        cls.check_state(state, whole(len(text(parameters["letters"])), 1))

    @classmethod
    def shown(cls, parameters: dict[str, Json], best: Orders, bound: int | None) -> Summary:
        scale = Scale.of(parameters)
        summary = Summary(
            bound=None if bound is None else _shown_bound(scale, bound, best["score"])
        )
        if not best["paths"]:
            return summary
        order = _spelled(best["paths"][0], parameters)
        return summary._replace(order=order, score=scale.score(best["score"]))

    @classmethod
    def result_of(cls, parameters: dict[str, Json], tally: Json) -> Proof:
        best, bound = cls.outcome(tally)
        proof = _proof(parameters, best, bound)
        if bound is not None and (proof.all_orders or not proof.optimal):
            is_old = "words_sha256" in parameters and "weights_sha256" not in parameters
            warnings.warn(MAYBE_ROUNDED if is_old else _TOO_CLOSE, stacklevel=6)
        return proof

    def result(self, state: RunState) -> Proof:
        if state.complete:
            return self.result_of(self.result_parameters(), state.tally)
        return _proof(self.result_parameters(), *self.best_so_far(state))

    result_so_far = result


def _shown_bound(scale: Scale, bound: int, score: int) -> float:
    """Unless it is the score, a bound is never rounded down, nor shown as equal to the score."""
    shown = scale.score(bound)
    is_low = scale.subpoints > 1 and shown < Fraction(bound, scale.one)
    if bound != score and (is_low or shown == scale.score(score)):
        return math.nextafter(shown, math.inf)
    return shown


def _spelled(path: str, parameters: dict[str, Json]) -> str:
    return "".join(order_at(bytes.fromhex(path), parameters["letters"]))


def _proof(parameters: dict[str, Json], best: Orders, bound: int | None) -> Proof:
    """Without a bound, no order that is as good has been passed over."""
    paths, score, all_orders = best["paths"], best["score"], parameters["all_orders"]
    too_many = all_orders and len(paths) > MAX_ORDERS
    if too_many:
        problem = f"more than {MAX_ORDERS:,} orders tie; the list stops at that limit"
        warnings.warn(problem, stacklevel=7 if bound is None else 6)
    orders = [_spelled(path, parameters) for path in paths[: MAX_ORDERS if all_orders else 1]]
    scale = Scale.of(parameters)
    return Proof(
        order=orders[0],
        score=scale.score(score),
        bound=_shown_bound(scale, score if bound is None else bound, score),
        optimal=bound in (None, score),
        orders=tuple(sorted(orders)),
        complete=all_orders and bound is None and not too_many,
        all_orders=all_orders,
    )
