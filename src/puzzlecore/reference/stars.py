"""The colour split by stars: count the last two rows of many tables at once, with popcounts.

Bit a of a set of rows or columns is number 2a or 2a + 1. White, which is colour 0, has even outer
rows and odd inner ones. docs/stars.md has the other words.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations

from puzzlecore.reference.colours import key

LANES = 16
KEY_CLASSES = 32
ARC_BOARDS = {31: (8, 4), 32: (4, 2)}  # The second is for a colour of 19 queens or more.

_Star = tuple[int, list[int]]  # A trunk, and its members.
_Lists = dict[int, list[tuple[int, int]]]  # By columns: the rising and falling diagonals taken.
_Board = tuple[int, int, int]  # Its first column, white's even columns from 0 on, and a weight.


def tables(
    colour: int, outer_rows: int, outer_set: int, trunk: int, lanes: list[int], inner_columns: int
) -> list[Counter[int]]:
    """For each lane's inner rows, the placements in each cell. Without a trunk, all are listed."""
    lists: _Lists = {0: [(0, 0)]}
    for row in _bits(outer_rows):
        lists = _with_row(lists, 2 * row + colour, outer_set, 0)
    roots = {0: lists.get(outer_set, [])}

    def listed(rows: int) -> _Lists:
        lists = roots
        for row in _bits(rows):
            lists = _with_row(lists, 2 * row + 1 - colour, inner_columns, 1)
        return lists

    if not trunk:
        return [Counter({cell: len(own) for cell, own in listed(rows).items()}) for rows in lanes]
    found: list[Counter[int]] = [Counter() for _ in lanes]
    for cell, placements in listed(trunk).items():
        is_open = _open_squares(placements, 1 - colour)
        for table, rows in zip(found, lanes, strict=True):
            upper, lower = _bits(rows ^ trunk)
            for left, right in combinations(_bits(inner_columns & ~cell), 2):
                if right - left != lower - upper:
                    one_way = is_open(upper, left) & is_open(lower, right)
                    other_way = is_open(upper, right) & is_open(lower, left)
                    ways = one_way.bit_count() + other_way.bit_count()
                    table[cell | 1 << left | 1 << right] += ways
    return found


def _diagonals(row: int, column: int) -> tuple[int, int]:
    return 1 << row + column, 1 << 128 + row - column


def _with_row(lists: _Lists, row: int, columns: int, parity: int) -> _Lists:
    longer: _Lists = defaultdict(list)
    for taken, placements in lists.items():
        for column in _bits(columns & ~taken):
            up, down = _diagonals(row, 2 * column + parity)
            for rising, falling in placements:
                if not (rising & up or falling & down):
                    longer[taken | 1 << column].append((rising | up, falling | down))
    return longer


def _open_squares(placements: list[tuple[int, int]], parity: int) -> Callable[[int, int], int]:
    """For an inner square, a bit for each placement that leaves it open."""

    @cache
    def is_open(row: int, column: int) -> int:
        up, down = _diagonals(2 * row + parity, 2 * column + 1)
        return sum(
            1 << at
            for at, (rising, falling) in enumerate(placements)
            if not (rising & up or falling & down)
        )

    return is_open


