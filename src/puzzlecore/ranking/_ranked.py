"""Search for the best ranking by annealing."""

import math
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from puzzlecore._arguments import quoted, whole_number
from puzzlecore._ordering.annealing.anneal_job import AnnealJob
from puzzlecore._ordering.annealing.anneal_method import NEVER, AnnealSettings
from puzzlecore._ordering.annealing.pairwise.margin_table import MarginTable
from puzzlecore._ordering.annealing.pairwise.pairwise_method import FIRST_STEPS, PairwiseMethod
from puzzlecore._public import public
from puzzlecore._run import RunOptions, long_job, run_to_result, stored_parameters
from puzzlecore._run.fields import real, text, typed, whole
from puzzlecore._run.job import Json, RunState
from puzzlecore._run.options import Path, Progress
from puzzlecore._seeds import Rng, check_shard_has_seed, seed_of
from puzzlecore.ranking._matrix import Matrix, as_matrix
from puzzlecore.ranking._points import Points
from puzzlecore.ranking._row_labels import Labels
from puzzlecore.ranking._stored_labels import restored_label, stored_label

if TYPE_CHECKING:
    from concurrent.futures import Executor

LABELS_SHOWN = 6  # In a repr.


@public
@dataclass(frozen=True)
class Ranked:
    """What `anneal` found.

    Attributes
    ----------
    order : tuple of labels
        The first order to reach the best score.
    score, against : int or float
        Its sums above and below the diagonal. They are floats if the matrix has fractions.
    seed : int
        Given as `rng`, it repeats the run.
    history : tuple of (step, score)
        Each time that the best score rose, with the restarts laid end to end.
    restarts, hits : int
        How many restarts ran, and how many reached `score`. Few hits show that a longer run may
        find more. Only `prove` shows that none will.
    """

    order: tuple[Any, ...]
    score: float
    against: float
    seed: int
    history: tuple[tuple[int, float], ...]
    restarts: int
    hits: int

    def __repr__(self) -> str:
        return (
            f"Ranked(order={short_order(self.order)}, score={self.score}, "
            f"against={self.against}, seed={self.seed})"
        )

    @property
    def total_steps(self) -> int:
        """The steps of all restarts, as `history` counts them."""
        return PairwiseMethod().steps_before(FIRST_STEPS, self.restarts)


def short_order(order: Sequence[Any]) -> str:
    more = ["..."] * (len(order) > LABELS_SHOWN)
    return f"({', '.join([*map(quoted, order[:LABELS_SHOWN]), *more])}{',' * (len(order) == 1)})"


