"""Count everything that the start reaches."""

from ferryman.api.strategies import run_to_depth
from ferryman.engines.dispatch import perform
from ferryman.engines.task import Task
from ferryman.engines.watch import Watch
from ferryman.results import SAMPLE_SIZE, Census
from ferryman.search.base import RUNNING
from ferryman.search.breadth_first import BreadthFirst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ferryman.engines.engine import Engine
    from ferryman.problem import Problem

LARGE = 100_000  # states, from which a census looks for a way to save memory


def explore(problem: Problem, *, work_dir: Any = None, comm: Any = None, **options: Any) -> Census:
    """Visit every reachable state, goals included, and count them layer by layer.

    It takes the options of `solve`, and raises LimitReached if a limit hides any state.
    """
    if work_dir is not None or comm is not None:
        from ferryman.api.beyond import explore_beyond

        return explore_beyond(problem, work_dir, comm, options)
    with Watch("bfs", options) as watch:
        return checked_census(perform(_take_census, Task(problem, seeking=False), watch), watch)


def checked_census(census: Census, watch: Watch) -> Census:
    if census.radius <= 1:
        from ferryman import slips

        slips.diagnose(census.problem)
    census.stats = watch.stats()
    return census


def _take_census(engine: Engine) -> Census:
    max_depth = engine.watch.options.max_depth
    search = engine.start(BreadthFirst(engine.storage, engine.space(), max_depth, seeking=False))
    if engine.storage.PACKED and engine.run(search, lambda: search.held() > LARGE) == RUNNING:
        return _take_large_census(engine, search)
    _finish(engine, search)
    nodes = search.nodes
    last_layer = range(len(nodes) - search.layer_sizes()[-1], len(nodes))
    farthest = [nodes[number] for number in last_layer[:SAMPLE_SIZE]]
    return _census(engine, search, farthest, [nodes[number] for number in search.dead_ends])


def _take_large_census(engine: Any, begun: BreadthFirst) -> Census:
    from ferryman.engines.scale.census import frugal_census
    from ferryman.engines.scale.scheduler import Scheduler

    search = frugal_census(engine, begun)
    return finished_census(Scheduler(engine, search), search)


def finished_census(engine: Engine, search: Any) -> Census:
    """For a search that keeps no whole log, and takes its own samples."""
    _finish(engine, search)
    return _census(engine, search, search.farthest(), search.dead_end_nodes())


def _finish(engine: Engine, search: BreadthFirst) -> None:
    run_to_depth(engine, search)
    if search.cut:
        engine.watch.too_deep()


def _census(engine: Engine, search: Any, farthest: list[Any], dead_ends: list[Any]) -> Census:
    return Census(
        states=search.held(),
        transitions=search.transitions,
        layers=search.layer_sizes(),
        farthest=engine.states_of(farthest),
        dead_ends=engine.states_of(dead_ends),
        dead_end_count=search.dead_end_count,
        problem=engine.task.problem,
    )
