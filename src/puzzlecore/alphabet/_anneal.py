"""Search for the best order by simulated annealing."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from puzzlecore._arguments import non_negative, quoted, whole_number
from puzzlecore._ordering.annealing.annealers import check_classic_fits
from puzzlecore._ordering.annealing.methods import METHODS
from puzzlecore._ordering.annealing.restarts import AnnealJob
from puzzlecore._ordering.annealing.schedule import NEVER, default_restarts, default_steps
from puzzlecore._public import public
from puzzlecore._run import RunOptions, long_job, run_to_result, stored_parameters
from puzzlecore._run.job import Json, RunState
from puzzlecore._run.options import Path, Progress
from puzzlecore._seeds import Rng, seed_of
from puzzlecore.alphabet._keep import Keep, Rules, checked_keep, rules_of
from puzzlecore.alphabet._lists.scale import Scale
from puzzlecore.alphabet._words import Words, as_words

if TYPE_CHECKING:
    from concurrent.futures import Executor


@public
@dataclass(frozen=True)
class Annealed:
    """What `anneal` found.

    Attributes
    ----------
    order : str
        The first order to reach the best score.
    score : int or float
        A float if the weights are fractional.
    orders : tuple of str
        The distinct best orders of the restarts that reached it, 1,000 at most.
    seed : int
        Given as `rng`, it repeats the run.
    history : tuple of (step, score)
        Each time that the best score rose, with the restarts laid end to end.
    restarts, hits : int
        How many restarts ran, and how many reached `score`. Few hits show that a longer run may
        find more. Many show nothing, since all restarts can share one wrong answer: see `prove`.
    steps : int
        The length of one restart; for the memetic method, of the first.
    method : str
        The method that ran.
    words : int
        How many words the list has,
    total : int or float
        and the score if all were kept.
    """

    order: str
    score: float
    orders: tuple[str, ...]
    seed: int
    history: tuple[tuple[int, float], ...]
    restarts: int
    hits: int
    steps: int
    method: str = "reinsert"
    words: int | None = field(default=None, compare=False)  # Old pickles lack these two.
    total: float | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        return (
            f"Annealed(order={self.order!r}, score={self.score}, "
            f"hits={self.hits}, restarts={self.restarts}, seed={self.seed})"
        )


@long_job
def anneal(
    words: Words | Iterable[str],
    *,
    method: Literal["auto", "memetic", "reinsert", "classic"] = "auto",
    restarts: int | None = None,
    steps: int | None = None,
    time_limit: float | None = None,
    target: float | None = None,
    start: str | None = None,
    temperature: float | None = None,
    keep: Keep = (),
    rng: Rng = None,
    on_best: Callable[[str, float], object] | None = None,
    workers: int | None = None,
    executor: "Executor | None" = None,
    checkpoint: Path | None = None,
    progress: Progress = False,
    shard: tuple[int, int] | None = None,
) -> Annealed:
    """Search for the order of the letters that keeps the most words.

    Parameters
    ----------
    words : Words or iterable of str
    method : {"auto", "memetic", "reinsert", "classic"}
        "auto" is "memetic" when there is a `time_limit` and no `restarts`, `steps` or
        `temperature`, and otherwise "reinsert". A checkpoint goes on with its own method.
        "classic" is the method published with the puzzle, and is much slower.
    restarts : int, optional
        Independent runs. By default, as many as fit in `time_limit`, or else a few.
    steps : int, optional
        The length of one restart. The default grows with the alphabet.
    time_limit : float, optional
        Stop after so many seconds, counted from when the words are read.
    target : float, optional
        Stop at the first order with at least this score.
    start : str, optional
        Begin each restart from this order, not a random one. Letters that it lacks go last.
    temperature : float, optional
        Cool each restart once, from this temperature, which is in points of score. 0 is a greedy
        climb. By default the temperatures come from the list.
    keep : iterable of str
        Words that the order must keep, whether or not the list has them.
    rng : int or numpy.random.Generator, optional
        One seed gives one result on any machine, unless `time_limit` ends the run.
    on_best : callable, optional
        Called with the order and its score, on the caller's thread, when the best improves.
    workers, executor, checkpoint, progress, shard
        As for `puzzlecore.queens.count`.

    Examples
    --------
    >>> best = anneal(["cab", "cb", "ab", "bad"], rng=1)
    >>> best.score, best.order.replace("D", "")
    (3, 'CAB')
    """
    options = RunOptions.checked(
        workers=workers,
        executor=executor,
        checkpoint=checkpoint,
        progress=progress,
        time_limit=time_limit,
        shard=shard,
        on_best=on_best,
    )
    if shard is not None and rng is None:
        raise ValueError("shard needs rng, so that all shards belong to one run")
    request = Request(method, restarts, steps, target, start, temperature, keep, rng)
    request = request.checked(options)
    _, job, options = plan_anneal(as_words(words), request, options)
    best: Annealed = run_to_result(job, options)
    return best


class AlphabetAnnealJob(AnnealJob):
    @classmethod
    def result_of(cls, parameters: dict[str, Json], tally: Json) -> Annealed:
        return annealed(parameters, tally)

    def result(self, state: RunState) -> Annealed:
        return annealed(self.settings, self.best_so_far(state))

    result_so_far = result


class Request(NamedTuple):
    """The arguments of `anneal` that decide its result."""

    method: str = "auto"
    restarts: int | None = None
    steps: int | None = None
    target: float | None = None
    start: str | None = None
    temperature: float | None = None
    keep: Keep = ()
    rng: Rng = None

    def checked(self, options: RunOptions) -> "Request":
        """With a method and an integer seed. This needs no word list, and so comes before it."""
        method, restarts, steps, target, start, temperature, keep, rng = self
        if method not in ("auto", *METHODS):
            raise ValueError(f"method must be auto or {', '.join(METHODS)}, not {quoted(method)}")
        if method == "memetic" and temperature is not None:
            raise ValueError("the memetic method takes no temperature; reinsert and classic do")
        begun = stored_parameters(options)
        if method == "auto" and begun.get("method") in METHODS:
            method = begun["method"]
        elif method == "auto":
            shaped = any(value is not None for value in (restarts, steps, temperature))
            method = "reinsert" if shaped or options.time_limit is None else "memetic"
        if rng is None and isinstance(begun.get("seed"), int):
            rng = begun["seed"]
        return Request(
            method,
            None if restarts is None else whole_number("restarts", restarts, 1, NEVER),
            None if steps is None else whole_number("steps", steps, 0, NEVER),
            None if target is None else _checked_target(target),
            start,
            None if temperature is None else non_negative("temperature", temperature),
            checked_keep(keep),
            seed_of(rng),
        )


def _checked_target(target: float) -> float:
    check = whole_number if hasattr(target, "__index__") else non_negative
    return check("the target", target)


def plan_anneal(
    words: Words, request: Request, options: RunOptions
) -> tuple[Words, AnnealJob, RunOptions]:
    """The words as a checkpoint began with them, the job, and the options with the time left."""
    started = time.monotonic()
    words = words._as_begun(stored_parameters(options))
    job = _job(words, rules_of(words, request.keep), request, options.time_limit is not None)
    if options.time_limit is not None:
        left = options.time_limit - (time.monotonic() - started)
        options = options._replace(time_limit=max(0.0, left))
    return words, job, options


def opening_job(words: Words, rules: Rules, restarts: int) -> AnnealJob:
    """A few restarts from a fixed seed, which give the proof an order to beat."""
    return _job(words, rules, Request("reinsert", restarts, rng=0), is_timed=False)


def _job(words: Words, rules: Rules, request: Request, is_timed: bool) -> AnnealJob:
    chains, (method, restarts, steps, target, start, temperature, _, seed) = rules.chains, request
    if start is not None:
        named = [letter for letter in words._shown(start) if letter in chains.letters]
        start = "".join(dict.fromkeys([*named, *chains.letters]))
    if method == "classic":
        check_classic_fits(chains)
    if restarts is None and not is_timed:
        restarts = default_restarts(method, len(chains.letters))
    settings = {
        "method": method,
        "restarts": restarts,
        "steps": default_steps(method, chains) if steps is None else steps,
        "target": None if target is None else chains.scale.points(target),
        "temperature": temperature,
        "seed": seed,
        "start": start,
        "words": len(words),
        "total_weight": words._total,
    }
    if chains.scale.decimals:
        settings["decimals"] = chains.scale.decimals
    return AlphabetAnnealJob(rules, settings)


def annealed(parameters: dict[str, Json], tally: Json) -> Annealed:
    orders, scale = tuple(order for _, order in tally["orders"]), Scale.of(parameters)
    return Annealed(
        order=orders[0],
        score=scale.score(tally["score"]),
        orders=orders,
        seed=parameters["seed"],
        history=tuple((step, scale.score(points)) for step, points in tally["records"]),
        restarts=tally["restarts"],
        hits=tally["hits"],
        steps=parameters["steps"],
        method=parameters["method"],
        words=parameters["words"],
        total=scale.score(parameters["total_weight"]),
    )
