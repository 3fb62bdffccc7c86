"""Each command asks the library one question and prints the answer."""

from itertools import islice

import ferryman
from ferryman.cli import problems
from ferryman.cli.output import ANSWERED, LIMIT, UNSOLVABLE
from ferryman.errors import LimitReached, ProblemError, SearchEnded, Unsolvable
from ferryman.views import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Iterable
    from typing import Any

    from ferryman.cli.output import Output
    from ferryman.problem import Problem
    from ferryman.results import Attempt, Solution, Stats, Step

type Options = dict[str, Any]

TRACE_STEPS = 1000  # each step lists every state met, so a trace grows as its square


def given(request: Namespace, *names: str) -> Options:
    """The options that the user gave, as keywords."""
    values = ((name, getattr(request, name)) for name in names)
    return {name: value for name, value in values if value is not None and value is not False}


def solve(problem: Problem, request: Namespace, options: Options, output: Output) -> int:
    if request.print and request.json:
        raise ProblemError("Give --print or --json, not both.")
    options |= given(request, "strategy", "reverse_moves")
    if request.all:
        return _solve_all(problem, request, options, output)
    if request.through_goals or request.first is not None:
        raise ProblemError("--through-goals and --first go with --all.")
    solution = ferryman.solve(problem, **options, **given(request, "weight"))
    _note_fallback(solution.stats, output)
    if request.json or request.print:
        _print_path(solution, request, output)
    elif request.each is None:
        output.lines([str(solution)])
    else:
        output.verdict(text.summary(solution))
    return ANSWERED


def _solve_all(problem: Problem, request: Namespace, options: Options, output: Output) -> int:
    for option in given(request, "weight", "work_dir", "mpi"):
        raise ProblemError(f"--{option.replace('_', '-')} does not go with --all.")
    solutions = ferryman.solutions(problem, **options, **given(request, "through_goals"))
    count = 0
    for count, solution in enumerate(islice(solutions, request.first), 1):
        if count > 1 and not request.json:
            output.lines([""])
        if not request.json and not request.print:
            output.verdict(f"Solution {count}: {text.size_text(solution)}")
        _print_path(solution, request, output)
        output.flush()
    if count == 0 and request.first != 0:
        raise Unsolvable("There is no solution: no path leads to a goal.")
    if not request.json and not request.print:
        scope = "shown" if count == request.first else "in all"
        output.lines(["", f"{text.counted(count, 'solution')} {scope}."])
    return ANSWERED


def _print_path(solution: Solution, request: Namespace, output: Output) -> None:
    problem, states = solution.problem, solution.states
    if request.json:
        path = {"actions": solution.actions, "states": _states(problem, states, request)}
        output.json(**_outcome("solved", solution), **path)
    elif request.print == "actions":
        output.heading()
        output.lines(map(text.action_text, solution.actions))
    elif request.print == "states":
        output.heading()
        drawings = ["\n".join(text.state_lines(problem, state)) for state in states]
        gap = "\n\n" if any("\n" in drawing for drawing in drawings) else "\n"
        output.lines([gap.join(drawings)])
    else:
        output.lines(text.step_lines(problem, states, solution.actions, solution.costs))


def cheapest(problem: Problem, request: Namespace, options: Options, output: Output) -> int:
    result = ferryman.cheapest(problem, **options)
    _note_fallback(result.stats, output)
    if request.json:
        output.json(status="solved", count=result.count, cost=result.cost, **_work(result.stats))
    else:
        output.verdict(
            f"{text.counted(result.count, 'cheapest solution')}, of cost "
            f"{text.number(result.cost)}, through {text.counted(len(result.states), 'state')}."
        )
    return ANSWERED


def explore(problem: Problem, request: Namespace, options: Options, output: Output) -> int:
    census = ferryman.explore(problem, **options)
    _note_fallback(census.stats, output)
    if request.json:
        counts = {key: getattr(census, key) for key in CENSUS_KEYS}
        output.json(status="complete", **counts, **_work(census.stats))
        return ANSWERED
    from ferryman.views import reports

    if request.each is None:
        output.lines(reports.census_lines(census))
    output.verdict(reports.census_summary(census))
    return ANSWERED


def hardest(problem: Problem, request: Namespace, options: Options, output: Output) -> int:
    table = ferryman.distances(problem, **options)
    _note_fallback(table.stats, output)
    result = table.hardest
    if request.json:
        states = _states(problem, result.states, request)
        output.json(
            status="solved",
            cost=result.cost,
            count=result.count,
            states=states,
            **_work(table.stats),
        )
    else:
        from ferryman.views.reports import hardest_lines

        output.heading()
        output.lines(hardest_lines(problem, result))
    return ANSWERED


