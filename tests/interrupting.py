"""Ctrl-C for tests, in ways that a lost signal cannot hang.

Python drops a KeyboardInterrupt that lands in a finalizer, or in a callback of the garbage
collector, such as Hypothesis installs. A person would press the keys again, and so do these.
"""

import _thread
import gc
import signal
import threading
from contextlib import contextmanager

import pytest

REPEAT_SECONDS = 2.0


@contextmanager
def pressing_ctrl_c(after=0.02, when=lambda: True, press=_thread.interrupt_main):
    """Press it once `when()` holds, and again every so often until the block is left."""
    left, collects = threading.Event(), gc.isenabled()

    def keep_pressing():
        wait = after
        while not left.wait(wait):
            if when():
                press()
                wait = REPEAT_SECONDS

    presser = threading.Thread(target=keep_pressing, daemon=True)
    gc.disable()
    try:
        presser.start()
        yield
    finally:
        # A press that is already on its way must not reach the rest of the test.
        handler = signal.signal(signal.SIGINT, lambda *_: None)
        left.set()
        presser.join()
        signal.signal(signal.SIGINT, handler)
        if collects:
            gc.enable()


def interrupt(action, **pressing):
    """Run the action until Ctrl-C ends it, and return the exception."""
    with pytest.raises(KeyboardInterrupt) as caught, pressing_ctrl_c(**pressing):
        action()
    return caught.value
