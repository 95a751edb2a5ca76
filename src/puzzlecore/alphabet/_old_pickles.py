"""What only old pickles need. The first release's name private classes, and hold their fields.

The modules `_anneal`, `_profile`, `_prove` and `_words` are named too, so they keep their names.
"""

import sys
from typing import Any


class OldCollected:
    """Receives the fields of a pickled list of words."""


class OldSpelling:
    """Receives the fields of a pickled spelling."""


Collected, Spelling = OldCollected, OldSpelling
for _name in ("_collect", "_spelling"):
    sys.modules[f"puzzlecore.alphabet.{_name}"] = sys.modules[__name__]


def upgraded(state: dict[str, Any]) -> dict[str, Any]:
    """The state of a pickled `Words`, of any release, in the form that the second one wrote."""
    if "_list" not in state:
        has_wide_letters = any("ａ" <= letter <= "ｚ" for letter in state["letters"])
        unfolded = {**state["spelling"], "folds_forms": False}  # Or no order could name them.
        return {**state, "spelling": unfolded} if has_wide_letters else state
    old = vars(state["_list"])
    letters = "".join(sorted(set("".join(old["weights"]))))
    numbers = {ord(letter): number for number, letter in enumerate(letters, 1)}
    return {
        "spelling": {**vars(state["_spelling"]), "folds_forms": False},
        "letters": letters,
        "text": ("\0".join(old["weights"]) + "\0").translate(numbers).encode("ascii"),
        "points": list(old["weights"].values()),
        "decimals": 0,
        "skipped": old["skipped"],
        "notes": old["notes"],
        "as_first_spelled": None,
    }
