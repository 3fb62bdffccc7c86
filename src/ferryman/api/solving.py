"""Find one solution."""

from ferryman.api.replay import check_backward_moves, nearly_equal, replay
from ferryman.api.strategies import (
    PATH_ONLY,
    STRATEGIES,
    TWO_WAY,
    fastest_optimal,
    heuristic_for,
    promises_least_cost,
    search_with,
)
from ferryman.engines.dispatch import perform
from ferryman.engines.options import amount, one_of
from ferryman.engines.task import Task
from ferryman.engines.watch import Watch
from ferryman.errors import LimitReached, ProblemError, Unsolvable
from ferryman.problem import brief
from ferryman.search.base import INFINITY

NEAR_LAYERS, NEAR_STATES = 8, 20  # where to look for a false `reversible` before giving up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ferryman.engines.engine import Engine
    from ferryman.problem import Problem
    from ferryman.results import Solution

    type Found = tuple[list[Any], list[float], bool]  # the path, its estimates, whether cut


def solve(
    problem: Problem,
    strategy: str = "auto",
    *,
    weight: float = 1,
    reverse_moves: bool = False,
    work_dir: Any = None,
    comm: Any = None,
    **options: Any,
) -> Solution:
    """Find a path from a start to a goal: by default, one of least cost.

    strategy:      auto, bfs, dfs, backtracking, iddfs, backward, bidirectional, dijkstra, astar,
                   idastar or greedy.
    weight:        how much `astar` trusts the heuristic. Above 1 it is faster, but not optimal.
    reverse_moves: try the moves in the opposite order.
    work_dir:      a folder for what does not fit in memory, from which the same call resumes.
    comm:          an mpi4py communicator, over whose ranks the states are spread.

    Like every question, it also takes `engine` (auto, python or native), `threads`, `max_states`,
    `max_depth`, `max_time` (seconds), `max_memory` (bytes, or text such as "2G") and `progress`
    (True, or a function of a report).

    Raises Unsolvable if there is provably no solution, and LimitReached if a limit came first.
    """
    one_of("strategy", strategy, STRATEGIES)
    if amount("weight", weight) == INFINITY:
        raise ProblemError("`weight` must be finite. To follow the heuristic alone, use `greedy`.")
    if weight != 1 and strategy != "astar":
        raise ProblemError(f"Only the strategy `astar` takes a `weight`, not `{strategy}`.")
    if work_dir is not None or comm is not None:
        from ferryman.api.beyond import solve_beyond

        return solve_beyond(problem, strategy, work_dir, comm, options)
    with Watch(strategy, options) as watch:
        if getattr(problem, "reduced", None) is not None:
            problem = watch.prepare(problem.reduced)  # type: ignore[arg-type]
        task = Task(problem, seeking=True, reverse_moves=reverse_moves)
        if strategy == "auto":
            return solve_optimally(task, watch)
        return _solve_by(strategy, task, watch, weight)


def solve_optimally(task: Task, watch: Watch) -> Solution:
    strategy = fastest_optimal(task, watch.options.max_depth)
    try:
        return _solve_by(strategy, task, watch, strict=True)
    except LimitReached:
        if strategy != "astar" or watch.tripped != "max_memory":
            raise
    return _solve_by("idastar", task, watch, strict=True)


def _solve_by(
    strategy: str, task: Task, watch: Watch, weight: float = 1, strict: bool = False
) -> Solution:
    watch.strategy = strategy
    task.keeps_states = strategy not in PATH_ONLY
    if strategy in TWO_WAY:
        task.face_backward(strategy, watch)
        check_backward_moves(task, task.problem.starts[:1])
    path, estimates, cut = _search_in_stages(strategy, task, watch, weight)
    optimal = promises_least_cost(task, strategy, weight) and not (cut and task.weighted)
    solution = replay(task, watch, path, optimal)
    if strategy in TWO_WAY and task.weighted:
        check_backward_moves(task, solution.states[:-1][-100:])
    if optimal and (fault := _overestimate(solution, estimates)):
        if strict:
            raise ProblemError(fault)
        solution.optimal = False
    return solution


def _search_in_stages(strategy: str, task: Task, watch: Watch, weight: float) -> Found:
    """A heuristic with `stages()` offers ever costlier functions, each worth so many states.

    The generator is sent the cost that A* had reached when the allowance ran out. The last stage
    has None for an allowance.
    """
    heuristic = heuristic_for(task, strategy)
    if not hasattr(heuristic, "stages"):
        task.guide(heuristic)
        return _search(strategy, task, watch, weight)
    options = watch.options
    engine, max_states = options.engine, options.max_states
    stages = heuristic.stages()
    task.cost_reached = None
    while True:
        function, allowance = watch.prepare(lambda: stages.send(task.cost_reached))
        task.guide(function)
        options.engine = "python" if engine == "auto" and allowance and not task.eager else engine
        options.max_states = min(max_states, allowance or max_states)
        try:
            return _search(strategy, task, watch, weight)
        except LimitReached:
            if watch.tripped != "max_states" or options.max_states == max_states:
                raise
            task.eager = True
        finally:
            options.engine, options.max_states = engine, max_states


def _search(strategy: str, task: Task, watch: Watch, weight: float) -> Found:
    def job(engine: Engine) -> Found | None:
        search, found = search_with(engine, strategy, weight)
        if not found:
            return watch.too_deep() if search.cut else None
        nodes = search.solution()[:: -1 if strategy == "backward" else 1]
        estimates = []
        if task.heuristic is not None and strategy != "greedy":
            estimates = [search.space.estimate(node) for node in nodes]  # type: ignore[attr-defined]
        return engine.states_of(nodes), estimates, search.cut

    found = perform(job, task, watch)
    if found is None:
        raise unsolvable(task, watch)
    return found


def unsolvable(task: Task, watch: Watch) -> Unsolvable:
    """The verdict, once no likely slip explains it."""
    from ferryman import slips

    hint = slips.diagnose(task.problem)
    stats = watch.stats()
    if task.backward is not None:
        near = {task.key(state): state for state in task.problem.starts}
        for _ in range(NEAR_LAYERS):
            for state in list(near.values())[-NEAR_STATES:]:
                near |= {task.key(child): child for _, child, _ in task.forward.listed(state)}
        check_backward_moves(task, list(near.values())[: NEAR_LAYERS * NEAR_STATES])
    why = f"the search ran out of moves after expanding {stats.expanded:,} state"
    why += "s" * (stats.expanded != 1)
    if task.heuristic is not None and stats.expanded == 0:
        why = "the heuristic marks the start as a dead end"
    return Unsolvable(f"There is no solution: {why}. {hint}".strip(), stats)


def _overestimate(solution: Solution, estimates: list[float]) -> str | None:
    left: float = 0
    for step in reversed(range(len(estimates))):
        left += solution.costs[step] if step < solution.length else 0
        estimate = estimates[step]
        if estimate > left and not nearly_equal(estimate, left):
            return (
                f"The heuristic overestimates: it gives {float(estimate):.12g} for "
                f"{brief(solution.states[step])}, from where a goal costs {left}. Make it a lower "
                "bound, or choose the strategy `astar` or `greedy` and accept a costlier solution."
            )
    return None
