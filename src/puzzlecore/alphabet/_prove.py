"""Prove that no order beats the best one found, and list those that tie with it."""

import time
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from puzzlecore._public import public
from puzzlecore._run import Interrupted, Options, run, run_interruptibly
from puzzlecore._run.cpus import usable_cpus
from puzzlecore._run.job import Json, Standing
from puzzlecore._run.options import MAX_WORKERS, Path, Progress
from puzzlecore.alphabet._anneal import annealed, checked_request, plan_anneal
from puzzlecore.alphabet._proof.job import MAX_ORDERS, ProveJob, Tally, order_at
from puzzlecore.alphabet._words import Words, as_words

if TYPE_CHECKING:
    from concurrent.futures import Executor

START_RESTARTS = 4  # A start that falls short by 1% costs the search only about a tenth more.
START_SHARE = 0.5  # The most of a time limit that the annealer may take.


@public
@dataclass(frozen=True)
class Proof:
    """The result of `prove`.

    Attributes
    ----------
    order : str
        The best order found. A search that ends gives the same one every time.
    score : int
        Its score.
    bound : int
        No order scores more.
    optimal : bool
        Whether the score is proved best, which is when it equals the bound.
    orders : tuple of str
        With `all_orders`, the orders found that have this score, sorted. Otherwise only `order`.
    complete : bool
        Whether `orders` is known to hold every best order. That takes `all_orders`, a search that
        ends, and at most 100,000 ties.
    """

    order: str
    score: int
    bound: int
    optimal: bool
    orders: tuple[str, ...]
    complete: bool

    def __repr__(self) -> str:
        return (
            f"Proof(order={self.order!r}, score={self.score}, "
            f"bound={self.bound}, optimal={self.optimal})"
        )


def prove(
    words: Words | Iterable[str],
    *,
    all_orders: bool = False,
    time_limit: float | None = None,
    workers: int | None = None,
    executor: "Executor | None" = None,
    checkpoint: Path | None = None,
    progress: Progress = False,
) -> Proof:
    """Find the best order by an exact search, which proves that none is better.

    Parameters
    ----------
    words : Words or iterable of str
    all_orders : bool
        List every order with the best score. Past 100,000 of them it stops, with a warning.
    time_limit : float, optional
        After this many seconds, return the best order so far and a bound on all the others.
    workers, executor, checkpoint, progress
        As for `puzzlecore.queens.count`.

    Examples
    --------
    >>> proof = prove(["tea", "eat", "ate", "at", "tee"], all_orders=True)
    >>> proof.score, proof.optimal, proof.orders
    (3, True, ('ATE',))
    """
    options = Options.checked(
        workers=workers,
        executor=executor,
        checkpoint=checkpoint,
        progress=progress,
        time_limit=time_limit,
    )
    started = time.monotonic()
    words = as_words(words)
    job = ProveJob(words._chains, bool(all_orders))
    return proof_so_far(job, run(job, anneal_first(job, words, options, started)))


def anneal_first(job: ProveJob, words: Words, options: Options, started: float) -> Options:
    """Give the job a good order to beat. Returns the options with the time that is left."""

    def time_left(share: float) -> float | None:
        if options.time_limit is None:
            return None
        return share * max(0.0, options.time_limit - (time.monotonic() - started))

    if not job.quick:
        workers = min(options.workers or MAX_WORKERS, usable_cpus())
        _anneal(job, words, Options(workers=workers, time_limit=time_left(START_SHARE)))
    return options._replace(time_limit=time_left(1))


def _anneal(job: ProveJob, words: Words, options: Options) -> None:
    request = checked_request("reinsert", START_RESTARTS, None, None, None, 0, options)
    annealing = plan_anneal(words, request, None, options)

    def offer(standing: Standing) -> None:
        job.start_from(annealed(annealing.settings, annealing.best_so_far(standing)).order)

    try:
        offer(run_interruptibly(annealing, options))
    except Interrupted as interrupt:
        offer(interrupt.standing)
        raise KeyboardInterrupt from None  # Its standing is not that of a proof.


def proof_so_far(job: ProveJob, standing: Standing) -> Proof:
    if standing.complete:
        return proof_of(job.parameters(), standing.tally)
    return proof_of(job.parameters(), *job.best_so_far(standing))


def proof_of(parameters: dict[str, Json], tally: Tally, bound: int | None = None) -> Proof:
    """The result of a job. Without a bound, the tally is that of all its units."""
    paths, score, all_orders = tally["paths"], tally["score"], parameters["all_orders"]
    too_many = all_orders and len(paths) > MAX_ORDERS
    if too_many:
        problem = f"more than {MAX_ORDERS:,} orders tie; the list stops at that limit"
        warnings.warn(problem, stacklevel=4)
    orders = [
        order_at(bytes.fromhex(path), parameters["letters"])
        for path in paths[: MAX_ORDERS if all_orders else 1]
    ]
    return Proof(
        order=orders[0],
        score=score,
        bound=score if bound is None else bound,
        optimal=bound in (None, score),
        orders=tuple(sorted(orders)),
        complete=all_orders and bound is None and not too_many,
    )
