"""The exact search for the best order, and the bound that prunes it.

`words` maps each lower-case word to its weight. `letters` has the letters in the order of their
insertion, and a node is `placed`: the first few of them, in some order. Gap g is before placed[g].
`charged` maps each live word to the unplaced letters that the bound looks at, two at most, in the
order of their insertion.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from itertools import pairwise, product

from puzzlecore.reference.words import chain, keeps

SCALE = 64
HALVINGS = 9
ROUND_TRIPS = 2
MOST_ROUNDS = 6
FEWEST_ROUNDS = 2
PATIENCE = 8

Row = list[int]
Tables = dict[tuple[str, str], list[Row]]  # tables[x, y][g][h], with x in gap g and y in gap h.
Messages = dict[tuple[str, str], Row]
Charged = dict[str, str]
Ahead = dict[str, Counter[tuple[int, ...]]]


def insertion_order(words: Mapping[str, int], letters: str) -> str:
    """Next comes the letter whose chains weigh most; of equals, the first in `letters`.

    A chain counts half as much for each letter of it that is already inserted.
    """
    pulls: Counter[str] = Counter()
    for word, weight in words.items():
        pulls[chain(word)] += weight * 2**HALVINGS * (len(chain(word)) > 1)
    inserted = ""
    while waiting := [letter for letter in letters if letter not in inserted]:
        inserted += max(waiting, key=lambda x: sum(pulls[word] for word in pulls if x in word))
        for word in pulls:
            pulls[word] -= pulls[word] // 2 * (inserted[-1] in word)
    return inserted


def open_gaps(word: str, letter: str, placed: str) -> range:
    """The gaps between the placed letters that come before and after this one in a live word."""
    head, _, tail = word.partition(letter)
    first = max((placed.index(other) + 1 for other in head if other in placed), default=0)
    last = min((placed.index(other) for other in tail if other in placed), default=len(placed))
    return range(first, last + 1)


def unplaced_in(word: str, letters: str, placed: str) -> str:
    return "".join(letter for letter in letters[len(placed) :] if letter in word)


def last_two(words: Mapping[str, int], letters: str, placed: str) -> Charged:
    """The charges that a search starts with: the letters of each word that are inserted last."""
    live = [word for word in words if words[word] and is_live(word, placed)]
    return {word: unplaced_in(word, letters, placed)[-2:] for word in live}


def inherited(charged: Charged, letters: str, child: str) -> Charged:
    """The charges at a child. The letter just placed yields to the word's next one."""
    charges = {}
    for word, old in charged.items():
        if letters[len(child) - 1] not in word:
            charges[word] = old
        elif is_live(word, child):
            unplaced = unplaced_in(word, letters, child)
            first = sorted(unplaced, key=lambda letter: letter not in old)[:2]
            charges[word] = "".join(sorted(first, key=letters.index))
    return charges


def outline(word: str, seen: str) -> str:
    """The word's chain, with only these letters."""
    return "".join(dict.fromkeys(filter(seen.__contains__, word)))


def ahead_cells(words: Mapping[str, int], placed: str, charged: Charged) -> Ahead:
    """For none, one or two letters in some order: by their gaps, the weight that is counted."""
    outlines: Counter[tuple[str, str]] = Counter()
    for word, pair in charged.items():
        outlines[outline(word, placed + pair), pair] += words[word] * SCALE
    ahead: Ahead = {way: Counter() for _, pair in outlines for way in (pair, pair[::-1])}
    for (word, pair), weight in outlines.items():
        way = outline(word, pair)
        for gaps in product(*(open_gaps(word, letter, placed) for letter in way)):
            if gaps[:1] <= gaps[-1:]:
                ahead[way][gaps] += weight
    return ahead


def charges(
    words: Mapping[str, int], letters: str, placed: str
) -> tuple[int, dict[str, Row], Tables]:
    """Charge each live word to the last two of its unplaced letters. Returns `tabulated`'s sums."""
    return tabulated(ahead_cells(words, placed, last_two(words, letters, placed)), letters, placed)


def tabulated(ahead: Ahead, letters: str, placed: str) -> tuple[int, dict[str, Row], Tables]:
    """The weight that is kept for sure, a row for each unplaced letter, and the tables."""
    gaps = range(len(placed) + 1)
    rows = {x: [ahead.get(x, Counter())[g,] for g in gaps] for x in letters[len(placed) :]}
    # In one gap the two letters may stand either way round, but not both.
    tables = {
        (x, y): [[max(ahead[x + y][g, h], ahead[y + x][h, g]) for h in gaps] for g in gaps]
        for x, y in product(rows, rows)
        if x + y in ahead
    }
    return ahead.get("", Counter())[()], rows, tables


