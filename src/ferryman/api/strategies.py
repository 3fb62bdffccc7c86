"""The strategies by name: what each needs of a problem, and which algorithm it runs."""

from ferryman.errors import LimitReached, ProblemError
from ferryman.search.base import AT_DEPTH, EXHAUSTED, FOUND, UNLIMITED
from ferryman.search.breadth_first import BreadthFirst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ferryman.engines.engine import Engine
    from ferryman.engines.task import Task
    from ferryman.search.base import Search
    from ferryman.search.protocols import Space

STRATEGIES = (
    *("auto", "bfs", "dfs", "backtracking", "iddfs", "backward", "bidirectional"),
    *("dijkstra", "astar", "idastar", "greedy"),
)
TWO_WAY = ("backward", "bidirectional")
PATH_ONLY = ("backtracking", "iddfs", "idastar")
INFORMED = ("astar", "idastar", "greedy")


def fastest_optimal(task: Task, max_depth: int) -> str:
    if task.problem.heuristic is not None:
        return "astar"
    if task.can_go_backward and task.problem.goals is not None and max_depth == UNLIMITED:
        return "bidirectional"
    return "dijkstra" if task.weighted else "bfs"


def heuristic_for(task: Task, strategy: str) -> Any:
    """The heuristic that a strategy follows, if any. A* and IDA* can do without."""
    problem = task.problem
    if strategy != "greedy":
        return problem.heuristic if strategy in INFORMED else None
    if problem.estimate is None and problem.heuristic is None:
        raise ProblemError("`greedy` follows a heuristic. Give heuristic=FUNCTION, or use `bfs`.")
    return problem.heuristic if problem.estimate is None else problem.estimate


def promises_least_cost(task: Task, strategy: str, weight: float) -> bool:
    if strategy in ("bfs", "iddfs"):
        return not task.weighted
    if strategy == "astar":
        return weight <= 1 or task.heuristic is None
    return strategy in ("backward", "bidirectional", "dijkstra", "idastar")


def search_with(engine: Engine, strategy: str, weight: float) -> tuple[Search, bool]:
    """Run a strategy to its end, and say whether it found a goal."""
    task, max_depth = engine.task, engine.watch.options.max_depth
    space = engine.space(backward=strategy == "backward")
    if strategy in PATH_ONLY:
        return _backtrack(engine, space, strategy)
    if strategy == "bidirectional" and (max_depth == UNLIMITED or not task.weighted):
        search = engine.start(_from_both_ends(engine, space))
        return search, engine.run(search) == FOUND
    if strategy in TWO_WAY or (strategy == "astar" and task.heuristic is None):
        strategy = "dijkstra"
    if strategy == "bfs" or (strategy == "dijkstra" and not task.weighted):
        layered = engine.start(BreadthFirst(engine.storage, space, max_depth))
        return layered, run_to_depth(engine, layered) == FOUND
    search = engine.start(_by_priority(engine, space, strategy, weight))
    try:
        return search, engine.run(search) == FOUND
    except LimitReached:
        ours = search in engine.watch.searches  # and not the native engine's, which took over
        if strategy == "astar" and ours and search.expanded:
            task.cost_reached = search.reached() + search.space.estimate(search.solution()[-1])  # type: ignore[attr-defined]
        raise


def run_to_depth(engine: Engine, search: BreadthFirst) -> int:
    """Run a breadth-first search. At its depth limit, see whether anything lies beyond."""
    outcome = engine.run(search)
    if outcome != AT_DEPTH:
        return outcome
    within = search.held()
    search.max_depth += 1
    search.seeking = False
    engine.run(search, until=lambda: search.held() > within)
    search.cut = search.held() > within
    return EXHAUSTED


def _by_priority(engine: Engine, space: Space, strategy: str, weight: float) -> Search:
    storage, max_depth = engine.storage, engine.watch.options.max_depth
    if max_depth != UNLIMITED:
        from ferryman.search.textbook import Textbook

        return Textbook(storage, space, strategy, weight=weight, max_depth=max_depth)
    if strategy == "dfs":
        from ferryman.search.depth_first import DepthFirst

        return DepthFirst(storage, space)
    from ferryman.search.best_first import BestFirst

    weight = 0 if strategy == "dijkstra" else weight
    return BestFirst(storage, space, weight=weight, greedy=strategy == "greedy")


def _from_both_ends(engine: Engine, forward: Space) -> Search:
    from ferryman.search.bidirectional import Bidirectional, BidirectionalDijkstra

    backward = engine.space(backward=True)
    if engine.task.weighted:
        return BidirectionalDijkstra(engine.storage, forward, backward)
    return Bidirectional(engine.storage, forward, backward, engine.watch.options.max_depth)


def _backtrack(engine: Engine, space: Space, strategy: str) -> tuple[Search, bool]:
    from ferryman.search.backtracking import Backtracking

    search = Backtracking(
        engine.storage,
        space,
        bound=float("inf") if strategy == "backtracking" else 0,
        max_depth=engine.watch.options.max_depth,
        counts_moves=strategy != "idastar" or not engine.task.weighted,
        informed=engine.task.heuristic is not None,
    )
    search = engine.start(search)
    while engine.run(search) != FOUND:
        if not search.deepen():
            return search, False
        engine.begin(search)
    return search, True
