"""Search for the best order by simulated annealing."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from puzzlecore._arguments import non_negative, quoted, whole_number
from puzzlecore._ordering.annealing.anneal_job import AnnealJob
from puzzlecore._ordering.annealing.anneal_method import NEVER, AnnealSettings
from puzzlecore._ordering.annealing.chain_methods import (
    CHAIN_METHODS,
    TIMED_METHOD,
    USUAL_METHOD,
    chain_method,
)
from puzzlecore._ordering.chains import ChainProblem
from puzzlecore._public import public
from puzzlecore._run import RunOptions, long_job, run_to_result, stored_parameters
from puzzlecore._run.fields import real, text, whole
from puzzlecore._run.job import Json, RunState
from puzzlecore._run.options import Path, Progress
from puzzlecore._seeds import Rng, check_shard_has_seed, seed_of
from puzzlecore.alphabet._lists.scale import WEIGHT_LIMIT, Scale
from puzzlecore.alphabet._old_checkpoints import as_begun, as_rounded, run_then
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

_METHOD_NAMES = tuple(dict.fromkeys(method.name for method in CHAIN_METHODS))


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

    @property
    def total_steps(self) -> int:
        """The steps of all the restarts, had none been cut short."""
        return AlphabetAnnealJob.method_named(self.method).steps_before(self.steps, self.restarts)

    def __repr__(self) -> str:
        return (
            f"Annealed(order={self.order!r}, score={self.score}, "
            f"hits={self.hits}, restarts={self.restarts}, seed={self.seed})"
        )


@long_job
def anneal(
    words: Words | Iterable[str],
    *,
    method: str = "auto",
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
    check_shard_has_seed(shard, rng)
    request = AnnealRequest(method, restarts, steps, target, start, temperature, rng)
    begun = stored_parameters(options)
    request, keep = request.checked(options, begun), checked_keep(keep)
    words = as_words(words)
    started = time.monotonic()
    words = as_begun(words, begun)
    rounded = as_rounded(words, begun)
    searched = rounded or words
    job = request.job(searched, problem_of(searched, keep), is_timed=time_limit is not None)
    run = partial(run_to_result, job, options.with_time_left(started))
    best: Annealed = run_then(run, partial(_rescored, words)) if rounded else run()
    return best


def _rescored(words: Words, best: Annealed) -> Annealed:
    """A result for rounded weights, with the scores of the true ones."""
    scores = {order: words.score(order) for order in best.orders}
    score = max(scores.values())
    orders = tuple(order for order in scores if scores[order] == score)
    earlier = [record for record in best.history[:-1] if record[1] < score]
    history = (*earlier, (best.history[-1][0], score))
    return replace(best, order=orders[0], score=score, orders=orders, history=history)


class AnnealRequest(NamedTuple):
    """The arguments of `anneal` that decide how it searches."""

    method: str = USUAL_METHOD
    restarts: int | None = None
    steps: int | None = None
    target: float | None = None
    start: str | None = None
    temperature: float | None = None
    rng: Rng = None

    def checked(self, options: RunOptions, begun: dict[str, Json]) -> "AnnealRequest":
        """With a method and an integer seed. This needs no word list, and so comes before it."""
        method, restarts, steps, target, start, temperature, rng = self
        if method not in ("auto", *_METHOD_NAMES):
            names = ", ".join(_METHOD_NAMES)
            raise ValueError(f"method must be auto or {names}, not {quoted(method)}")
        if method != "auto" and temperature is not None:
            _check_takes_temperature(method)
        if method == "auto" and begun.get("method") in _METHOD_NAMES:
            method = begun["method"]
        elif method == "auto":
            shaped = any(value is not None for value in (restarts, steps, temperature))
            method = USUAL_METHOD if shaped or options.time_limit is None else TIMED_METHOD
        return AnnealRequest(
            method,
            None if restarts is None else whole_number("restarts", restarts, 1, NEVER),
            None if steps is None else whole_number("steps", steps, 0, NEVER),
            None if target is None else _checked_target(target),
            start,
            None if temperature is None else non_negative("temperature", temperature),
            seed_of(rng, begun.get("seed")),
        )

    def job(self, words: Words, problem: WordProblem, is_timed: bool) -> "AlphabetAnnealJob":
        chains, method = problem.chains, chain_method(self.method, problem)
        method.check(problem)
        restarts, target, start, heat = self.restarts, self.target, self.start, self.temperature
        if start is not None:
            named = [letter for letter in words.as_order(start) if letter in chains.letters]
            start = "".join(dict.fromkeys([*named, *chains.letters]))
        settings = AnnealSettings(
            seed=seed_of(self.rng),
            restarts=method.default_restarts(problem)
            if restarts is None and not is_timed
            else restarts,
            steps=method.default_steps(problem) if self.steps is None else self.steps,
            target=None if target is None else problem.scale.amount(target),
            start=None if start is None else list(map(chains.letters.index, start)),
            temperature=None if heat is None else chains.scale.temperature(heat),
        )
        parameters = {
            "method": method.name,
            "restarts": settings.restarts,
            "steps": settings.steps,
            "target": settings.target,
            "temperature": heat,
            "seed": settings.seed,
            "start": start,
            "words": len(words),
            "total_weight": int(problem.exact.amounts.sum()) if problem.exact else words._total,
            **problem.scale.parameters(),
        }
        return AlphabetAnnealJob(method, problem, settings, parameters)


def _check_takes_temperature(name: str) -> None:
    cooled = [method.name for method in CHAIN_METHODS if method.takes_temperature]
    if name not in cooled:
        raise ValueError(f"the {name} method takes no temperature; {' and '.join(cooled)} do")


def _checked_target(target: float) -> float:
    check = whole_number if hasattr(target, "__index__") else non_negative
    return check("the target", target)


class AlphabetAnnealJob(AnnealJob[ChainProblem]):
    kind = "anneal"
    methods = CHAIN_METHODS
    schemes = tuple(dict.fromkeys(method.scheme for method in CHAIN_METHODS))
    hashed = HASHED
    problem: WordProblem

    def parameters(self) -> dict[str, Json]:
        return self.problem.hashes() | self.result_parameters | self.problem.keep_parameters()

    @classmethod
    def shown_parameters(cls, parameters: dict[str, Json]) -> dict[str, Json]:
        return Scale.of(parameters).shown(parameters, "target", "total_weight")

    @classmethod
    def check_stored(cls, parameters: dict[str, Json], state: RunState) -> None:
        super().check_stored(parameters, state)
        whole(parameters["seed"], most=math.inf)
        whole(parameters["words"], 1)
        check_stored_problem(parameters)
        real(parameters["temperature"] or 0)
        text(parameters["start"] or "")
        scale = Scale.of(parameters)
        scale.score(whole(parameters["target"] or 0, most=math.inf))
        total = whole(parameters["total_weight"], most=WEIGHT_LIMIT * scale.one)
        if state.tally["restarts"]:
            whole(state.tally["score"], most=total)

    def spell(self, order: Sequence[int]) -> str:
        return self.problem.chains.spell(order)

    @classmethod
    def shown_score(cls, parameters: dict[str, Json], points: int) -> float:
        return Scale.of(parameters).score(points)

    @classmethod
    def result_of(cls, parameters: dict[str, Json], tally: Json) -> Annealed:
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
