"""Diagnoses of likely slips in a problem, run only once a search has gone wrong."""

import math
from itertools import islice
from numbers import Number

from ferryman.errors import ProblemError
from ferryman.problem import Problem, brief, is_mapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

SAMPLED_MOVES = 20_000
EXPECTED = {
    "moves": "(action, state) or (action, state, cost)",
    "neighbors": "states",
    "edges": "(state, cost)",
}


def check_moves(problem: Problem, state: Any, backward: bool = False) -> None:
    """Raise a ProblemError if the moves out of `state` (or into it) are malformed."""
    form = problem.form
    name = "predecessors" if backward and problem.predecessors is not None else form
    where = f"`{name}` of {brief(state)}"
    moves = _listed(problem, name, state)
    for move in moves:
        if form != "neighbors":
            _check_arity(form, where, move, moves[0])
        child = _child(form, move)
        if form == "edges" or (form == "moves" and len(move) == 3):
            if form == "moves" and not _is_cost(move[2]):
                _check_not_bare(problem, state, moves)
            _check_cost(where, move)
        problem.check_hashable(child, f"A state in {where}")


def check_estimate(value: Any, state: Any, name: str = "heuristic", action: Any = None) -> None:
    """Raise a ProblemError unless `value` can be an estimate of the cost left from `state`."""
    if not _is_cost(value) and value != math.inf:
        move = "" if action is None else f", reached by the move {brief(action)},"
        raise ProblemError(
            f"`{name}` of {brief(state)}{move} is {brief(value)}. It must return a number that "
            "is 0 or more, or math.inf for a dead end."
        )


def diagnose(problem: Problem) -> str:
    """Look for the slip behind a search that found nothing, or that crashed the user's code.

    Raises a ProblemError for a clear slip. Otherwise returns a sentence to add to the verdict
    where the problem may be as meant, and usually nothing.
    """
    try:
        doubt = ""
        if problem.form != "edges":
            moves = _listed(problem, problem.form, problem.start)
            if problem.form == "moves":
                _check_not_bare(problem, problem.start, moves)
                check_moves(problem, problem.start)
            doubt = _check_not_edges(problem, moves)
        _check_goal_shape(problem)
        return doubt or _doubt_goal_test(problem)
    except ProblemError:
        raise
    except Exception:  # The user's own, which the search reports with its traceback.
        return ""


def _listed(problem: Problem, name: str, state: Any) -> list[Any]:
    source = getattr(problem, name)
    result = source(state) if callable(source) else source.get(state, ())
    where, expected = f"`{name}` of {brief(state)}", EXPECTED[problem.form]
    if is_mapping(result):
        if problem.form == "edges":
            return list(result.items())
        raise ProblemError(
            f"{where} is a mapping. If it maps states to costs, pass the function as `edges`; "
            f"otherwise return an iterable of {expected}."
        )
    if not hasattr(result, "__iter__"):
        raise ProblemError(
            f"{where} returned {brief(result)}. It must yield {expected}, or return a list of "
            "them, which is empty at a dead end."
        )
    return list(islice(result, SAMPLED_MOVES))


def _child(form: str, move: Any) -> Any:
    return move if form == "neighbors" else move[form == "moves"]


def _check_arity(form: str, where: str, move: Any, first: Any) -> None:
    sizes = (2, 3) if form == "moves" else (2,)
    if not isinstance(move, tuple | list) or len(move) not in sizes:
        raise ProblemError(
            f"{where} gave {brief(move)}, which is not {EXPECTED[form]}. "
            "For bare states, call the function `neighbors`."
        )
    if len(move) != len(first):
        raise ProblemError(
            f"{where} mixes pairs and triples: {brief(first)} and {brief(move)}. "
            "Give every move a cost, or none."
        )


def _is_cost(value: Any) -> bool:
    try:
        return isinstance(value, Number) and 0 <= value < math.inf  # type: ignore[operator]
    except TypeError, ArithmeticError:
        return False


