"""What the usual names of columns say about a table."""

import re
from collections.abc import Sequence

# The one that should come first, then the other.
_PAIRS = (
    ("winner", "loser"),
    ("winning", "losing"),
    ("source", "target"),
    ("source", "destination"),
    ("origin", "destination"),
    ("src", "dst"),
    ("from", "to"),
    ("before", "after"),
    ("better", "worse"),
    ("first", "second"),
)
# A game's two sides. Which is which makes no difference.
_SIDES = (
    ("home", "away"),
    ("home", "visitor"),
    ("h", "a"),
    ("1", "2"),
    ("a", "b"),
    ("white", "black"),
    ("winner", "loser"),
    ("w", "l"),
)
_MOST_NAMES = 300  # A wider table is a square.
_WHO = "team|player|club|side|node"
_SCORE = "(?:ft|fulltime|final)?(?:score|goals?|points|pts|runs|g)"
_WEIGHT = re.compile("weights?|count|n|value|wins|times|freq(uency)?|votes|voters|ballots")
# Columns that say which row this is, and rank nothing.
_INCIDENTAL = re.compile(
    r"|unnamed\d*|index|row|no|nr|number|(your|full|first|last)?name|(email|ip)(address)?|username"
    r"|(voter|ballot|respondent|response|participant|judge|user|match|game)?(id|no|number|name)?"
    r"|(start|end|completion|lastmodified|recorded)?(date|time|datetime|timestamp)"
    r"|year|season|round|week|day|matchday|comments?|notes?"
)
_ORDINAL_WORDS = (
    *("first", "second", "third", "fourth", "fifth", "sixth"),
    *("seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth"),
)
_PLACE = "rank(?:ing)?|choice|pref(?:erence)?|place|pick"
_ORDINAL = rf"\d{{1,4}}(?:st|nd|rd|th)|{'|'.join(_ORDINAL_WORDS)}"
_NAMED_PLACE = re.compile(
    rf"(?<![^\W_])(?:(?:{_PLACE})[ _.#]*(\d{{1,4}})|({_ORDINAL}|\d{{1,4}})[ _.]*(?:{_PLACE})"
    rf"|(?<![^\[])({_ORDINAL})(?=\]?$))(?![^\W_])"
)
_TOTAL = re.compile(r"(grand|row|col|column)? ?(totals?|sum)\b.*|all|[σ∑]", re.IGNORECASE)


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _keys(names: list[str]) -> str:
    """One on each line, so that a wide row is searched in one call."""
    return "\n".join(map(_key, names[:_MOST_NAMES]))


def _find(keys: str, pattern: str) -> int | None:
    found = re.search(f"^(?:{pattern})$", keys, re.MULTILINE)
    return keys.count("\n", 0, found.start()) if found else None


def _find_pair(keys: str, pair: tuple[str, str], patterns: Sequence[str]) -> list[int]:
    """The columns of the first pattern that both words fit, in its braces."""
    for pattern in patterns:
        first, second = (_find(keys, pattern.replace("{}", word)) for word in pair)
        if first is not None and second is not None:
            return [first, second]
    return []


def edge_columns(names: list[str]) -> list[int]:
    """The columns of the first and the second, if the names show them."""
    keys = _keys(names)
    patterns = [f"{{}}({_WHO})?(name)?", f"{{}}({_WHO})?id"]
    pairs = (_find_pair(keys, pair, patterns) for pair in _PAIRS)
    found = next(filter(None, pairs), [])
    is_ballot = found and _find(keys, "first") == found[0] and _find(keys, "third") is not None
    return [] if is_ballot else found


def result_columns(names: list[str]) -> list[int]:
    """The columns of two sides and then of their scores, or of one score such as 2-1."""
    keys = _keys(names)
    for pair in _SIDES:
        who = f"({_WHO})" if len(pair[0]) == 1 else f"({_WHO})?"
        sides = _find_pair(keys, pair, [f"{{}}{who}(name)?", f"{who}{{}}(name)?", f"{{}}{who}id"])
        patterns = [f"({_WHO})?{{}}({_WHO})?{_SCORE}", f"{_SCORE}({_WHO})?{{}}"]
        scores = _find_pair(keys, pair, patterns)
        if pair == ("home", "away"):  # As football-data.co.uk has them.
            scores = scores or _find_pair(keys, ("h", "a"), ["(ft)?{}g"])
        both = _find(keys, "(ft|fulltime|final)?(score|result)|ft")
        if sides and not scores and both is not None and pair[0] != "winner":
            scores = [both]
        if sides and scores:
            return sides + scores
    return []


def named_place(text: str) -> int | None:
    """The number in "Rank 2", "2nd" or "Your second choice"."""
    found = _NAMED_PLACE.search(text.casefold())
    if found is None:
        return None
    place = found[1] or found[2] or found[3]
    return _ORDINAL_WORDS.index(place) + 1 if place.isalpha() else int(place.rstrip("stndrh"))


def is_weight(name: str) -> bool:
    return _WEIGHT.fullmatch(_key(name)) is not None


def is_incidental(name: str) -> bool:
    key = _key(name)
    return _INCIDENTAL.fullmatch(key) is not None and (bool(key) or name in ("", "#"))


def is_total(name: str) -> bool:
    return _TOTAL.fullmatch(name) is not None
