"""Put off Ctrl-C, and the other signals that end a process, until a run has stopped and saved."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any, Self

# Terminals and batch systems send these before they kill a job. SIGBREAK is Windows' Ctrl-Break.
_NAMES = ("SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGXCPU", "SIGBREAK")
ENDING_SIGNALS: tuple[int, ...] = tuple(
    getattr(signal, name) for name in _NAMES if hasattr(signal, name)
)


class Deferral:
    """Within it, an exception from a signal's handler is kept for later, and sets a stop flag.

    An exception that can land between any two lines would cut a save short, or leave a lock held.
    If the run `saves`, a signal that would kill the process does so at the end of the `with`.
    """

    def __init__(self, stop: bytearray, saves: bool) -> None:
        self.raised: BaseException | None = None  # The first. Later ones ask for the same.
        self._stop = stop
        self._saves = saves
        self._lifted = False
        self._handlers: dict[int, Callable[[int, FrameType | None], Any] | signal.Handlers] = {}
        self._fatal: int | None = None

    def __enter__(self) -> Self:
        with suppress(ValueError):  # Only the main thread takes signals.
            for number in (*ENDING_SIGNALS, signal.SIGINT):
                if callable(handler := signal.getsignal(number)):
                    self._handlers[number] = handler
                elif self._saves and _has_default_action(number):
                    self._handlers[number] = signal.SIG_DFL
                else:
                    continue
                signal.signal(number, self._handle)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            if signal.getsignal(number) == self._handle:
                signal.signal(number, handler)
        if self._fatal is not None:
            signal.raise_signal(self._fatal)

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """Let one exception through, for the sake of others' code that may take long."""
        self._lifted = True
        try:
            self.raise_if_any()
            yield
        finally:
            self._lifted = False

    def raise_if_any(self) -> None:
        if self.raised:
            raise self.raised

    def _handle(self, number: int, frame: FrameType | None) -> None:
        try:
            if not callable(handler := self._handlers[number]):
                self._fatal = self._fatal or number
                raise SystemExit(128 + number)  # The status that a shell gives for the signal.
            handler(number, frame)
        except BaseException as error:
            self.raised = self.raised or error
            self._stop[0] = 1
            if self._lifted:
                self._lifted = False
                raise


def _has_default_action(number: int) -> bool:
    """Ask the system: `signal.getsignal` misses a handler set from C, such as faulthandler's."""
    import ctypes

    prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)
    return prototype(("PyOS_getsig", ctypes.pythonapi))(number) is None
