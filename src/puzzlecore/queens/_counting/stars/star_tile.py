"""One unit: an arc of boards, with the rows of a white star and of a black one.

Each colour's inner rows are the other's outer rows. So white's star is filled once for each black
member, and black's once for each white member, and each pair of members has a lane in both.
"""

from array import array
from time import thread_time
from typing import TYPE_CHECKING, NamedTuple

from puzzlecore.queens._counting.stars.star_plan import Arc, ArcBoard, Star, StarPlan

if TYPE_CHECKING:
    from puzzlecore.queens._counting.stars.star_kernel import StarCounter

WHITE, BLACK = 0, 1
MOST_SHIFT = 4  # As in cells.pxd.


class ArcSlot(NamedTuple):
    """Consecutive boards on which a colour has the same outer columns, and so one set of tables."""

    outer_set: int  # Counted from its first board.
    first_shift: int
    shifts: int  # From its first board to its last.
    boards: int


class BlackWindow(NamedTuple):
    """A black member in one window."""

    member: int
    white_table: int
    black_lane: int
    weight: int  # Before ties share it out.
    ties: int  # So far.


class StarTile:
    def __init__(self, plan: StarPlan, arc: Arc, white: Star, black: Star) -> None:
        self._plan, self._arc = plan, arc
        self._trunks = white.trunk, black.trunk
        self._slots = _slots(arc.boards, WHITE), _slots(arc.boards, BLACK)
        # On an odd board the odd rows and columns have no keys, and so count as lesser.
        self._cell_key = None if plan.n % 2 else arc.key
        whites = [rows for rows in white.members if plan.n % 2 or plan.keys[rows] <= arc.key]
        # By colour: the inner rows of each lane, and the outer rows of each table.
        self._lanes: tuple[list[int], list[int]] = whites, []
        self._tables: tuple[list[int], list[int]] = [], []
        self._tables[BLACK].extend(rows ^ (1 << plan.odd_rows) - 1 for rows in whites)
        self._windows: list[BlackWindow] = []
        for member in black.members:
            self._add_black(member)

    def _add_black(self, member: int) -> None:
        plan, tables, lanes = self._plan, self._tables[WHITE], self._lanes[BLACK]
        evens = (1 << plan.even_rows) - 1
        key, has_mirror = plan.keys[evens ^ member], plan.mirrors[member] != member
        if key > self._arc.key:
            return
        weight = 12 if plan.n % 2 == 0 else 4 if has_mirror else 2
        ties = 1 + (key == self._arc.key)
        self._windows.append(BlackWindow(member, len(tables), len(lanes), weight, ties))
        tables.append(evens ^ member)
        lanes.append(member)
        if plan.slides and has_mirror:
            moved = lanes if member & 1 else tables
            moved.append(moved[-1] + evens)  # Row 0 becomes row n.
            self._windows.append(BlackWindow(member, len(tables) - 1, len(lanes) - 1, weight, ties))

    def count(self, counter: "StarCounter", stop: bytearray) -> int:
        """What the tile adds to the tally. Meaningless once `stop` is set."""
        terms, total = self._terms(), 0
        for at in range(len(self._arc.boards) if terms else 0):
            for colour, slots in enumerate(self._slots):
                if at == 0 or slots[at] is not slots[at - 1]:
                    self._set_slot(counter, colour, at)
                    counter.fill(0, self._tables[colour], stop)
            if stop[0]:
                break
            total += self._multiply(counter, at, terms)
        return total

    def sample(
        self, counter: "StarCounter", at: int, white: int, black: int, stop: bytearray
    ) -> tuple[int, float]:
        """What two members add on one board, and their share of the tile's CPU time.

        It does the work of `count` that they need, and shares the time of each part equally among
        all the pairs of members and the boards that it would serve.
        """
        whites = self._lanes[WHITE]
        blacks = len({window.member for window in self._windows})
        own = sorted({window.white_table for window in self._windows if window.member == black})
        if white not in whites or not own:
            return 0, 0.0
        seconds, pairs = 0.0, len(whites) * blacks
        needed = (own, len(whites)), ([whites.index(white)], blacks)
        for colour, (tables, served) in enumerate(needed):
            started = thread_time()
            self._set_slot(counter, colour, at)
            prepared = thread_time()
            counter.fill(tables[0], [self._tables[colour][table] for table in tables], stop)
            share = (prepared - started) / pairs + (thread_time() - prepared) / served
            seconds += share / self._slots[colour][at].boards
        terms = self._terms(only=(white, black))
        started = thread_time()
        found = self._multiply(counter, at, terms)
        return found, seconds + (thread_time() - started) / pairs

    def _terms(self, only: tuple[int, int] | None = None) -> "array[int]":
        """As `Term` in the kernel. With `only`, all other pairs of members count for nothing."""
        terms = array("i")
        for lane, white in enumerate(self._lanes[WHITE]):
            tied = self._plan.keys[white] == self._cell_key
            for black, table, black_lane, weight, ties in self._windows:
                own = weight if only in (None, (white, black)) else 0
                shares = own // (ties + tied), own // (ties + tied + 1)
                terms.extend((table, lane, lane, black_lane, *shares))
        return terms

    def _set_slot(self, counter: "StarCounter", colour: int, at: int) -> None:
        slot = self._slots[colour][at]
        counter.set_star(colour, self._trunks[colour], self._lanes[colour])
        counter.set_slot(slot.outer_set, slot.shifts, self._cell_key)

    def _multiply(self, counter: "StarCounter", at: int, terms: "array[int]") -> int:
        board = self._arc.boards[at]
        white, black = (board.shift - slots[at].first_shift for slots in self._slots)
        size = self._lanes[WHITE][0].bit_count()
        return board.weight * counter.multiply(terms, size, white, black, self._cell_key)


def _slots(boards: list[ArcBoard], colour: int) -> list[ArcSlot]:
    """The slot of each board. Those that share one have the same object."""
    slots: list[ArcSlot] = []
    while rest := boards[len(slots) :]:
        outer_set, first = rest[0].outer_sets[colour], rest[0].shift
        shifts = [
            board.shift - first
            for board in rest
            if board.outer_sets[colour] == outer_set and board.shift - first <= MOST_SHIFT
        ]
        slots += [ArcSlot(outer_set >> first, first, shifts[-1], len(shifts))] * len(shifts)
    return slots