@long_job
def anneal(
    matrix: Any,
    *,
    restarts: int | None = None,
    time_limit: float | None = None,
    target: float | None = None,
    start: Iterable[Hashable] | None = None,
    rng: Rng = None,
    on_best: Callable[[tuple[Any, ...], float], object] | None = None,
    workers: int | None = None,
    executor: "Executor | None" = None,
    checkpoint: Path | None = None,
    progress: Progress = False,
    shard: tuple[int, int] | None = None,
) -> Ranked:
    """Search for the order of the rows that has the most above the diagonal.

    Parameters
    ----------
    matrix : Matrix, or anything that it takes
    restarts : int, optional
        Independent runs, each about twice as long as the one before. By default, as many as fit in
        `time_limit`, or else enough for a second or two, and ten at the most rows.
    time_limit : float, optional
        Stop after so many seconds, counted from when the matrix is made.
    target : float, optional
        Stop at the first order with at least this score.
    start : iterable of labels, optional
        Begin each restart from this order, not a random one. The result is no worse than it.
    rng : int or numpy.random.Generator, optional
        One seed gives one result on any machine, unless `time_limit` ends the run.
    on_best : callable, optional
        Called with the order and its score, on the caller's thread, when the best improves.
    workers, executor, checkpoint, progress, shard
        As for `puzzlecore.queens.count`.

    Raises
    ------
    puzzlecore.Interrupted
        At Ctrl-C, with the best so far as its `result`.

    Examples
    --------
    >>> anneal([[0, 1, 4], [5, 0, 2], [3, 6, 0]], rng=1)
    Ranked(order=(2, 1, 0), score=14, against=7, seed=1)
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
    if restarts is not None:
        restarts = whole_number("restarts", restarts, 1, NEVER)
    target = None if target is None else _checked_target(target)
    stored_seed = stored_parameters(options).get("seed") if rng is None else None
    seed, matrix = seed_of(rng, stored_seed), as_matrix(matrix)
    rows = None if start is None else matrix._rows_of(start, "start")

    started = time.monotonic()
    table, method = MarginTable(matrix._points.cells), RankingAnnealJob.methods[0]
    if restarts is None and options.time_limit is None:
        restarts = method.default_restarts(table)
    settings = AnnealSettings(seed, restarts, method.default_steps(table), start=rows)
    job = RankingAnnealJob(matrix, table, settings, target)
    if report := options.on_best:
        options = options._replace(
            on_best=lambda spelled, points: report(*job.read(spelled, points))
        )
    ranked: Ranked = run_to_result(job, options.with_time_left(started))
    return ranked


def _checked_target(target: Any) -> float:
    if isinstance(target, bool | str) or not hasattr(target, "__float__"):
        raise TypeError(f"the target must be a number, not {quoted(target)}")
    if hasattr(target, "__index__"):
        return int(target)
    if not math.isfinite(target):
        raise ValueError(f"the target must be a finite number, not {quoted(target)}")
    return float(target)


def _least_points(points: Points, score: float) -> int:
    """The fewest points of an order whose score may be shown as this much."""
    least = math.ceil(Fraction(score) * points.denominator)
    if not points.is_exact:
        least -= points.cells.size // 4 + 1  # Each cell above the diagonal is off by half at most.
    elif abs(least) < NEVER and points.shown(Fraction(least - 1, points.denominator)) >= score:
        least -= 1
    return max(least, -NEVER)


class RankingAnnealJob(AnnealJob[MarginTable]):
    """An order is spelled as its rows. If the points are rounded, its two true sums follow."""

    kind = "rank"
    methods = (PairwiseMethod(),)
    schemes = (PairwiseMethod.scheme,)
    most_ties = 1
    evenly_paced = False
    hashed = MappingProxyType(
        {"matrix_sha256": "matrix", "labels": "list of labels", "start": "start"}
    )

    def __init__(
        self, matrix: Matrix, table: MarginTable, settings: AnnealSettings, target: float | None
    ) -> None:
        method, self._matrix = self.methods[0], matrix
        enough = NEVER if target is None else _least_points(matrix._points, target)
        settings = settings._replace(target=min(enough, table.top))
        self._last_spelled: tuple[Sequence[int], str] | None = None
        parameters = {
            "labels": [stored_label(label) for label in matrix.labels],
            "method": method.name,
            "restarts": settings.restarts,
            "steps": settings.steps,
            "seed": settings.seed,
            "start": settings.start,
            "target": target,
            "total": table.total,
            "denominator": matrix._points.denominator,
            "whole": isinstance(matrix._points.shown(Fraction(0)), int),
        }
        super().__init__(method, table, settings, parameters)

    def __getstate__(self) -> dict[str, Any]:
        """Without the labels themselves, which other processes may be unable to unpickle."""
        numbered = Matrix._of(Labels(range(len(self._matrix))), self._matrix._points)
        return vars(self) | {"_matrix": numbered}

    def parameters(self) -> dict[str, Json]:
        return {"matrix_sha256": self._matrix._digest} | self.result_parameters

    @classmethod
    def shown_parameters(cls, parameters: dict[str, Json]) -> dict[str, Json]:
        shown = {name: parameters[name] for name in ("matrix_sha256", "restarts", "seed", "target")}
        return {"rows": len(parameters["labels"])} | shown

    @classmethod
    def check_stored(cls, parameters: dict[str, Json], state: RunState) -> None:
        super().check_stored(parameters, state)
        text(parameters["matrix_sha256"])
        rows = list(range(len(restored_label(typed(parameters["labels"], list)))))
        whole(parameters["seed"], most=math.inf)
        whole(parameters["restarts"] or 0)
        whole(parameters["total"], -NEVER)
        whole(parameters["denominator"], 1, math.inf)
        typed(parameters["whole"], bool)
        typed(parameters["target"], int, float, type(None))
        found = [(saved["best"], saved["best_score"]) for saved in state.paused.values()]
        found += [(spelled, state.tally["score"]) for _, spelled in state.tally["orders"]]
        orders = [] if parameters["start"] is None else [parameters["start"]]
        for spelled, score in found:
            order, sums = _unspelled(spelled)
            whole(score, -NEVER)
            if len([real(each, -math.inf) for each in sums]) not in (0, 2):
                raise ValueError("an order has both of its sums, or neither")
            orders.append(order)
        if any(sorted(order) != rows for order in orders):
            raise ValueError("an order has each row once")

    def spell(self, order: Sequence[int]) -> str:
        points, last = self._matrix._points, self._last_spelled
        if last and last[0] == order:
            return last[1]
        spelled = " ".join(map(str, order))
        if not points.is_exact:
            spelled += "".join(f";{float(points.above(rows))!r}" for rows in (order, order[::-1]))
        self._last_spelled = order, spelled
        return spelled

    def read(self, spelled: str, score: float) -> tuple[tuple[Any, ...], float]:
        """The labels of a spelled order, and its true score."""
        rows, sums = _unspelled(spelled)
        return tuple(self._matrix.labels[row] for row in rows), sums[0] if sums else score

    @classmethod
    def shown_score(cls, parameters: dict[str, Json], points: int) -> float:
        score: float = points if parameters["whole"] else points / parameters["denominator"]
        return score

    def result(self, state: RunState) -> Ranked:
        tally = self.best_so_far(state)
        ranked = self.result_of(self.result_parameters, tally)
        return replace(ranked, order=self.read(tally["orders"][0][1], 0)[0])

    @classmethod
    def result_of(cls, parameters: dict[str, Json], tally: Json) -> Ranked:
        rows, sums = _unspelled(tally["orders"][0][1])
        in_points = tally["score"], parameters["total"] - tally["score"]
        score, against = sums or [cls.shown_score(parameters, points) for points in in_points]
        history = [(step, cls.shown_score(parameters, points)) for step, points in tally["records"]]
        earlier = [record for record in history[:-1] if record[1] < score]
        return Ranked(
            order=tuple(restored_label(parameters["labels"][row]) for row in rows),
            score=score,
            against=against,
            seed=parameters["seed"],
            history=(*earlier, *((step, score) for step, _ in history[-1:])),
            restarts=tally["restarts"],
            hits=tally["hits"],
        )


def _unspelled(spelled: str) -> tuple[list[int], list[float]]:
    rows, *sums = spelled.split(";")
    return [int(row) for row in rows.split()], [float(each) for each in sums]