def mirror(n: int, member: int) -> int:
    """The black member that this one stands for too."""
    if n % 2:
        return sum(1 << n // 2 - row for row in _bits(member))
    return sum(1 << -row % (n // 2) for row in _bits(member))


def cover(n: int, colour: int, members: list[int]) -> list[_Star]:
    """Stars that hold each member once. For black, a member or its mirror."""
    slides = colour == 1 and n % 2 == 0

    def images(member: int) -> list[int]:
        return list(dict.fromkeys([member, mirror(n, member) if colour else member]))

    def lanes(*some: int) -> int:
        return sum(len(images(member)) if slides and member & 1 else 1 for member in some)

    if members[0].bit_count() < 3:
        return [(0, [member]) for member in sorted(members) if member == min(images(member))]
    stars = _greedy_stars((n + colour) // 2, slides, members, images, lanes)
    _drain(stars, images, lanes)
    return [star for star in stars if star[1]]


def _trunks(member: int) -> list[int]:
    return [member ^ 1 << upper ^ 1 << lower for upper, lower in combinations(_bits(member), 2)]


def _greedy_stars(
    rows: int,
    slides: bool,
    members: list[int],
    images: Callable[[int], list[int]],
    lanes: Callable[..., int],
) -> list[_Star]:
    """Raise the price of a lane, and take each star as soon as its lanes pay for it."""
    waiting, stars, price = set(members), [], 64
    trunks = {trunk for member in members for trunk in _trunks(member) if not trunk & slides}
    while waiting:
        for trunk in sorted(trunks):
            cost = 1024
            for row in _bits(trunk):
                cost += cost * (2 * row - rows + 1 - slides) ** 2 // (2 * rows * rows)
            free = _bits((1 << rows) - 1 ^ trunk)
            own = [trunk | 1 << upper | 1 << lower for upper, lower in combinations(free, 2)]
            while price * min(lanes(*waiting.intersection(own)), LANES) >= cost:
                taken: list[int] = []
                for member in own:
                    if member in waiting and lanes(*taken, member) <= LANES:
                        taken.append(member)
                        waiting.difference_update(images(member))
                stars.append((trunk, taken))
        price += price // 16
    return stars


def _drain(
    stars: list[_Star], images: Callable[[int], list[int]], lanes: Callable[..., int]
) -> None:
    """From the last star to the first, move as many members as possible to the others."""

    def hosts(member: int) -> list[tuple[list[int], int]]:
        return [
            (held, image)
            for image in images(member)
            for trunk in _trunks(image)
            for its_trunk, held in reversed(stars)
            if its_trunk == trunk and held
        ]

    def join(member: int, leaving: list[int] | None = None) -> bool:
        for held, image in hosts(member):
            if held is not leaving and lanes(*held, image) <= LANES:
                held.append(image)
                return True
        return False

    def displace(member: int) -> bool:
        for held, image in hosts(member):
            for at, other in enumerate(held):
                if lanes(*held, image) - lanes(other) <= LANES and join(other, held):
                    held[at] = image
                    return True
        return False

    for _, held in reversed(stars):
        leaving, held[:] = held[:], []
        held[:] = [member for member in leaving if not (join(member) or displace(member))]


def count(n: int) -> int:
    """Count an open board by stars."""
    return sum(unit_sums(n)) // (1 if n % 2 else 3) if n > 1 else 1


def unit_sums(n: int) -> Iterator[int]:
    """What each unit adds to the tally, before the units are shuffled."""
    bits = (n + 1) // 2
    for size in range(1, bits + 1) if n % 2 else range(bits // 2 + 1):
        queens = 2 * size - n % 2
        most = ARC_BOARDS.get(n, (n, n))[max(queens, n - queens) >= 19]
        sets = sorted(_sets(bits, size), key=lambda rows: key(n, rows))
        lasts = [(part * len(sets) - 1) // KEY_CLASSES for part in range(1, KEY_CLASSES + 1)]
        for own_key in sorted({key(n, rows) for rows in sets}):
            ceiling = min(key(n, sets[last]) for last in lasts if key(n, sets[last]) >= own_key)
            rows = [rows for rows in sets if key(n, rows) <= ceiling]
            whites = cover(n, 0, _sets(n // 2, size - 1) if n % 2 else rows)
            blacks = cover(n, 1, [(1 << bits) - 1 ^ outer for outer in rows])
            boards = _boards(n, min(one for one in sets if key(n, one) == own_key))
            for first in range(0, len(boards), most):
                arc = boards[first : first + most]
                for white in whites:
                    for black in blacks:
                        yield sum(_board_sum(n, own_key, board, white, black) for board in arc)


def _boards(n: int, outer_set: int) -> list[_Board]:
    """The first consecutive slides over the columns that stand for each image once."""
    bits, slides = (n + 1) // 2, []
    for start in range(0, 4 * n, 1 + n % 2):
        own = [column for column in range(start, start + n) if column % 2 == 0]
        white = [column for column in own if outer_set >> column // 2 % bits & 1]
        ahead = sum(1 << (column - start) // 2 for column in white)
        back = sum(1 << (start + n - 1 - column) // 2 for column in white)
        seen = back if start % 2 else ahead
        alike = frozenset((ahead, back) if n % 2 else (seen, (1 << bits) - 1 ^ seen))
        slides.append(((start, sum(1 << column // 2 for column in white), len(alike)), alike))
    size = len({alike for _, alike in slides})
    runs = (slides[first : first + size] for first in range(len(slides)))
    return [board for board, _ in next(run for run in runs if len({one for _, one in run}) == size)]


def _board_sum(n: int, own_key: int, board: _Board, white: _Star, black: _Star) -> int:
    start, white_set, board_weight = board
    evens, odds, shift = (1 << (n + 1) // 2) - 1, (1 << n // 2) - 1, start // 2
    black_set, total = evens << (start + 1) // 2 ^ white_set, 0
    windows = []  # Each black member's rows in each window, its outer key, and its weight.
    for member in black[1]:
        outer, alone = evens ^ member, mirror(n, member) == member
        weight = 12 if n % 2 == 0 else 2 if alone else 4
        windows.append((member, outer, key(n, outer), weight))
        if n % 2 == 0 and not alone:
            slid = [rows + evens if rows & 1 else rows for rows in (member, outer)]
            windows.append((slid[0], slid[1], key(n, outer), weight))
    black_lanes = [window[0] for window in windows]
    blacks = [
        tables(1, odds ^ member, black_set, black[0], black_lanes, odds << shift)
        for member in white[1]
    ]
    for lane, (_, outer, outer_key, weight) in enumerate(windows):
        whites = tables(0, outer, white_set, *white, odds << shift)
        for member, table, black_tables in zip(white[1], whites, blacks, strict=True):
            for cell, found in table.items():
                keys = [outer_key] if n % 2 else [outer_key, key(n, member), key(n, cell >> shift)]
                if max(keys) <= own_key:
                    share = board_weight * weight // (1 + keys.count(own_key))
                    total += share * found * black_tables[lane][odds << shift ^ cell]
    return total


def _bits(members: int) -> list[int]:
    return [bit for bit in range(members.bit_length()) if members >> bit & 1]


def _sets(bits: int, size: int) -> list[int]:
    return [members for members in range(1 << bits) if members.bit_count() == size]
