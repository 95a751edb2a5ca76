"""What only old checkpoints need. Each holds a digest of its list, and goes on only with that.

The first release kept Hebrew's finals as letters of their own, and skipped words with a soft hyphen
or a zero-width joiner. The second rounded weights to 15 digits of their total. Both kept full-width
letters apart from the plain ones.
"""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from puzzlecore._errors import Interrupted
from puzzlecore._run.job import RunState
from puzzlecore.alphabet._lists.spelling import ANY_FORM, Spelling

if TYPE_CHECKING:
    from puzzlecore._ordering.proof.insertion.proof_job import ProveJob
    from puzzlecore.alphabet._words import Words

# Rounded weights added up to 10^14 points or more. A search's first bound is most of that.
_LEAST_ROUNDED_BOUND = 10**13
_MOST_ROUNDED_AWAY = 1 << 30  # In points: under one for each entry of the largest file.
MAYBE_ROUNDED = (
    "this proof began in a release that rounded weights of so many digits, so it cannot show that "
    "the order is the best; run 'alphabet prove' on the list again, with new checkpoints"
)


class FirstSpelling(Spelling):
    def without_forms(self, text: str) -> str:
        return text


def is_spelled_otherwise(text: str) -> bool:
    """Whether the first release may have read other words in the text."""
    return not text.isascii() and ANY_FORM.search(text) is not None


def as_begun(words: "Words", parameters: Mapping[str, Any]) -> "Words":
    """The list on which the job with these stored parameters goes on."""
    if words._list.as_first_spelled is None or not parameters:
        return words
    first = words._of(words._list.as_first_spelled)
    if not words._chains.digest() != parameters.get("words_sha256") == first._chains.digest():
        return words
    warnings.warn(
        "the checkpoint goes on as it began: Hebrew's finals and full-width letters are letters "
        "of their own, and words with a soft hyphen or a zero-width joiner are left out",
        stacklevel=3,
    )
    return first


def as_rounded(words: "Words", parameters: Mapping[str, Any]) -> "Words | None":
    """The list with its weights rounded, if the job with these stored parameters began on that."""
    if not parameters or "weights_sha256" in parameters or words._exact is None:
        return None
    if parameters.get("words_sha256") != words._chains.digest():
        return None
    warnings.warn("the checkpoint began on rounded weights, and goes on with them", stacklevel=3)
    return words._of(replace(words._list, words=replace(words._list.words, given=None)))


def allowing_for_rounding(
    job: "type[ProveJob]", parameters: Mapping[str, Any], state: RunState
) -> RunState:
    """A proof's file does not say whether its weights were rounded, so their size must."""
    if "weights_sha256" in parameters or job.root_bound(state) < _LEAST_ROUNDED_BOUND:
        return state
    return job.with_slack(state, _MOST_ROUNDED_AWAY)


def run_then(run: Callable[[], Any], mend: Callable[[Any], Any]) -> Any:
    """The result of a run on rounded weights, mended for the true ones even after Ctrl-C."""
    try:
        result = run()
    except Interrupted as interrupt:
        interrupt.result = interrupt.result and mend(interrupt.result)
        raise
    return mend(result) if hasattr(result, "order") else result  # A shard gives only its status.
