"""Show the textbook loop at work, a step at a time."""

from ferryman.api.strategies import fastest_optimal, heuristic_for
from ferryman.engines.interpreter import Interpreter, Naming
from ferryman.engines.options import amount, one_of
from ferryman.engines.task import Task
from ferryman.engines.watch import Watch
from ferryman.errors import ProblemError
from ferryman.results import Step, Trace
from ferryman.search.base import EXHAUSTED, FOUND, NO_PARENT
from ferryman.search.textbook import ORDERS, Textbook
from ferryman.stores.plain import Queue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ferryman.problem import Problem
    from ferryman.search.protocols import Node


def trace(
    problem: Problem,
    strategy: str = "bfs",
    *,
    skip_closed: bool = False,
    reverse_moves: bool = False,
    weight: float = 1,
    **options: Any,
) -> Trace:
    """The steps of bfs, dfs, dijkstra, astar or greedy, lazily, repeats included.

    skip_closed:   leave closed states out of the open list.
    reverse_moves: try the moves in the opposite order.

    It ends at the first goal, or when the open list is empty. It always runs in the interpreter.
    """
    task = Task(problem, seeking=False, reverse_moves=reverse_moves)
    if strategy == "auto":
        strategy = fastest_optimal(task, max_depth=0)
    if strategy in ("backtracking", "iddfs", "idastar", "backward", "bidirectional"):
        raise ProblemError(
            f"`{strategy}` has no single open list to trace. Choose from: {', '.join(ORDERS)}."
        )
    one_of("strategy", strategy, ORDERS)
    amount("weight", weight)
    Watch(strategy, options)  # so that a bad option fails now, and not at the first step
    task.guide(heuristic_for(task, strategy))
    return Trace(problem, strategy, lambda: _steps(task, strategy, skip_closed, weight, options))


def _steps(
    task: Task, strategy: str, skip_closed: bool, weight: float, options: dict[str, Any]
) -> Iterator[Step]:
    with Watch(strategy, options | {"engine": "python"}) as watch:
        engine = Interpreter(task, watch)
        engine.naming = naming = Naming(task.key)
        space: Any = engine.space()

        def edges(node: Node) -> Iterator[tuple[Node, float]]:
            for action, state, cost in task.forward.listed(node.state):
                task.problem.check_hashable(state, "A state")
                child = naming.name(state)
                child.action = action
                yield child, cost

        space.edges = edges
        max_depth = watch.options.max_depth
        search = Textbook(
            engine.storage, space, strategy, weight=weight, max_depth=max_depth,
            skip_closed=skip_closed,
        )  # fmt: skip
        search.open = history = _History(search)
        engine.start(search)
        while (step := history.take_step()) is not None:
            watch.check_states(search.held())
            watch.check()
            seconds = watch.seconds()
            yield step
            watch.rewind(seconds)
            if step.is_goal:
                return
        if search.cut:
            watch.too_deep()


class _History(Queue):
    """An open list that remembers enough to say what it held at any earlier step."""

    def __init__(self, search: Textbook) -> None:
        super().__init__()
        self.search = search
        self.ranks: list[tuple[float, float, int]] = []  # of every entry, by number
        self.taken: list[int] = []
        self.closed: list[Node] = []
        self._push, self.push = self.push, self._push_and_note

    def _push_and_note(self, rank: tuple[float, float, int]) -> None:
        self._push(rank)
        self.ranks.append(rank)

    def take_step(self) -> Step | None:
        search, entries = self.search, self.search.entries
        before = _Moment(self)
        outcome = search.step(1)
        if outcome == EXHAUSTED:
            return None
        self.taken.append(search.taken)
        node, parent, cost = entries[search.taken]
        expanded = search.expanded > len(self.closed)
        if expanded:
            self.closed.append(node)
        added = range(before.entries, len(entries))
        return Step(
            state=node.state,
            repeated=not expanded and outcome != FOUND,
            is_goal=outcome == FOUND,
            node=search.taken,
            parent=None if parent == NO_PARENT else parent,
            action=getattr(node, "action", None),
            depth=search.depths[search.taken],
            cost=cost,
            children=[(n, entries[n][0].action, entries[n][0].state) for n in added],
            _lists=before,
        )


class _Moment:
    def __init__(self, history: _History) -> None:
        self.history = history
        self.entries, self.steps = len(history.ranks), len(history.taken)
        self.expansions = len(history.closed)

    def open_nodes(self) -> list[int]:
        taken = set(self.history.taken[: self.steps])
        waiting = [rank for rank in self.history.ranks[: self.entries] if rank[2] not in taken]
        return [number for _, _, number in sorted(waiting)]

    def open(self) -> list[Any]:
        return [self.history.search.entries[number][0].state for number in self.open_nodes()]

    def closed(self) -> list[Any]:
        return [node.state for node in dict.fromkeys(self.history.closed[: self.expansions])]
