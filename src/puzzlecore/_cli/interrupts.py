"""Ctrl-C and the signals of batch systems: one interrupt for each burst of them."""

import math
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from puzzlecore._run.signals import ENDING_SIGNALS

BURST_SECONDS = 1.0  # A repeat within this must not cut short what the first signal began.

_last_signal = -math.inf
_replaced: "dict[int, signal._HANDLER]" = {}


def _interrupt(*_: object) -> None:
    global _last_signal
    before, _last_signal = _last_signal, time.monotonic()
    if _last_signal - before > BURST_SECONDS:
        raise KeyboardInterrupt


def _set(number: int, handler: "signal._HANDLER") -> None:
    with suppress(ValueError):  # Only the main thread takes signals.
        signal.signal(number, handler)


def _take(number: int) -> None:
    _replaced.setdefault(number, signal.getsignal(number))
    _set(number, _interrupt)


@contextmanager
def handled(*, is_whole_program: bool) -> Iterator[None]:
    global _last_signal
    _last_signal = -math.inf
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        _take(signal.SIGINT)
    try:
        yield
    finally:
        # The rest of a burst would land in Python's shutdown, with a traceback.
        is_exiting = is_whole_program and _last_signal > -math.inf
        while _replaced:
            number, handler = _replaced.popitem()
            if signal.getsignal(number) is _interrupt:
                _set(number, signal.SIG_IGN if is_exiting else handler)


def take_ending_signals() -> None:
    """Treat them as Ctrl-C for the rest of the command, unless they are ignored, as under nohup."""
    for number in ENDING_SIGNALS:
        if signal.getsignal(number) is signal.SIG_DFL:
            _take(number)
