"""Count the least-cost solutions without listing them."""

from ferryman.api.corridor import Corridor
from ferryman.api.solving import solve_optimally, unsolvable
from ferryman.api.strategies import run_to_depth
from ferryman.api.tight_graph import count_in
from ferryman.engines.dispatch import perform
from ferryman.engines.task import Task
from ferryman.engines.watch import Watch
from ferryman.results import Cheapest
from ferryman.search.base import FOUND, pick
from ferryman.search.breadth_first import BreadthFirst
from ferryman.search.path_count import PathCount

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ferryman.engines.engine import Engine
    from ferryman.problem import Problem

SUMS_BETWEEN_CHECKS = 4096


def cheapest(problem: Problem, **options: Any) -> Cheapest:
    """The `count` and `cost` of the least-cost solutions, and the `states` on any of them.

    It takes the options of `solve`, and raises Unsolvable if there is none.
    """
    with Watch("bfs", options) as watch:
        task = Task(problem, seeking=True)
        if (
            task.weighted
            or problem.heuristic is not None
            or any(map(task.goal_test(), problem.starts))
        ):
            least = solve_optimally(task, watch).cost
            count, cost, states = count_in(Corridor(task, watch, least), watch)
        elif found := perform(_count_by_layers, task, watch):
            count, cost, states = found
        else:
            raise unsolvable(task, watch)
        try:
            collected: Any = set(states)
        except TypeError:
            collected = states
        return Cheapest(count=count, cost=cost, states=collected, stats=watch.stats())


def _count_by_layers(engine: Engine) -> tuple[int, float, list[Any]] | None:
    """The count, the length and the states of the shortest paths."""
    storage, watch = engine.storage, engine.watch
    forward = engine.start(BreadthFirst(storage, engine.space(), watch.options.max_depth))
    if run_to_depth(engine, forward) != FOUND:
        return watch.too_deep() if forward.cut else None
    back = engine.start(PathCount(storage, engine.space(), forward.nodes, forward.layers))
    engine.run(back)
    unchecked = 0
    for ways in back.ways_by_layer():
        if (unchecked := unchecked + len(ways)) > SUMS_BETWEEN_CHECKS:
            unchecked = 0
            watch.check()
    goals, states = (engine.states_of(pick(n, range(len(n)))) for n in (back.goals, back.useful))
    return sum(ways), len(back.useful_layers), states[::-1] + goals
