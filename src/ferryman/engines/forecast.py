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
        (first, at_first), (middle, at_middle) = (
            min(self._history, key=lambda point: abs(point[0] - now * share))
            for share in (0.5, 0.75)
        )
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
