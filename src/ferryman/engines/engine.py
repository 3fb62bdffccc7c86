"""What the two engines share: they run a search in slices, and check the limits between them."""

from time import perf_counter

from ferryman.search.base import RUNNING, UNLIMITED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from ferryman.engines.table import Table
    from ferryman.engines.task import Task
    from ferryman.engines.watch import Watch
    from ferryman.search.base import Search
    from ferryman.search.protocols import Node, Space, Storage

SLICE_SECONDS = 0.02
FILL_RATE = 4e9  # bytes a second: no search takes memory faster


class Engine:
    storage: Storage

    def __init__(self, task: Task, watch: Watch) -> None:
        self.task = task
        self.watch = watch
        self.longest_slice = UNLIMITED
        self._budget = 1
        self._outcome = RUNNING

    def space(self, backward: bool = False, starts: Iterable[Any] | None = None) -> Space:
        """The task's problem as nodes. Going backward, starts and goals change places."""
        raise NotImplementedError

    def node_of(self, state: Any) -> Node:
        """The node of a state that a search has met."""
        raise NotImplementedError

    def states_of(self, nodes: Iterable[Node]) -> list[Any]:
        raise NotImplementedError

    def table(self, search: Any) -> Table:
        """The cost of each state that a finished search reached."""
        raise NotImplementedError

    def path_finder(self, search: Any) -> Callable[[Any], list[Any]]:
        """A function from a state that a finished search reached to the states on its path."""
        raise NotImplementedError

    def adopt[S: Search](self, search: S) -> S:
        """Turn a new search into one that this engine can run."""
        return search

    def begin(self, search: Search) -> None:
        self._outcome = search.begin()

    def step(self, search: Search, budget: int) -> int:
        raise NotImplementedError

    def between_slices(self, search: Search) -> None:
        raise NotImplementedError

    def start[S: Search](self, search: S) -> S:
        search = self.adopt(search)
        self.watch.searches.append(search)
        self.begin(search)
        return search

    def run(self, search: Search, until: Callable[[], bool] | None = None) -> int:
        """Step until the search has something to say, or `until` has."""
        watch = self.watch
        outcome, self._outcome = self._outcome, RUNNING
        while True:
            visited = search.visited()
            watch.check_states(visited)
            if outcome != RUNNING or (until is not None and until()):
                return outcome
            self.between_slices(search)
            room = (watch.options.max_states - visited) // 16 + 1
            budget = min(self._budget, self.longest_slice, room)
            began = perf_counter()
            outcome = self.step(search, budget)
            self._pace(budget, perf_counter() - began, outcome)

    def _pace(self, budget: int, seconds: float, outcome: int) -> None:
        """Aim the next slice at a time too short for a limit to be overshot by much."""
        aim = max(min(SLICE_SECONDS, self.watch.memory_room / FILL_RATE), SLICE_SECONDS / 40)
        if seconds > aim:
            self._budget = int(budget * aim / seconds) + 1
        elif outcome == RUNNING:
            self._budget = budget * (4 if seconds < aim / 8 else 2 if seconds < aim / 2 else 1)
