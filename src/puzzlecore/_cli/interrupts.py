"""Ctrl-C and SIGTERM: one interrupt for each burst of them."""

import math
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

BURST_SECONDS = 1.0  # A repeat within this must not cut short what the first signal began.

_last_signal = -math.inf


def _interrupt(*_: object) -> None:
    global _last_signal
    before, _last_signal = _last_signal, time.monotonic()
    if _last_signal - before > BURST_SECONDS:
        raise KeyboardInterrupt


def _set(number: int, handler: "signal._HANDLER") -> None:
    with suppress(ValueError):  # Only the main thread takes signals.
        signal.signal(number, handler)


@contextmanager
def handled(*, is_whole_program: bool) -> Iterator[None]:
    global _last_signal
    _last_signal = -math.inf
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    if before[signal.SIGINT] is signal.default_int_handler:
        _set(signal.SIGINT, _interrupt)
    try:
        yield
    finally:
        # The rest of a burst would land in Python's shutdown, with a traceback.
        is_exiting = is_whole_program and _last_signal > -math.inf
        for number, handler in before.items():
            if signal.getsignal(number) is _interrupt:
                _set(number, signal.SIG_IGN if is_exiting else handler)


def take_sigterm_as_interrupt() -> None:
    """For the rest of the command. Batch systems send it shortly before they kill a job."""
    _set(signal.SIGTERM, _interrupt)