def _check_cost(where: str, move: Any) -> None:
    if not _is_cost(move[-1]):
        raise ProblemError(
            f"{where} gave the move {brief(move)}, whose cost is {brief(move[-1])}. "
            "A cost must be a finite number, 0 or more."
        )


def _kind(value: Any) -> type:
    """The class of a value, with those that can compare equal counted as one."""
    kinds = (Number, tuple, str, bytes, frozenset)
    return next((kind for kind in kinds if isinstance(value, kind)), type(value))


def _alike(one: Any, other: Any) -> bool:
    if _kind(one) is not _kind(other):
        return False
    if isinstance(one, tuple):
        return len(one) == len(other) and all(
            _kind(a) is _kind(b) for a, b in zip(one, other, strict=True)
        )
    return True


def _check_not_bare(problem: Problem, state: Any, moves: list[Any]) -> None:
    if moves and all(
        _alike(move, state) and len(move) > 1 and not _alike(move[1], state) for move in moves
    ):
        raise ProblemError(
            f"`moves` of {brief(state)} gave {brief(moves[0])}, which looks like a bare state. "
            "Yield (action, state), or call the function `neighbors`."
        )


def _check_not_edges(problem: Problem, moves: list[Any]) -> str:
    start = problem.start
    if not moves or not all(
        isinstance(move, tuple | list)
        and len(move) == 2
        and _alike(move[0], start)
        and _is_cost(move[1])
        for move in moves
    ):
        return ""
    found = f"`{problem.form}` of {brief(start)} gave {brief(moves[0])}"
    if problem.form == "neighbors" or not isinstance(start, Number):
        raise ProblemError(
            f"{found}, which looks like (state, cost). Call the function `edges`, "
            "or yield (action, state, cost) from `moves`."
        )
    # Between numbers, (action, state) and (state, cost) look the same.
    return f"{found}, read as (action, state); if it is (state, cost), call the function `edges`."


def _sample(problem: Problem) -> Iterator[Any]:
    """The first states of a breadth-first search, with repeats."""
    key = problem.state_key or (lambda state: state)
    states, seen = list(problem.starts), set()
    for state in islice(states, SAMPLED_MOVES):
        yield state
        if len(states) < SAMPLED_MOVES and key(state) not in seen:
            seen.add(key(state))
            moves = _listed(problem, problem.form, state)
            states += [_child(problem.form, move) for move in moves]


def _check_goal_shape(problem: Problem) -> None:
    goals, start = problem.goals, problem.start
    if not goals or problem.state_key or any(_alike(goal, start) for goal in goals):
        return
    if not callable(problem.successors) and any(goal in problem.successors for goal in goals):
        return
    goal, states = goals[0], list(_sample(problem))
    if any(_kind(state) is _kind(goal) for state in states for goal in goals[:100]):
        uniform = len(states) > 1 and all(_alike(state, start) for state in states)
        if not uniform or _may_become(start, goal):
            return
    fix = "Write it in the same form, or make `goal` a function that tests a state."
    if isinstance(goal, tuple | frozenset) and goal and all(_alike(g, start) for g in goal):
        fix = "For several goal states, write goals=... in place of goal=..."
    elif _alike(goals, start):
        fix = "For one goal state, write goal=... in place of goals=..."
    raise ProblemError(
        f"The goal {brief(goal)} is shaped unlike any state, such as {brief(start)}. {fix}"
    )


def _may_become(start: Any, goal: Any) -> bool:
    """Whether two tuples differ in shape only where one holds None, as optional fields do."""
    return (
        isinstance(goal, tuple)
        and len(goal) == len(start)
        and all(
            a is None or b is None or _kind(a) is _kind(b) for a, b in zip(start, goal, strict=True)
        )
    )


def _doubt_goal_test(problem: Problem) -> str:
    if problem.goal_test is not None and problem.goal_test(problem.start) is None:
        return "`goal` returned None for the start: is a `return` missing?"
    return ""
