"""Tables of least costs: from the start, or to a goal."""

import os
from collections import deque
from collections.abc import ItemsView, Mapping, ValuesView
from itertools import islice

from ferryman.api.replay import check_backward_moves, replay
from ferryman.api.strategies import run_to_depth
from ferryman.engines.dispatch import perform
from ferryman.engines.options import amount
from ferryman.engines.table import ABSENT
from ferryman.engines.task import Task
from ferryman.engines.watch import Watch
from ferryman.errors import Unsolvable
from ferryman.results import Hardest
from ferryman.search.base import INFINITY, NO_PARENT, UNLIMITED
from ferryman.search.best_first import BestFirst
from ferryman.search.breadth_first import BreadthFirst
from ferryman.search.recording import Recorder, Rewind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from ferryman.engines.engine import Engine
    from ferryman.engines.table import Table
    from ferryman.problem import Problem
    from ferryman.results import Solution
    from ferryman.search.protocols import Space


class Costs(Mapping["Any", float]):
    """A read-only mapping from states to costs, nearest first. Compiled code can index it."""

    def __init__(self, table: Table, task: Task, watch: Watch) -> None:
        self._table = table
        self._task = task
        self._token = os.urandom(16)
        self.stats = watch.stats()

    def __getitem__(self, state: Any) -> float:
        cost = self._table.cost(state)
        if cost == ABSENT:
            raise KeyError(state)
        return cost

    def get(self, state: Any, default: Any = None) -> Any:
        cost = self._table.cost(state)
        return default if cost == ABSENT else cost

    def __contains__(self, state: object) -> bool:
        return self._table.cost(state) != ABSENT

    def __iter__(self) -> Iterator[Any]:
        return (state for state, _ in self._table.items())

    def items(self) -> ItemsView[Any, float]:
        return _Items(self)

    def values(self) -> ValuesView[float]:
        return _Values(self)

    def __len__(self) -> int:
        return self._table.size

    def __repr__(self) -> str:
        shown = [f"{state!r}: {cost!r}" for state, cost in islice(self.items(), 6)]
        more = f", ... {len(self):,} in all" * (len(self) > len(shown))
        return f"{type(self).__name__}({{{', '.join(shown)}{more}}})"

    def __fingerprint__(self) -> bytes:
        return self._token


class _Items(ItemsView["Any", float]):
    """Walks the table, where a plain view would look each state up again."""

    _mapping: Costs

    def __iter__(self) -> Iterator[tuple[Any, float]]:
        return self._mapping._table.items()


class _Values(ValuesView[float]):
    _mapping: Costs

    def __iter__(self) -> Iterator[float]:
        return (cost for _, cost in self._mapping.items())


class Reachable(Costs):
    """The least cost of each state from the start."""

    def __init__(
        self, table: Table, task: Task, watch: Watch, path_to: Callable[[Any], list[Any]]
    ) -> None:
        super().__init__(table, task, watch)
        self._path_to = path_to
        self._strategy = watch.strategy

    def path(self, state: Any) -> Solution:
        """A least-cost path from a start to this state."""
        if state not in self:
            raise KeyError(state)
        solution = replay(self._task, Watch(self._strategy, {}), self._path_to(state), True)
        solution.stats = self.stats
        return solution


class Distances(Costs):
    """The least cost from each state to a goal."""

    @property
    def hardest(self) -> Hardest:
        """The states farthest from a goal."""
        if not self:
            raise Unsolvable("There is no hardest state: none can reach a goal.", self.stats)
        cost, count, states = self._table.farthest()
        return Hardest(cost=cost, count=count, states=states)

    def hint(self, state: Any) -> tuple[Any, Any] | None:
        """The first move of a least-cost solution, as (action, state); None at a goal."""
        task, left = self._task, self[state]
        is_goal = task.goal_test()
        # Free moves can go round in circles, so look past them for the nearest real progress.
        waiting: deque[tuple[Any, tuple[Any, Any] | None]] = deque([(state, None)])
        seen = {task.key(state)}
        while waiting:
            here, first = waiting.popleft()
            if is_goal(here):
                return first
            moves = [move for move in task.forward.listed(here) if move[1] in self]
            least = min((self[child] + cost for _, child, cost in moves), default=INFINITY)
            for action, child, cost in moves:
                if self[child] + cost == least and task.key(child) not in seen:
                    if self[child] < left:
                        return first or (action, child)
                    seen.add(task.key(child))
                    waiting.append((child, first or (action, child)))
        raise KeyError(state)


def reachable(problem: Problem, within: float | None = None, **options: Any) -> Reachable:
    """Each state that the start reaches, at a cost of `within` or less, with its least cost.

    It takes the options of `solve`.
    """
    bound = INFINITY if within is None else amount("within", within)

    def job(engine: Engine) -> tuple[Table, Callable[[Any], list[Any]]]:
        search = _spread(engine, engine.space(), bound, paths=True)
        return engine.table(search), engine.path_finder(search)

    with Watch("bfs", options) as watch:
        task = Task(problem, seeking=False)
        watch.strategy = "dijkstra" if task.weighted else "bfs"
        table, path_to = perform(job, task, watch)
        if table.size <= len(problem.starts) + len(task.forward.listed(problem.start)):
            from ferryman import slips

            slips.diagnose(problem)
        return Reachable(table, task, watch, path_to)


def distances(problem: Problem, **options: Any) -> Distances:
    """Each state that can reach a goal, with the least cost of doing so.

    With a predicate for a goal, or no way to move backward, it covers what the start reaches.
    It takes the options of `solve`.
    """

    def job(engine: Engine) -> Table:
        if task.backward is not None:
            return engine.table(_spread(engine, engine.space(backward=True), INFINITY))
        storage = engine.storage
        recorder = Recorder(storage, engine.space(), through_goals=True)
        forward: Any = _settle(engine, recorder, INFINITY)
        return engine.table(
            _settle(engine, Rewind(storage, forward.space, forward.costs), INFINITY)
        )

    with Watch("backward", options) as watch:
        task = Task(problem, seeking=True)
        if task.can_go_backward and problem.goals is not None:
            task.face_backward("distances", watch)
            check_backward_moves(task, [problem.start, *problem.goals[:1]])
        table = perform(job, task, watch)
        if table.size <= 1:
            from ferryman import slips

            slips.diagnose(problem)
        return Distances(table, task, watch)


def _spread(
    engine: Engine, space: Space, bound: float, paths: bool = False
) -> BreadthFirst | BestFirst:
    """Find the least cost of every node within a bound."""
    if engine.task.weighted:
        return _settle(engine, space, bound)
    max_depth = engine.watch.options.max_depth
    depth = int(min(bound, max_depth))
    search = engine.start(BreadthFirst(engine.storage, space, depth, seeking=False, paths=paths))
    if bound < max_depth + 1:
        engine.run(search)
    else:
        run_to_depth(engine, search)
    if search.cut:
        engine.watch.too_deep()
    return search


def _settle(engine: Engine, space: Any, bound: float) -> BestFirst:
    search = engine.start(BestFirst(engine.storage, space, bound=bound, seeking=False))
    max_depth = engine.watch.options.max_depth
    depths = {NO_PARENT: -1}  # of the entries settled

    def check_depths() -> bool:
        for taken in range(len(depths) - 1, len(search.settled)):
            number = search.settled[taken]
            depths[number] = depths[search.entries[number][1]] + 1
            if depths[number] > max_depth:
                engine.watch.too_deep()
        return False

    if max_depth == UNLIMITED:
        engine.run(search)
    else:
        engine.run(search, until=check_depths)
        check_depths()
    return search
