"""Jobs that cost no CPU time, for tests of the loop."""

import os
import time

from puzzlecore._run.job import Job, Outcome, Summary


class Listing(Job):
    """Its tally is the units that were done. It is settled by the unit `enough`."""

    kind = "listing"
    scheme = "listing-1"

    def __init__(self, units, enough=None):
        self.units, self.enough = units, enough

    def parameters(self):
        return {}

    def work(self, units, turn):
        done = units[: units.index(self.enough) + 1] if self.enough in units else units
        return Outcome(len(done), list(done))

    def settled(self, tally):
        return self.enough in tally

    empty = staticmethod(list)
    combine = staticmethod(lambda first, second: sorted(first + second))


class Naps(Job):
    """Each unit sleeps. The tally counts them, and is also the best score."""

    kind = "naps"
    scheme = "naps-1"
    releases = 0

    def __init__(self, units, seconds=0.01):
        self.units, self.seconds = units, seconds

    def parameters(self):
        return {}

    def work(self, units, turn):
        deadline, done = time.monotonic() + turn.seconds, 0
        while done < len(units) and not turn.stop[0] and (not done or time.monotonic() < deadline):
            time.sleep(self.seconds)
            done += 1
        return Outcome(done, done)

    def result_so_far(self, state):
        return state.tally

    def release(self):
        Naps.releases += 1

    @classmethod
    def summary(cls, parameters, state):
        tally = state.tally
        return Summary(order="AB", score=tally, bound=10**6) if tally else Summary()

    empty = staticmethod(int)
    combine = staticmethod(lambda first, second: first + second)


class Deadly(Naps):
    """One unit ends its process. Given a file, it makes that instead, and waits to be dropped."""

    def __init__(self, units, deadly, marker=None):
        super().__init__(units, 0.001)
        self.deadly, self.marker = deadly, marker

    def work(self, units, turn):
        if self.deadly in units:
            if self.marker is None:
                os._exit(1)
            from distributed import get_worker

            self.marker.touch()
            while get_worker().status.name == "running":
                time.sleep(0.01)
        return super().work(units, turn)