def trace(problem: Problem, request: Namespace, options: Options, output: Output) -> int:
    from ferryman.views.trace_text import TraceText

    options |= given(request, "strategy", "weight", "skip_closed", "reverse_moves")
    limit = TRACE_STEPS if request.max_steps is None else request.max_steps
    steps: list[Step] = []
    ended: SearchEnded | None = None
    try:
        for step in ferryman.trace(problem, **options):
            if len(steps) == limit:
                raise LimitReached(f"Stopped after {limit:,} steps. Raise --max-steps for more.")
            steps.append(step)
    except SearchEnded as error:
        ended = error
    solved = bool(steps) and steps[-1].is_goal
    if ended is None and not solved and problem.has_goal:
        ended = Unsolvable("There is no solution: the open list is empty.")

    if request.json:
        for step in steps:
            state, open, closed = (
                _states(problem, states, request)
                for states in ([step.state], step.open, step.closed)
            )
            output.json(state=state[0], repeated=step.repeated, open=open, closed=closed)
    elif steps:
        drawing = TraceText(problem, steps, output.columns())
        output.heading()
        output.lines([*(drawing.tree() if request.tree else drawing.table()), ""])
        output.lines(drawing.order())
        if solved:
            output.lines(["", *drawing.solution()])
    if ended is None:
        return ANSWERED
    (output.note if request.json else output.verdict)(str(ended))
    return UNSOLVABLE if isinstance(ended, Unsolvable) else LIMIT


def compare(problem: Problem, request: Namespace, options: Options, output: Output) -> int:
    if request.strategies is not None:
        options["strategies"] = request.strategies.replace(",", " ").split()
    attempts = ferryman.compare(problem, **options)
    if request.json:
        for attempt in attempts:
            output.json(**_outcome(attempt.status, attempt))
    else:
        from ferryman.views.reports import comparison_lines

        output.heading()
        output.lines(comparison_lines(attempts))
    statuses = {attempt.status for attempt in attempts}
    return ANSWERED if "solved" in statuses else UNSOLVABLE if "unsolvable" in statuses else LIMIT


def explain(problem: Problem, request: Namespace, options: Options, output: Output) -> int:
    result = ferryman.explain(problem)
    if request.json:
        output.json(**{key: getattr(result, key) for key in ("compiles", "bits", "reason", "line")})
    else:
        output.verdict(str(result))
    return ANSWERED


def view(problem: Problem, request: Namespace, options: Options, output: Output) -> int:
    options["title"] = problems.title(request)
    options |= given(request, "strategy", "tree", "title", "max_nodes")
    options |= given(request, "skip_closed", "reverse_moves")
    path = "view.html" if request.output is None else request.output
    for note in ferryman.view(problem, path, **options).notes:
        output.note(note)
    output.note(f"Wrote {path}")
    return ANSWERED


COMMANDS = {
    command.__name__: command
    for command in (solve, cheapest, explore, hardest, trace, compare, explain, view)
}
CENSUS_KEYS = ("states", "transitions", "radius", "layers", "dead_end_count")


def report_ended(ended: SearchEnded, status: str, request: Namespace, output: Output) -> None:
    """Say that there is no solution, or that a limit was reached, under the command's keys."""
    stats = ended.stats
    _note_fallback(stats, output)
    if not request.json:
        (output.note if request.print else output.verdict)(str(ended))
        return
    fields: dict[str, Any] = {"cost": None}
    match request.command:
        case "explore":
            fields = dict.fromkeys(CENSUS_KEYS) | {"states": stats and stats.states}
        case "cheapest" | "hardest":
            fields["count"] = 0 if status == "unsolvable" else None
        case _:
            fields |= dict.fromkeys(("length", "actions", "states"))
            fields |= {"strategy": request.strategy or "auto", "optimal": False}
    output.json(status=status, **fields, **_work(stats), message=str(ended))


def _outcome(status: str, result: Solution | Attempt) -> dict[str, Any]:
    fields = {key: getattr(result, key) for key in ("length", "cost", "strategy", "optimal")}
    return {"status": status, **fields, **_work(result.stats)}


def _work(stats: Stats | None) -> dict[str, Any]:
    if stats is None:  # settled before any search began
        return {"engine": "python", "expanded": 0, "seconds": 0.0}
    return {"engine": stats.engine, "expanded": stats.expanded, "seconds": round(stats.seconds, 6)}


def _states(problem: Problem, states: Iterable[Any], request: Namespace) -> list[Any]:
    """States for JSON. A PDDL state is a packed number, which would tell the reader nothing."""
    return list(map(problem.text, states) if problems.is_pddl(request) else states)


def _note_fallback(stats: Stats | None, output: Output) -> None:
    if stats is not None and stats.fallback:
        output.note_once(f"Not compiled (see `ferryman explain`): {stats.fallback}")