def pass_messages(
    turns: list[str], rows: dict[str, Row], tables: Tables, messages: Messages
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


def guess_gaps(rows: dict[str, Row], tables: Tables, messages: Messages) -> dict[str, int]:
    """The gaps that the bound rests on: each letter takes its best, given those before it."""
    gap_of: dict[str, int] = {}
    for x, own in rows.items():
        heard = [
            tables[y, x][gap_of[y]] if y in gap_of else messages[y, x]
            for y in rows
            if (y, x) in tables
        ]
        belief = [sum(column) for column in zip(own, *heard, strict=True)]
        gap_of[x] = belief.index(max(belief))
    return gap_of


def guessed_order(
    ahead: Ahead, letters: str, placed: str, gap_of: dict[str, int]
) -> Callable[[str, str], bool]:
    """Tells whether one letter precedes another. In one gap, the heavier way round wins."""

    @cache
    def precedes(x: str, y: str) -> bool:
        g, h = (gap_of[z] if z in gap_of else placed.index(z) + 0.5 for z in (x, y))
        if g != h or x + y not in ahead:
            return g <= h
        cell = gap_of[x], gap_of[x]
        return (ahead[x + y][cell], letters.index(y)) > (ahead[y + x][cell], letters.index(x))

    return precedes


def recharged(
    charged: Charged, letters: str, placed: str, precedes: Callable[[str, str], bool]
) -> Charged:
    """The words that the bound counts though the guess loses them, with letters that show it."""
    moved = {}
    for word, old in charged.items():
        if not all(precedes(x, y) for x, y in pairwise(outline(word, placed + old))):
            continue
        if faults := [pair for pair in pairwise(chain(word)) if not precedes(*pair)]:
            last, first = min(sorted(map(letters.index, pair), reverse=True) for pair in faults)
            later, earlier = letters[last], letters[first]
            if earlier in placed:
                earlier = old.replace(later, "")[0]
            moved[word] = "".join(sorted(earlier + later, key=letters.index))
    return moved


def bound_node(
    words: Mapping[str, int], letters: str, placed: str, charged: Charged, ceiling: int, need: int
) -> tuple[Row, Charged]:
    """Scaled bounds on the children, and the charges after some rounds of improving them."""
    outward = list(letters[len(placed) :])
    bounds = [ceiling] * (len(placed) + 1)
    messages: Messages = {}
    history = []
    for rounds in range(MOST_ROUNDS + 1):
        ahead = ahead_cells(words, placed, charged)
        sure, rows, tables = tabulated(ahead, letters, placed)
        messages = {pair: row for pair, row in messages.items() if pair in tables}
        for trip in range(ROUND_TRIPS + 1):
            if trip:
                pass_messages(outward, rows, tables, messages)
            totals = pass_messages(outward[::-1], rows, tables, messages)
            bounds = [min(old, sure + new) for old, new in zip(bounds, totals, strict=True)]
        history.append(max(bounds))
        gain, excess = history[0] - history[-1], history[-1] - need
        is_slow = rounds >= FEWEST_ROUNDS and gain * PATIENCE < excess * rounds
        if excess < 0 or is_slow or rounds == MOST_ROUNDS:
            break
        precedes = guessed_order(ahead, letters, placed, guess_gaps(rows, tables, messages))
        if not (moved := recharged(charged, letters, placed, precedes)):
            break
        charged = charged | moved
    return bounds, charged


def child_bounds(words: Mapping[str, int], letters: str, placed: str) -> list[int]:
    """For each gap of the next letter, a score that no order below that child passes."""
    total = sum(words.values()) * SCALE
    bounds, charged = bound_node(words, letters, "", last_two(words, letters, ""), total, 0)
    for depth in range(len(placed)):
        node = "".join(letter for letter in placed if letter in letters[: depth + 1])
        charged, ceiling = inherited(charged, letters, node), bounds[node.index(letters[depth])]
        bounds, charged = bound_node(words, letters, node, charged, ceiling, 0)
    return [bound // SCALE for bound in bounds]


def prove(words: Mapping[str, int], floor: int = 0) -> tuple[int, list[str]]:
    """The best score and all the orders that reach it, sorted. Some order must score `floor`."""
    uses = Counter(letter for word in words for letter in chain(word))
    letters = "".join(letter for letter, _ in uses.most_common())
    best, orders = floor, list[str]()

    def search(placed: str, charged: Charged, ceiling: int) -> None:
        nonlocal best, orders
        bounds, charged = bound_node(words, letters, placed, charged, ceiling, best * SCALE)
        for gap, bound in enumerate(bounds):
            child = placed[:gap] + letters[len(placed)] + placed[gap:]
            if bound < best * SCALE:
                continue
            if len(child) < len(letters):
                search(child, inherited(charged, letters, child), bound)
            elif bound > best * SCALE:  # With one letter to place, the bound is the score.
                best, orders = bound // SCALE, [child]
            else:
                orders.append(child)

    search("", last_two(words, letters, ""), sum(words.values()) * SCALE)
    return best, sorted(orders)


def is_live(word: str, placed: str) -> bool:
    """Whether the word's placed letters are in order."""
    return keeps(placed, "".join(letter for letter in word if letter in placed))
