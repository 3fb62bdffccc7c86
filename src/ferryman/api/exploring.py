"""Count everything that the start reaches."""

from ferryman.api.strategies import run_to_depth
from ferryman.engines.dispatch import perform
from ferryman.engines.task import Task
from ferryman.engines.watch import Watch
from ferryman.results import SAMPLE_SIZE, Census
from ferryman.search.breadth_first import BreadthFirst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ferryman.engines.engine import Engine
    from ferryman.problem import Problem


def explore(problem: Problem, **options: Any) -> Census:
    """Visit every reachable state, goals included, and count them layer by layer.

    It takes the options of `solve`, and raises LimitReached if a limit hides any state.
    """
    with Watch("bfs", options) as watch:
        census = perform(_take_census, Task(problem, seeking=False), watch)
        if census.radius <= 1:
            from ferryman import slips

            slips.diagnose(problem)
        census.stats = watch.stats()
        return census


def _take_census(engine: Engine) -> Census:
    max_depth = engine.watch.options.max_depth
    search = engine.start(BreadthFirst(engine.storage, engine.space(), max_depth, seeking=False))
    run_to_depth(engine, search)
    if search.cut:
        engine.watch.too_deep()
    nodes, layers = search.nodes, search.layer_sizes()
    last_layer = range(len(nodes) - layers[-1], len(nodes))
    return Census(
        states=len(nodes),
        transitions=search.transitions,
        layers=layers,
        farthest=engine.states_of(nodes[number] for number in last_layer[:SAMPLE_SIZE]),
        dead_ends=engine.states_of(nodes[number] for number in search.dead_ends),
        dead_end_count=search.dead_end_count,
        problem=engine.task.problem,
    )
