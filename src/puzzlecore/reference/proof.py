"""The exact search for the best order, and the bound that prunes it.

`words` maps each lower-case word to its weight. `letters` has the letters in the order of their
insertion, and a node is `placed`: the first few of them, in some order. Gap g is before placed[g].
"""

from collections import Counter
from collections.abc import Mapping
from itertools import product

from puzzlecore.reference.words import chain, keeps

SCALE = 64
ROUND_TRIPS = 2

Row = list[int]
Tables = dict[tuple[str, str], list[Row]]  # tables[x, y][g][h], with x in gap g and y in gap h.


def open_gaps(word: str, letter: str, placed: str) -> range:
    """The gaps between the placed letters that come before and after this one in a live word."""
    head, _, tail = word.partition(letter)
    first = max((placed.index(other) + 1 for other in head if other in placed), default=0)
    last = min((placed.index(other) for other in tail if other in placed), default=len(placed))
    return range(first, last + 1)


def charges(
    words: Mapping[str, int], letters: str, placed: str
) -> tuple[int, dict[str, Row], Tables]:
    """Charge each live word to the last two of its unplaced letters.

    Returns the weight that is kept for sure, a row for each unplaced letter, and the tables.
    """
    gaps = range(len(placed) + 1)
    sure = 0
    rows = {letter: [0 for _ in gaps] for letter in letters[len(placed) :]}
    ordered: dict[tuple[str, str], Counter[tuple[int, int]]] = {}
    for spelling, weight in words.items():
        word = chain(spelling)
        charged = sorted([letter for letter in rows if letter in word][-2:], key=word.index)
        if weight and len(charged) == 2:
            ordered.setdefault((charged[0], charged[1]), Counter())
            ordered.setdefault((charged[1], charged[0]), Counter())
        if not weight or not is_live(word, placed):
            continue
        ranges = [open_gaps(word, letter, placed) for letter in charged]
        if len(charged) == 0:
            sure += weight * SCALE
        elif len(charged) == 1:
            for gap in ranges[0]:
                rows[charged[0]][gap] += weight * SCALE
        else:
            for g, h in product(*ranges):
                ordered[charged[0], charged[1]][g, h] += weight * SCALE * (g <= h)
    # In one gap the two letters may stand either way round, but not both.
    tables = {
        (x, y): [[max(ordered[x, y][g, h], ordered[y, x][h, g]) for h in gaps] for g in gaps]
        for x, y in ordered
    }
    return sure, rows, tables


def pass_messages(
    turns: list[str], rows: dict[str, Row], tables: Tables, messages: dict[tuple[str, str], Row]
) -> Row:
    """Let each letter in turn share out its row among the tables with the letters still to come.

    Returns, for each gap of the last letter, the most that all rows and tables can add up to.
    """
    total = 0
    for turn, x in enumerate(turns):
        heard = [messages[y, x] for y in turns if (y, x) in messages]
        row = [sum(column) for column in zip(rows[x], *heard, strict=True)]
        later = [y for y in turns[turn + 1 :] if (x, y) in tables]
        total += max(row)
        for y in later:
            shares = [-((max(row) - value) // len(later)) for value in row]  # Rounded up.
            echo = messages.get((y, x), [0] * len(row))
            reach = [
                max(
                    share - back + cell
                    for share, back, cell in zip(shares, echo, column, strict=True)
                )
                for column in zip(*tables[x, y], strict=True)
            ]
            total += reach[0]
            messages[x, y] = [value - reach[0] for value in reach]
    return [total - max(row) + value for value in row]


def child_bounds(words: Mapping[str, int], letters: str, placed: str) -> list[int]:
    """For each gap of the next letter, a score that no order below that child passes."""
    sure, rows, tables = charges(words, letters, placed)
    outward = list(rows)
    messages: dict[tuple[str, str], Row] = {}
    for turns in [outward[::-1], *[outward, outward[::-1]] * ROUND_TRIPS]:
        bounds = pass_messages(turns, rows, tables, messages)
    return [(sure + bound) // SCALE for bound in bounds]


def prove(words: Mapping[str, int], floor: int = 0) -> tuple[int, list[str]]:
    """The best score and all the orders that reach it, sorted. Some order must score `floor`."""
    uses = Counter(letter for word in words for letter in chain(word))
    letters = "".join(letter for letter, _ in uses.most_common())
    best, orders = floor, list[str]()

    def search(placed: str, live: dict[str, int]) -> None:
        nonlocal best, orders
        for gap, bound in enumerate(child_bounds(live, letters, placed)):
            child = placed[:gap] + letters[len(placed)] + placed[gap:]
            if bound < best:
                continue
            if len(child) < len(letters):
                search(child, {word: live[word] for word in live if is_live(word, child)})
            elif bound > best:  # With one letter to place, the bound is the score.
                best, orders = bound, [child]
            else:
                orders.append(child)

    search("", dict(words))
    return best, sorted(orders)


def is_live(word: str, placed: str) -> bool:
    """Whether the word's placed letters are in order."""
    return keeps(placed, "".join(letter for letter in word if letter in placed))
