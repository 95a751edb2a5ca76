"""The tests' own Ctrl-C."""

import time
from contextlib import suppress

import interrupting


def test_a_press_that_is_swallowed_is_repeated(monkeypatch):
    monkeypatch.setattr(interrupting, "REPEAT_SECONDS", 0.2)

    def wait():
        while True:
            time.sleep(0.001)

    def swallow_one():
        with suppress(KeyboardInterrupt):
            wait()
        wait()

    assert type(interrupting.interrupt(swallow_one)) is KeyboardInterrupt
