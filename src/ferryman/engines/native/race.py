"""Gives a search back to the interpreter if compiled code proves slower, as on huge integers."""

from time import thread_time

from ferryman.errors import NotCompilable

LAP_SECONDS = 0.08
LAPS = 3  # so that one spent on compiling or growing a table decides nothing
MARGIN = 1.4  # the interpreter slows down as its tables grow


class Race:
    """Native code need win only one lap."""

    def __init__(self, pace: float | None) -> None:
        """`pace` is the interpreter's seconds for a unit of work, if it has been measured."""
        self.pace = pace
        self._lost = 0
        self._lap: tuple[float, int] | None = None

    def check(self, work: int) -> None:
        if self.pace is None:
            return
        now = thread_time()
        began, before = self._lap = self._lap or (now, work)
        if now - began < LAP_SECONDS or work <= before:
            return
        self._lap, self._lost = (now, work), self._lost + 1
        if now - began <= MARGIN * self.pace * (work - before):
            self.pace = None
        elif self._lost == LAPS:
            raise NotCompilable(
                "Compiled code proved slower than Python here, as it can be on very long strings "
                "and integers. Keep less in a state."
            )
