"""The search for cuts that `ranking.prove` makes in each round, and a best score by brute force.

`lengths[a][b]` is how far a solution has b before a, from 0 to WHOLE, and a cycle that is shorter
than WHOLE is a cut. `spares[a][b]` is the weight of a pair that no cycle has claimed yet.
"""

import heapq
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

WHOLE = 1 << 24
ABSENT = 2 * WHOLE  # The length of a pair without a margin.
SHORT_ENOUGH = WHOLE - 64
CYCLES_AN_ARC = 4
USED_UP = -1

Square: TypeAlias = list[list[int]]


def best_score(cells: Sequence[Sequence[Any]]) -> Any:
    """The most above the diagonal, from the best of every subset. It suits a dozen rows."""
    best: list[Any] = [0]
    for subset in range(1, 1 << len(cells)):
        rows = [row for row in range(len(cells)) if subset >> row & 1]
        gains = {last: sum(cells[row][last] for row in rows if row != last) for last in rows}
        best.append(max(best[subset ^ 1 << last] + gain for last, gain in gains.items()))
    return best[-1]


def cuts(
    lengths: Square, spares: Square, arcs: Iterable[tuple[int, int]], room: int, may_share: bool
) -> list[list[int]]:
    """Cuts through the arcs, until they have `room` items. Each uses up some of `spares`."""
    found: list[list[int]] = []
    for tail, head in arcs:
        limit = SHORT_ENOUGH - lengths[tail][head]
        for _ in range(1 if may_share else CYCLES_AN_ARC):
            if room <= 0 or limit <= 0 or spares[tail][head] == USED_UP:
                break
            cycle = None if may_share else _triangle(lengths, spares, tail, head, limit)
            if not cycle and (may_share or any(row.count(ABSENT) > 1 for row in lengths)):
                cycle = _path(lengths, spares, tail, head, limit, may_share)
            if not cycle:
                break
            _use_up(spares, cycle)
            found.append(cycle)
            room -= len(cycle)
    return found


def _triangle(
    lengths: Square, spares: Square, tail: int, head: int, limit: int
) -> list[int] | None:
    def merit(third: int) -> int:
        shortfall = limit - lengths[head][third] - lengths[third][tail]
        spare = min(spares[head][third], spares[tail][third])
        if shortfall <= 0 or spare == USED_UP:
            return 0
        return shortfall * (32 * (spare + 1) - (third * 13 + head * 7 + tail) % 32)

    third = max(range(len(lengths)), key=merit)
    return [tail, head, third] if merit(third) else None


def _path(
    lengths: Square, spares: Square, tail: int, head: int, limit: int, may_share: bool
) -> list[int] | None:
    """The shortest from head to tail, and of those, one with few arcs and wide ones."""
    costs, paths, waiting = {head: (0, 0)}, {head: [head]}, [((0, 0), head)]
    while waiting:
        (length, toll), item = heapq.heappop(waiting)
        if item == tail:
            return paths[tail]
        for rival, spare in enumerate(spares[item]):
            cost = length + lengths[item][rival], toll + 2 + (spare < spares[tail][head])
            if cost < costs.get(rival, (limit, 0)) and (may_share or spare != USED_UP):
                costs[rival], paths[rival] = cost, [*paths[item], rival]
                heapq.heappush(waiting, (cost, rival))
    return None


def _use_up(spares: Square, cycle: list[int]) -> None:
    arcs = list(zip(cycle, cycle[1:] + cycle[:1], strict=True))
    least = min(spares[a][b] for a, b in arcs if spares[a][b] != USED_UP)
    for a, b in arcs:
        spares[a][b] = spares[b][a] = spares[a][b] - least if spares[a][b] > least else USED_UP
