"""What is known before counting by stars: the arcs of boards, and the stars that go with each.

docs/stars.md defines these. Checkpoints rely on them, and on their order.
"""

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from puzzlecore.queens._counting.colours.colour_plan import reversed_set, set_keys
from puzzlecore.queens._counting.stars.cover import StarMaker

KEY_CLASSES = 32  # Keys share their stars. More classes waste fewer lanes, and take longer to plan.
# With more boards in an arc, a unit could take over a minute. The second number is for an uneven
# split, in which one colour has UNEVEN_QUEENS or more.
ARC_BOARDS = {31: (8, 4), 32: (4, 2)}
UNEVEN_QUEENS = 19


class Star(NamedTuple):
    trunk: int  # Or 0, if its one member has under three rows.
    members: list[int]


class StarCover:
    """The stars of some sets of inner rows, in flat arrays: n = 32 has millions of members."""

    def __init__(self, stars: list[tuple[int, list[int]]]) -> None:
        self._trunks = array("H", [trunk for trunk, _ in stars])
        self._members = array("H", [member for _, members in stars for member in members])
        self._first = array("H", accumulate((len(members) for _, members in stars), initial=0))
        self.stars, self.members = len(self._trunks), len(self._members)

    def star(self, number: int) -> Star:
        first, end = self._first[number : number + 2]
        return Star(self._trunks[number], self._members[first:end].tolist())

    def member(self, number: int) -> tuple[int, Star]:
        """A member, and its star."""
        return self._members[number], self.star(bisect_right(self._first, number) - 1)


class ArcBoard(NamedTuple):
    """A board, laid over columns whose colours repeat without end."""

    outer_sets: tuple[int, int]  # Of white and of black. Bit t is column 2t.
    shift: int  # Its first inner column is 2 * shift + 1.
    weight: int  # How many white outer sets it stands for.


class Arc(NamedTuple):
    """Consecutive boards of a bracelet. Their rows may have any key up to theirs."""

    key: int
    boards: list[ArcBoard]
    whites: StarCover
    blacks: StarCover


class StarPlan:
    """Bit a of a set of rows is row 2a or row 2a + 1. White's inner rows are odd, black's even."""

    def __init__(self, n: int) -> None:
        self.n, self.odd_rows, self.even_rows = n, n // 2, (n + 1) // 2
        self.slides = n % 2 == 0  # Whether the rows have a second window.
        self.keys = array("H", set_keys(self.even_rows, with_complement=n % 2 == 0))
        bits, sets = self.even_rows, range(1 << self.even_rows)
        one_lane = bytes([1]) * len(sets)
        if self.slides:
            mirrors = [reversed_set(rows >> 1, bits - 1) << 1 | rows & 1 for rows in sets]
            lanes = bytes(1 + (rows & 1 and mirrors[rows] != rows) for rows in sets)
        else:
            mirrors, lanes = [reversed_set(rows, bits) for rows in sets], one_lane
        self.mirrors = array("H", mirrors)  # The black member that each one stands for too.
        self._white_maker = StarMaker(self.odd_rows, array("H", sets), one_lane, False)
        self._black_maker = StarMaker(self.even_rows, self.mirrors, lanes, self.slides)

        by_size: list[list[int]] = [[] for _ in range(bits + 1)]
        for rows in sorted(sets, key=self.keys.__getitem__):
            by_size[rows.bit_count()].append(rows)
        sizes = range(bits // 2 + 1) if n % 2 == 0 else range(1, bits + 1)
        self.arcs = [arc for size in sizes for arc in self._arcs(by_size, size)]

    def _arcs(self, by_size: list[list[int]], size: int) -> Iterator[Arc]:
        """Those whose white outer sets have one size. Sets are in the order of their keys."""
        n, sets = self.n, by_size[size]
        keys = [self.keys[rows] for rows in sets]
        lasts = {(part * len(sets) - 1) // KEY_CLASSES for part in range(1, KEY_CLASSES + 1)}
        if n % 2:
            whites = self._whites([rows for rows in by_size[size - 1] if not rows >> self.odd_rows])
        queens = 2 * size - n % 2
        start, most = 0, ARC_BOARDS.get(n, (n, n))[max(queens, n - queens) >= UNEVEN_QUEENS]
        for end in sorted({bisect_right(keys, keys[last]) for last in lasts}):
            if n % 2 == 0:
                whites = self._whites(sets[:end])
            blacks = self._blacks([rows ^ (1 << self.even_rows) - 1 for rows in sets[:end]])
            while start < end:
                boards = _boards(sets[start], n)
                for first in range(0, len(boards), most):
                    yield Arc(keys[start], boards[first : first + most], whites, blacks)
                start = bisect_right(keys, keys[start])

    def _whites(self, members: list[int]) -> StarCover:
        if members[0].bit_count() < 3:
            return StarCover([(0, [rows]) for rows in sorted(members)])
        return StarCover(self._white_maker.stars_of(array("H", members)))

    def _blacks(self, members: list[int]) -> StarCover:
        if members[0].bit_count() < 3:
            alone = [rows for rows in sorted(members) if rows <= self.mirrors[rows]]
            return StarCover([(0, [rows]) for rows in alone])
        return StarCover(self._black_maker.stars_of(array("H", members)))


def _boards(outer_set: int, n: int) -> list[ArcBoard]:
    """The first consecutive slides that stand for each set of this size and key once."""
    bits = (n + 1) // 2
    everything, period = (1 << bits) - 1, bits if n % 2 else n
    repeated = sum(outer_set << turn * bits for turn in range(3))
    boards, images = [], []
    for slide in range(2 * period):
        first, shift = (slide, slide) if n % 2 else ((slide + 1) // 2, slide // 2)
        white = repeated >> first & everything
        if n % 2:
            alike = {white, reversed_set(white, bits)}
        else:
            # After an odd number of columns, the board is the mirror image of an ordinary one.
            image = reversed_set(white, bits) if slide % 2 else white
            alike = {image, everything ^ image}
        images.append(min(alike))
        boards.append(ArcBoard((white << first, (everything ^ white) << first), shift, len(alike)))
    count = len(set(images))
    start = next(at for at in range(period) if len(set(images[at : at + count])) == count)
    return boards[start : start + count]
