"""Which unit stands at each position of a shard, and where the parts of a sum begin and end.

Part r of a job with P parts is its units r, r + P, r + 2P, ..., which is also its shard r/P. So two
runs that were sharded differently still hold sums of the same units, and can be compared.
"""

import math
from collections.abc import Iterator

from puzzlecore._run.options import Shard


class PartLayout:
    """A shard's share of each part, laid end to end. With one part, positions follow the units.

    If the parts are not `interleaved`, positions follow the units too, and are cut at the same
    places.
    """

    def __init__(
        self, shard: Shard, units: int | None, parts: int = 1, interleaved: bool = False
    ) -> None:
        self.shard = shard
        self.size = shard.size(units)
        self.parts = parts
        self.interleaved = interleaved
        self._own_parts = parts // math.gcd(parts, shard.step)  # Those that the shard meets.
        self._length, self._longer = divmod(self.size or 0, self._own_parts)

    def _located(self, position: int) -> tuple[int, int, int]:
        """Which of the shard's parts holds the position, how far in, and that part's length."""
        if position < self._longer * (self._length + 1):
            return *divmod(position, self._length + 1), self._length + 1
        return *divmod(position - self._longer, self._length), self._length

    def part_end(self, position: int) -> float:
        """The first position of the next part."""
        if self.parts == 1:
            return math.inf
        _, offset, length = self._located(position)
        return position - offset + length

    def split(self, positions: range) -> Iterator[range]:
        """Cut the positions where a part ends."""
        start = positions.start
        while start < positions.stop:
            stop = int(min(positions.stop, self.part_end(start)))
            yield range(start, stop)
            start = stop

    def units(self, start: int, stop: int) -> range:
        """The units at these positions. If parts are interleaved, all must be in one part."""
        step = self.shard.step
        if self.interleaved:
            index, offset, _ = self._located(start)
            first, step = self.shard.unit(index + offset * self._own_parts), step * self._own_parts
        else:
            first = self.shard.unit(start)
        return range(first, first + (stop - start - 1) * step + 1, step)
