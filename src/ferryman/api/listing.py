"""List every loop-free solution, lazily."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise
from math import prod

from ferryman.api.corridor import Corridor, generously
from ferryman.api.replay import parallel_moves, replay
from ferryman.api.solving import solve_optimally, unsolvable
from ferryman.engines.dispatch import perform
from ferryman.engines.options import one_of
from ferryman.engines.task import Task
from ferryman.engines.watch import Watch
from ferryman.errors import ProblemError, Unsolvable
from ferryman.search.backtracking import Backtracking
from ferryman.search.base import EXHAUSTED, FOUND, INFINITY, UNLIMITED
from ferryman.search.path_tree import PathTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from ferryman.engines.engine import Engine
    from ferryman.engines.moves import Move
    from ferryman.problem import Problem
    from ferryman.results import Solution
    from ferryman.search.path_tree import Branch

CHEAPEST_FIRST = ("auto", "bfs", "dijkstra", "astar")
DEPTH_FIRST = ("backtracking", "dfs")
MOST_AT_ONCE, PATIENCE = 1000, 50  # solutions found ahead, and expansions spent on each
MOVES_REMEMBERED = 1 << 16  # solutions share most of their states


def solutions(
    problem: Problem,
    strategy: str = "auto",
    *,
    through_goals: bool = False,
    reverse_moves: bool = False,
    **options: Any,
) -> Iterator[Solution]:
    """Every loop-free solution, cheapest first, or in depth-first order under "backtracking".

    A solution ends at its first goal, unless `through_goals` is true. Parallel moves make distinct
    solutions. It takes the options of `solve`; if a limit hides a solution, LimitReached follows
    those that were found.
    """
    one_of("strategy for listing solutions", strategy, CHEAPEST_FIRST + DEPTH_FIRST)
    watch = Watch(strategy, options)
    task = Task(problem, seeking=True, reverse_moves=reverse_moves)
    if strategy == "bfs" and task.weighted:
        raise ProblemError("These moves have costs, so solutions come cheapest first. Use `auto`.")
    listing = _depth_first if strategy in DEPTH_FIRST else _cheapest_first
    return _timed(listing(task, watch, through_goals), watch)


def _timed(listing: Iterator[Solution], watch: Watch) -> Iterator[Solution]:
    with watch:
        watch.rewind(0)
        for solution in listing:
            seconds = watch.seconds()
            yield solution
            watch.rewind(seconds)


def _remembering(task: Task) -> Callable[[Any], list[Move]]:
    if task.problem.state_key is not None:
        return task.forward.listed
    return lru_cache(MOVES_REMEMBERED, typed=True)(task.forward.listed)


def _cheapest_first(task: Task, watch: Watch, through_goals: bool) -> Iterator[Solution]:
    """Solve once; then list the paths in ever wider corridors."""
    try:
        first = solve_optimally(task, watch)
    except Unsolvable:
        return
    first_route = [task.key(state) for state in first.states], list(first.costs)
    least, optimal = first.cost, first.optimal
    yield first

    moves_from = _remembering(task)
    max_depth = watch.options.max_depth
    listed, bound, stride, searched = -INFINITY, least, least - least, 0
    while True:
        corridor = Corridor(task, watch, bound, through_goals, widen=True)
        bound = INFINITY if corridor.beyond == INFINITY else bound
        tree = PathTree(
            corridor.arcs, corridor.goals, corridor.left, generously(bound), max_depth, watch.check
        )
        for path in tree.paths(corridor.starts):
            cost = path[-1].cost
            if listed < cost <= bound:
                states = [corridor.states[branch.state] for branch in path]
                picks = [_pick(corridor, branch) for branch in path[1:]]
                solution = replay(task, watch, states, optimal and cost <= least, picks, moves_from)
                same = cost == least and first_route == ([*map(task.key, states)], solution.costs)
                if not (same and _is_first(corridor, path)):
                    yield solution
        if bound == INFINITY and not tree.cut:
            return
        if max_depth != UNLIMITED and bound >= max_depth * corridor.dearest:
            watch.too_deep()
        # Each corridor is surveyed afresh, so let them grow geometrically.
        stride = 2 * stride if corridor.searched < 2 * searched else 0
        stride = max(stride, corridor.beyond - bound)
        listed, bound, searched = bound, max(bound + stride, corridor.beyond), corridor.searched


def _pick(corridor: Corridor, branch: Branch) -> int:
    """Which of the parallel moves to its state a branch took."""
    assert branch.parent is not None
    earlier = corridor.arcs(branch.parent.state)[: branch.arc]
    return [child for child, _ in earlier].count(branch.state)


def _is_first(corridor: Corridor, path: list[Branch]) -> bool:
    """Whether a path takes the first of any parallel moves of equal cost, as `solve` does."""
    steps = pairwise(path)
    return all(
        corridor.arcs(a.state).index(corridor.arcs(a.state)[b.arc]) == b.arc for a, b in steps
    )


def _depth_first(task: Task, watch: Watch, through_goals: bool) -> Iterator[Solution]:
    watch.strategy = "backtracking"
    task.keeps_states = False
    moves_from = _remembering(task)
    repeats: Counter[tuple[Any, ...]] = Counter()
    for path in _walked_paths(task, watch, through_goals):
        # A path comes once for each choice among its parallel moves, in counting order.
        choices = [len(parallel_moves(task, moves_from(a), b)) for a, b in pairwise(path)]
        route = tuple(map(task.key, path))
        turn = repeats.pop(route, 0)
        if turn + 1 < prod(choices):
            repeats[route] = turn + 1
        picks = []
        for choice in reversed(choices):
            turn, pick = divmod(turn, choice or 1)
            picks.append(pick)
        yield replay(task, watch, path, False, picks[::-1], moves_from)


def _walked_paths(task: Task, watch: Watch, through_goals: bool) -> Iterator[list[Any]]:
    walk = _Walk(through_goals)
    while not walk.finished:
        try:
            after = perform(walk.go_on, task, watch)
        except Exception:
            yield from walk.paths  # found before a limit or an error ended the look ahead
            raise
        task.eager = watch.engine == "native"
        task.earlier_work = 3 * watch.stats().expanded  # roughly, with the successors
        yield from walk.paths
        walk = after
        watch.check_states(watch.stats().expanded)
    if walk.cut:
        watch.too_deep()
    if not walk.found:
        unsolvable(task, watch)  # raises if a slip is to blame


class _Walk:
    """Where a backtracking search stands, in states, so that either engine can take it further."""

    def __init__(self, through_goals: bool) -> None:
        self.through_goals = through_goals
        self.path: list[Any] = []
        self.pending: list[tuple[Any, int]] = []
        self.paths: list[list[Any]] = []  # found on going on from here
        self.found = 0
        self.cut = self.finished = False

    def go_on(self, engine: Engine) -> _Walk:
        """Find the next solution, and those that follow close behind it."""
        space = engine.space(starts=() if self.found else None)
        max_depth = engine.watch.options.max_depth
        search = engine.start(
            Backtracking(
                engine.storage, space, max_depth=max_depth, through_goals=self.through_goals
            )
        )
        for state in self.path:
            search.path[engine.node_of(state)] = None
        for state, depth in self.pending:
            search.pending.append((engine.node_of(state), depth, depth))

        after = _Walk(self.through_goals)
        self.paths = paths = []
        outcome = engine.run(search)
        batch = min(self.found, MOST_AT_ONCE)
        patience = 2 * search.expanded + batch * PATIENCE
        while outcome == FOUND:
            paths.append(engine.states_of(search.solution()))
            if len(paths) > batch or search.expanded > patience:
                break
            outcome = engine.run(search, until=lambda: search.expanded > patience)
        after.path = engine.states_of(search.path)
        states = engine.states_of(node for node, _, _ in search.pending)
        after.pending = [(s, entry[1]) for s, entry in zip(states, search.pending, strict=True)]
        after.found = self.found + len(paths)
        after.cut, after.finished = self.cut or search.cut, outcome == EXHAUSTED
        return after
