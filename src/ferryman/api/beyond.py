"""`explore` and `solve` with a work folder, or over MPI ranks."""

from typing import Any

from ferryman.api.exploring import checked_census, finished_census
from ferryman.api.replay import replay
from ferryman.api.solving import unsolvable
from ferryman.api.strategies import promises_least_cost, run_to_depth
from ferryman.engines.engine import Engine
from ferryman.engines.scale.driver import perform_sharded
from ferryman.engines.scale.paths import PathFinder
from ferryman.engines.scale.ranks import ranks_of
from ferryman.engines.scale.sharded import Sharded
from ferryman.engines.task import Task
from ferryman.engines.watch import Watch
from ferryman.errors import ProblemError
from ferryman.problem import Problem
from ferryman.results import Census, Solution
from ferryman.search.base import FOUND


def explore_beyond(problem: Problem, work_dir: Any, comm: Any, options: dict[str, Any]) -> Census:
    ranks = ranks_of(comm)
    with ranks.united(), Watch("bfs", options) as watch:
        task = Task(problem, seeking=False)
        return checked_census(perform_sharded(finished_census, task, watch, ranks, work_dir), watch)


def solve_beyond(
    problem: Problem, strategy: str, work_dir: Any, comm: Any, options: dict[str, Any]
) -> Solution:
    ranks = ranks_of(comm)
    with ranks.united(), Watch("bfs", options) as watch:
        if getattr(problem, "reduced", None) is not None:
            problem = watch.prepare(problem.reduced)  # type: ignore[arg-type]
        task = Task(problem, seeking=True)
        optimal = promises_least_cost(task, "bfs", 1)
        if strategy != "bfs" and not (strategy == "auto" and optimal):
            raise ProblemError(
                "A work folder and MPI go only with the strategy `bfs`"
                + (f", not `{strategy}`." if strategy != "auto" else _WEIGHTED)
            )
        path = perform_sharded(_find_path, task, watch, ranks, work_dir)
        if path is None:
            raise unsolvable(task, watch)
        return replay(task, watch, path, optimal)


_WEIGHTED = ", which finds the fewest moves and not the least cost. Ask for it if that will do."


def _find_path(engine: Engine, search: Sharded) -> list[Any] | None:
    if run_to_depth(engine, search) == FOUND:
        search.commit()  # finding the path takes a while
        return engine.states_of(PathFinder(search).nodes())
    return engine.watch.too_deep() if search.cut else None
