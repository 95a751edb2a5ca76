"""What only the first release's checkpoints need: a list as that release spelled it.

It kept Hebrew's finals as letters of their own, and skipped words with a soft hyphen or a
zero-width joiner. A checkpoint holds a digest of its words, so it goes on only with those.
"""

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from puzzlecore.alphabet._lists.spelling import FORMS, Spelling

if TYPE_CHECKING:
    from puzzlecore.alphabet._words import Words


class FirstSpelling(Spelling):
    def without_forms(self, text: str) -> str:
        return text


def is_spelled_otherwise(text: str) -> bool:
    """Whether the first release may have read other words in the text."""
    return any(form in text for form in FORMS)


def as_begun(words: "Words", parameters: Mapping[str, Any]) -> "Words":
    """The list on which the job with these stored parameters goes on."""
    if words._list.as_first_spelled is None or not parameters:
        return words
    first = words._of(words._list.as_first_spelled)
    if not words._chains.digest() != parameters.get("words_sha256") == first._chains.digest():
        return words
    warnings.warn(
        "the checkpoint goes on as it began: Hebrew's finals are letters of their own, and "
        "words with a soft hyphen or a zero-width joiner are left out",
        stacklevel=3,
    )
    return first
