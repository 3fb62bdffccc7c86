"""How results display themselves in a notebook: plain HTML, in the notebook's own colours."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import accumulate, islice
from typing import Any

from ferryman.errors import LimitReached
from ferryman.problem import Problem
from ferryman.results import Census, Comparison, Solution, Step, Trace
from ferryman.views.chart import depth_chart
from ferryman.views.markup import block, line
from ferryman.views.text import counted, has_costs, number, size_text, work_text

MAX_ROWS = 60
MAX_STATES_IN_A_CELL = 12

_CELL = "text-align:{};vertical-align:middle;padding:3px 10px"
_STATE = (
    "display:inline-block;vertical-align:middle;margin:1px 2px;padding:1px 5px;white-space:pre;"
    "font:12px/1.25 monospace;text-align:left;border:1px solid #8886;border-radius:4px"
)


def to_html(result: Solution | Census | Trace | Comparison) -> str:
    match result:
        case Solution():
            body = _solution(result)
        case Census():
            body = _census(result)
        case Trace():
            body = _trace(result)
        case Comparison():
            body = _comparison(result)
    # Without these classes a notebook would typeset any text between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def _solution(solution: Solution) -> str:
    weighted = has_costs(solution.costs)
    spent = [0, *accumulate(solution.costs)]

    def row(step: int) -> list[str]:
        action = escape(line(solution.actions[step - 1])) if step else "<i>start</i>"
        cells = [f"{step:,}", action, _states(solution.problem, [solution.states[step]])]
        return cells + [number(spent[step])] * weighted

    steps, half = range(solution.length + 1), MAX_ROWS // 2
    if len(steps) <= MAX_ROWS:
        rows = list(map(row, steps))
    else:
        gap = ["…", f"<i>{counted(len(steps) - MAX_ROWS, 'move')} left out</i>", "", ""]
        rows = [*map(row, steps[:half]), gap[: 3 + weighted], *map(row, steps[-half:])]
    details = ["optimal"] * solution.optimal + [solution.strategy, work_text(solution.stats)]
    headings = ["step", "action", "state"] + ["cost so far"] * weighted
    return _summary(size_text(solution), details) + _table(headings, rows, numeric={0, 3})


def _census(census: Census) -> str:
    details = [counted(census.transitions, "transition"), f"radius {census.radius:,}"]
    samples = [("Farthest", census.farthest, census.layers[-1])]
    if census.dead_end_count:
        samples.append(("Dead ends", census.dead_ends, census.dead_end_count))
    return (
        _summary(counted(census.states, "state"), [*details, work_text(census.stats)])
        + depth_chart(census.layers)
        + "".join(
            f"<p>{name}: {_states(census.problem, states, total)}</p>"
            for name, states, total in samples
        )
    )


def _trace(trace: Trace) -> str:
    problem = trace.problem

    def row(order: int, step: Step) -> list[str]:
        remark = " <b>*</b>" if step.repeated else " <b>goal</b>" if step.is_goal else ""
        state = f'<span style="white-space:nowrap">{_states(problem, [step.state])}{remark}</span>'
        return [f"{order}", state, _states(problem, step.open), _states(problem, step.closed)]

    rows: list[list[str]] = []
    try:
        for order, step in enumerate(islice(trace.again(), MAX_ROWS + 1), 1):
            rows.append(row(order, step))
        finished = len(rows) <= MAX_ROWS
    except LimitReached:
        finished = False
    rows = rows[:MAX_ROWS]
    extent = ("" if finished else "the first ") + counted(len(rows), "step")
    details = [extent, "lists as they were before each step", "* marks a repeat"]
    table = _table(["step", "state", "open", "closed"], rows, numeric={0})
    return _summary(trace.strategy, details) + table


def _comparison(comparison: Comparison) -> str:
    rows = [
        [
            attempt.strategy,
            attempt.status + ", optimal" * attempt.optimal,
            *("" if value is None else number(value) for value in (attempt.length, attempt.cost)),
            f"{attempt.stats.expanded:,}",
            f"{attempt.stats.states:,}",
            f"{attempt.stats.seconds:.3f}",
        ]
        for attempt in comparison
    ]
    headings = ["strategy", "result", "length", "cost", "expanded", "peak states", "seconds"]
    return _table(headings, rows, numeric=set(range(2, 7)))


def _summary(headline: str, details: list[str]) -> str:
    return f"<p><b>{headline}</b> · {' · '.join(details)}</p>"


def _states(problem: Problem, states: Sequence[Any], total: int | None = None) -> str:
    shown = states[:MAX_STATES_IN_A_CELL]
    hidden = (total or len(states)) - len(shown)
    boxes = (f'<span style="{_STATE}">{escape(block(problem.text(s)))}</span>' for s in shown)
    return "".join(boxes) + (f" <i>and {hidden:,} more</i>" if hidden else "")


def _table(headings: list[str], rows: Iterable[list[str]], numeric: set[int]) -> str:
    def row(tag: str, cells: list[str]) -> str:
        styles = (_CELL.format("right" if i in numeric else "left") for i in range(len(cells)))
        pairs = zip(styles, cells, strict=True)
        return (
            f"<tr>{''.join(f'<{tag} style="{style}">{cell}</{tag}>' for style, cell in pairs)}</tr>"
        )

    body = "".join(row("td", cells) for cells in rows)
    return f"<table><thead>{row('th', headings)}</thead><tbody>{body}</tbody></table>"
