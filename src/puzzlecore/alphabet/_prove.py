"""Prove that no order beats the best one found, and list those that tie with it."""

import time
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from puzzlecore._ordering.proof.job import ProveJob
from puzzlecore._ordering.proof.paths import order_at
from puzzlecore._ordering.proof.tally import MAX_ORDERS, Orders
from puzzlecore._public import public
from puzzlecore._run import (
    RunOptions,
    RunStopped,
    long_job,
    run_interruptibly,
    run_to_result,
    stored_parameters,
)
from puzzlecore._run.job import Json, RunState
from puzzlecore._run.options import OnBest, Path, Progress, SetUp
from puzzlecore.alphabet._anneal import opening_job
from puzzlecore.alphabet._keep import Keep, Rules, checked_keep, rules_of
from puzzlecore.alphabet._lists.scale import Scale
from puzzlecore.alphabet._words import Words, as_words

if TYPE_CHECKING:
    from concurrent.futures import Executor

START_RESTARTS = 2  # A start that falls short by 1% costs the search only about a tenth more.
START_SHARE = 0.5  # The most of a time limit that the annealer may take.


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
    keep = checked_keep(keep)
    planned = plan_proof(as_words(words), bool(all_orders), keep, options)
    proof: Proof = run_to_result(*planned)
    return proof


class AlphabetProveJob(ProveJob):
    @classmethod
    def result_of(cls, parameters: dict[str, Json], tally: Json) -> Proof:
        return proof_of(parameters, tally)

    def result(self, state: RunState) -> Proof:
        return proof_so_far(self, state)

    result_so_far = result


class Planned(NamedTuple):
    """The arguments of a run."""

    job: ProveJob
    options: RunOptions  # With the time that is left.
    set_up: SetUp | None


def plan_proof(words: Words, all_orders: bool, keep: Keep, options: RunOptions) -> Planned:
    """The time limit counts from here."""
    started = time.monotonic()

    def time_left(share: float) -> float | None:
        if options.time_limit is None:
            return None
        return share * max(0.0, options.time_limit - (time.monotonic() - started))

    def anneal_first() -> None:
        if (seconds := time_left(START_SHARE)) != 0:
            _anneal(job, words, rules, RunOptions(workers=options.workers, time_limit=seconds))

    words = words._as_begun(stored_parameters(options))
    rules = rules_of(words, keep)
    job = AlphabetProveJob(rules, all_orders, words._codes_of(words.letters))
    set_up = None if job.quick else anneal_first
    return Planned(job, options._replace(time_limit=time_left(1)), set_up)


def _anneal(job: ProveJob, words: Words, rules: Rules, options: RunOptions) -> None:
    """Give the job a good order to beat."""
    annealing = opening_job(words, rules, START_RESTARTS)

    def offer(standing: RunState) -> None:
        order = annealing.best_so_far(standing)["orders"][0][1]
        job.start_from(list(map(rules.chains.letters.index, order)))

    try:
        offer(run_interruptibly(annealing, options))
    except RunStopped as interrupt:
        offer(interrupt.standing)
        raise KeyboardInterrupt from None  # Its standing is not that of a proof.


def proof_so_far(job: ProveJob, standing: RunState) -> Proof:
    if standing.complete:
        return proof_of(job.result_parameters(), standing.tally)
    return proof_of(job.result_parameters(), *job.best_so_far(standing))


def proof_of(parameters: dict[str, Json], tally: Orders, bound: int | None = None) -> Proof:
    """The result of a job. Without a bound, the tally is that of all its units."""
    paths, score, all_orders = tally["paths"], tally["score"], parameters["all_orders"]
    too_many = all_orders and len(paths) > MAX_ORDERS
    if too_many:
        problem = f"more than {MAX_ORDERS:,} orders tie; the list stops at that limit"
        warnings.warn(problem, stacklevel=6)
    orders = [
        order_at(bytes.fromhex(path), parameters["letters"])
        for path in paths[: MAX_ORDERS if all_orders else 1]
    ]
    scale = Scale.of(parameters)
    return Proof(
        order=orders[0],
        score=scale.score(score),
        bound=scale.score(score if bound is None else bound),
        optimal=bound in (None, score),
        orders=tuple(sorted(orders)),
        complete=all_orders and bound is None and not too_many,
        all_orders=all_orders,
    )
