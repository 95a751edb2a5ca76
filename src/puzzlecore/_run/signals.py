"""Put off Ctrl-C until a run can take it."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, Self


class Deferral:
    """Within it, what the handlers of SIGINT and SIGTERM raise is kept, and sets a stop flag.

    An exception that can land between any two lines would cut a save short, or leave a lock held.
    """

    def __init__(self, stop: bytearray) -> None:
        self.raised: BaseException | None = None  # The first. Later ones ask for the same.
        self._stop = stop
        self._lifted = False
        self._handlers: dict[int, Callable[[int, FrameType | None], Any]] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGTERM, signal.SIGINT):
                if callable(handler := signal.getsignal(number)):
                    self._handlers[number] = handler
                    signal.signal(number, self._handle)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            if signal.getsignal(number) == self._handle:
                signal.signal(number, handler)

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """For others' code, which may take long: one exception gets through."""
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
            self._handlers[number](number, frame)
        except BaseException as error:
            self.raised = self.raised or error
            self._stop[0] = 1
            if self._lifted:
                self._lifted = False
                raise
