"""Labels in checkpoints and certificates, which are JSON."""

import math
from typing import Any

from puzzlecore._run.job import Json


def stored_label(label: Any) -> Json:
    """Text, numbers and tuples of those come back as they were, and other labels as their text."""
    if isinstance(label, tuple):
        return [stored_label(part) for part in label]
    if type(label) in (int, bool, type(None)) or (type(label) is float and math.isfinite(label)):
        return label
    return str(label)


def restored_label(stored: Json) -> Any:
    if isinstance(stored, dict):
        raise TypeError("a label is text, a number or a list")
    return tuple(map(restored_label, stored)) if isinstance(stored, list) else stored
