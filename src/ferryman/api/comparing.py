"""Run the strategies side by side."""

from ferryman.api.solving import solve
from ferryman.api.strategies import INFORMED, STRATEGIES, TWO_WAY
from ferryman.engines.task import Task
from ferryman.errors import LimitReached, Unsolvable
from ferryman.results import Attempt, Comparison

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ferryman.problem import Problem

SECONDS_EACH = 2


def compare(
    problem: Problem, strategies: Iterable[str] | None = None, **options: Any
) -> Comparison:
    """Solve with each strategy that applies, or with those named.

    The options of `solve` apply to each in turn, and `max_time` is 2 seconds unless given.
    """
    if options.get("max_time") is None:
        options["max_time"] = SECONDS_EACH
    if strategies is None:
        task = Task(problem, seeking=True)
        strategies = [strategy for strategy in STRATEGIES if _applies(strategy, task)]
    elif isinstance(strategies, str):
        strategies = [strategies]
    return Comparison(_attempt(problem, strategy, options) for strategy in strategies)


def _applies(strategy: str, task: Task) -> bool:
    problem = task.problem
    if strategy in TWO_WAY:
        listed = problem.goals is not None or problem.list_goals is not None
        return task.can_go_backward and listed
    if strategy in INFORMED:
        return problem.heuristic is not None or (
            strategy == "greedy" and problem.estimate is not None
        )
    return strategy != "auto"


def _attempt(problem: Problem, strategy: str, options: dict[str, Any]) -> Attempt:
    try:
        found = solve(problem, strategy, **options)
    except (Unsolvable, LimitReached) as end:
        status = "unsolvable" if isinstance(end, Unsolvable) else "limit"
        return Attempt(
            strategy=strategy, status=status, length=None, cost=None, optimal=False, stats=end.stats
        )
    return Attempt(
        strategy=strategy,
        status="solved",
        length=found.length,
        cost=found.cost,
        optimal=found.optimal,
        stats=found.stats,
    )
