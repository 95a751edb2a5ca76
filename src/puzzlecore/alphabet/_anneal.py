"""Search for the best order by simulated annealing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from puzzlecore._arguments import non_negative, quoted, whole_number
from puzzlecore._public import public
from puzzlecore._run import Options, run, stored_parameters
from puzzlecore._run.job import Json
from puzzlecore._run.options import Path, Progress
from puzzlecore._seeds import Rng, seed_of
from puzzlecore.alphabet._annealing.annealers import check_classic_fits
from puzzlecore.alphabet._annealing.restarts import AnnealJob
from puzzlecore.alphabet._annealing.schedule import (
    NEVER,
    default_restarts,
    default_steps,
    schedule_for,
)
from puzzlecore.alphabet._keep import Rules
from puzzlecore.alphabet._words import Words, as_words

if TYPE_CHECKING:
    from concurrent.futures import Executor

METHODS = ("reinsert", "classic")


@public
@dataclass(frozen=True)
class Annealed:
    """What `anneal` found.

    Attributes
    ----------
    order : str
        The first order to reach the best score.
    score : int
    orders : tuple of str
        The distinct best orders of the restarts that reached it, 1,000 at most.
    seed : int
        Given as `rng`, it repeats the run.
    history : tuple of (step, score)
        Each time that the best score rose, with the restarts laid end to end.
    restarts, hits : int
        How many restarts ran, and how many reached `score`. With few hits, run longer.
    steps : int
        The length of one restart.
    """

    order: str
    score: int
    orders: tuple[str, ...]
    seed: int
    history: tuple[tuple[int, int], ...]
    restarts: int
    hits: int
    steps: int

    def __repr__(self) -> str:
        return (
            f"Annealed(order={self.order!r}, score={self.score}, "
            f"hits={self.hits}, restarts={self.restarts}, seed={self.seed})"
        )


def anneal(
    words: Words | Iterable[str],
    *,
    method: Literal["reinsert", "classic"] = "reinsert",
    restarts: int | None = None,
    steps: int | None = None,
    time_limit: float | None = None,
    target: int | None = None,
    start: str | None = None,
    temperature: float | None = None,
    rng: Rng = None,
    workers: int | None = None,
    executor: "Executor | None" = None,
    checkpoint: Path | None = None,
    progress: Progress = False,
) -> Annealed:
    """Search for the order of the letters that keeps the most words.

    Parameters
    ----------
    words : Words or iterable of str
    method : {"reinsert", "classic"}
        "classic" is the method published with the puzzle, and is much slower.
    restarts : int, optional
        Independent runs. By default, as many as fit in `time_limit`, or else a few.
    steps : int, optional
        The length of one restart. The default grows with the alphabet.
    time_limit : float, optional
        Stop after so many seconds.
    target : int, optional
        Stop at the first order with at least this score.
    start : str, optional
        Begin each restart from this order, not a random one. Letters that it lacks go last.
    temperature : float, optional
        Cool each restart once, from this temperature, which is in points of score. 0 is a greedy
        climb. By default the temperatures come from the list.
    rng : int or numpy.random.Generator, optional
        One seed gives one result on any machine, unless `time_limit` ends the run.
    workers, executor, checkpoint, progress
        As for `puzzlecore.queens.count`.

    Examples
    --------
    >>> best = anneal(["cab", "cb", "ab", "bad"], rng=1)
    >>> best.score, best.order.replace("D", "")
    (3, 'CAB')
    """
    options = Options.checked(
        workers=workers,
        executor=executor,
        checkpoint=checkpoint,
        progress=progress,
        time_limit=time_limit,
    )
    request = checked_request(method, restarts, steps, target, temperature, rng, options)
    job = plan_anneal(as_words(words), request, start, options)
    return annealed(job.settings, job.best_so_far(run(job, options)))


def checked_request(
    method: str,
    restarts: int | None,
    steps: int | None,
    target: int | None,
    temperature: float | None,
    rng: Rng,
    options: Options,
) -> dict[str, Json]:
    """The arguments that can be checked before a word list is read."""
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, not {quoted(method)}")
    if rng is None:
        begun = stored_parameters(options).get("seed")
        rng = begun if isinstance(begun, int) else None
    return {
        "method": method,
        "restarts": None if restarts is None else whole_number("restarts", restarts, 1, NEVER),
        "steps": None if steps is None else whole_number("steps", steps, 0, NEVER),
        "target": None if target is None else whole_number("the target", target),
        "temperature": None if temperature is None else non_negative("temperature", temperature),
        "seed": seed_of(rng),
    }


def plan_anneal(
    words: Words, request: dict[str, Json], start: str | None, options: Options
) -> AnnealJob:
    chains, method, steps = words._chains, request["method"], request["steps"]
    if start is not None:
        codes = words._codes_of(start)
        start = chains.spell(dict.fromkeys([*codes, *range(len(chains.letters))]))
    if method == "classic":
        check_classic_fits(chains)
    if steps is None:
        steps = default_steps(method, len(chains.letters))
    schedule = schedule_for(chains, method, steps, request["temperature"], request["target"])
    settings = {"steps": steps, "start": start, "words": len(words), "total_weight": words._total}
    if request["restarts"] is None and options.time_limit is None:
        settings["restarts"] = default_restarts(method, len(chains.letters))
    return AnnealJob(chains, schedule, request | settings)


def annealed(parameters: dict[str, Json], tally: Json) -> Annealed:
    orders = tuple(order for _, order in tally["orders"])
    return Annealed(
        order=orders[0],
        score=tally["score"],
        orders=orders,
        seed=parameters["seed"],
        history=tuple((step, score) for step, score in tally["records"]),
        restarts=tally["restarts"],
        hits=tally["hits"],
        steps=parameters["steps"],
    )


def opening_job(words: Words, rules: Rules, restarts: int) -> AnnealJob:
    """A few restarts from a fixed seed, which give the proof an order to beat."""
    request = checked_request("reinsert", restarts, None, None, None, 0, Options())
    return plan_anneal(words, request, None, Options())
