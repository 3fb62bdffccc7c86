"""Guesses how much of a search is left, from how its queue has grown or shrunk."""

from ferryman.search.base import INFINITY


class Forecast:
    def __init__(self) -> None:
        self._history: list[tuple[int, int]] = []  # states expanded, and states waiting

    def note(self, expanded: int, waiting: int) -> None:
        if self._history and expanded <= self._history[-1][0]:  # another search has begun
            self._history.clear()
        self._history.append((expanded, waiting))

    def states_left(self) -> float:
        """The expansions until a parabola through the queue's lengths comes down to nothing."""
        now, waiting = self._history[-1]
        middle, at_middle = self._before(0.8 * now)
        first, at_first = self._before(0.7 * middle)
        if waiting <= 0:  # it keeps no queue
            return INFINITY
        if not first < middle < now:
            return waiting
        earlier = (at_middle - at_first) / (middle - first)
        later = (waiting - at_middle) / (now - middle)
        bend = min((later - earlier) / (now - first), 0)
        slope = later + bend * (now - middle)
        root: float = (slope**2 - 4 * bend * waiting) ** 0.5 - slope
        return 2 * waiting / root if root > 0 else INFINITY

    def _before(self, expanded: float) -> tuple[int, int]:
        earlier = (point for point in reversed(self._history) if point[0] <= expanded)
        return next(earlier, self._history[0])
