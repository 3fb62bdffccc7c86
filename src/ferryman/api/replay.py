"""Every path is played through the user's own Python, which gives its actions and verifies it."""

from ferryman.errors import FerrymanError, ProblemError
from ferryman.problem import brief
from ferryman.results import Solution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from ferryman.engines.moves import Move
    from ferryman.engines.task import Task
    from ferryman.engines.watch import Watch


STEPS_BETWEEN_CHECKS = 1 << 14


def replay(
    task: Task,
    watch: Watch,
    path: list[Any],
    optimal: bool,
    picks: list[int] | None = None,
    moves_from: Callable[[Any], list[Move]] | None = None,
) -> Solution:
    """The solution along a path. Of parallel moves it takes the cheapest, or those picked."""
    key = task.key
    start = next(start for start in task.problem.starts if key(start) == key(path[0]))
    found = Solution(actions=[], states=[start], costs=[], optimal=optimal, problem=task.problem)
    if picks is None and task.problem.state_key is None and not task.weighted:
        for first in range(1, len(path), STEPS_BETWEEN_CHECKS):
            _follow_first_moves(task, path[first : first + STEPS_BETWEEN_CHECKS], found)
            if first > 1:
                watch.check()
    moves_from = moves_from or task.forward.listed
    for step in range(found.length, len(path) - 1):
        choices = parallel_moves(task, moves_from(found.states[-1]), path[step + 1])
        if not choices:
            raise _no_such_move(task, found.states[-1], path[step + 1])
        action, state, cost = min(choices, key=_cost) if picks is None else choices[picks[step]]
        found.actions.append(action)
        found.states.append(state)
        found.costs.append(cost)
        if (step + 1) % STEPS_BETWEEN_CHECKS == 0:
            watch.check()
    found.cost = 0
    for cost in found.costs:
        found.cost += cost  # in path order, as the search added them; `sum` rounds otherwise
    found.strategy, found.stats = watch.strategy, watch.stats()
    return found


def _follow_first_moves(task: Task, targets: list[Any], found: Solution) -> None:
    """The common case, made quick for long paths: the first move to a state will do."""
    function, state = task.forward.function, found.states[-1]
    labelled = task.forward.form == "pairs"
    for target in targets:
        try:
            if labelled:
                for action, child in function(state):
                    if child == target:
                        found.actions.append(action)
                        break
                else:
                    raise _no_such_move(task, state, target)
            elif target not in function(state):
                raise _no_such_move(task, state, target)
        except Exception as error:
            task.forward.blame(error, state)
            raise
        state = target
    found.actions += [] if labelled else targets
    found.states += targets
    found.costs += [1] * len(targets)


def parallel_moves(task: Task, moves: list[Move], target: Any) -> list[Move]:
    """The moves that lead to the target."""
    if task.problem.state_key is None:
        return [move for move in moves if move[1] == target]
    # States with one key may list their moves in different orders, but they agree on the costs.
    wanted = task.key(target)
    return sorted((move for move in moves if task.key(move[1]) == wanted), key=_cost)


def check_backward_moves(task: Task, states: Sequence[Any]) -> None:
    """Refuse a false promise about moving backward, if the moves from these states show it."""
    assert task.backward is not None
    for state in states:
        for _, child, cost in task.forward.listed(state)[:4]:
            undone = parallel_moves(task, task.backward.listed(child), state)
            if not any(nearly_equal(move[2], cost) for move in undone):
                fault = f"the move from {brief(state)} to {brief(child)}"
                raise _false_promise(
                    task, f"{fault} has no way back{' at that cost' * bool(undone)}"
                )


def nearly_equal(one: float, other: float) -> bool:
    """Equal but for the rounding of floats."""
    if isinstance(one, float) or isinstance(other, float):
        return one == other or abs(one - other) <= 1e-9 * min(abs(one), abs(other)) + 1e-12
    return one == other


def _cost(move: Move) -> float:
    return move[2]


def _false_promise(task: Task, fault: str) -> ProblemError:
    if task.problem.reversible:
        return ProblemError(
            f"reversible=True is not true here: {fault}. Remove it, or give `predecessors`."
        )
    return ProblemError(
        f"`predecessors` disagrees with `{task.problem.form}`: {fault}. "
        "It must give exactly the moves that lead into a state."
    )


def _no_such_move(task: Task, state: Any, target: Any) -> FerrymanError:
    fault = f"no move leads from {brief(state)} to {brief(target)}"
    if task.backward is not None:
        return _false_promise(task, fault)
    if task.problem.state_key is not None:
        return ProblemError(
            f"`state_key` joins states that do not move alike: {fault}, though one does from "
            "another state with the same key. The key must hold all that the moves depend on."
        )
    return ProblemError(
        f"On a second look {fault}, though the search took one. `{task.problem.form}` must give "
        "the same moves whenever it is given equal states, and must not change them."
    )
