"""Text for a census, a comparison and the hardest states."""

from collections.abc import Iterator, Sequence
from typing import Any

from ferryman.problem import Problem
from ferryman.results import Attempt, Census, Hardest
from ferryman.views.text import counted, number, pad, state_lines, width, work_text

MAX_BARS, BAR_WIDTH, STATES_SHOWN = 60, 48, 5
EIGHTHS = " ▏▎▍▌▋▊▉"


def table_lines(header: Sequence[str], rows: Sequence[Sequence[str]], align: str) -> Iterator[str]:
    """Columns under a header; `align` has < or > for each."""
    widths = [max(map(width, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        cells = (
            pad(cell, columns) if side == "<" else cell.rjust(columns)
            for cell, columns, side in zip(row, widths, align, strict=True)
        )
        yield "  ".join(cells).rstrip()


def layer_bars(layers: Sequence[int]) -> Iterator[str]:
    """A bar for each depth, or for each run of depths where there are many."""
    run = -(-len(layers) // MAX_BARS)
    totals = {}
    for first in range(0, len(layers), run):
        last = min(first + run, len(layers)) - 1
        totals[f"{first}-{last}" if last > first else str(first)] = sum(layers[first : last + 1])
    tallest = max(totals.values())
    rows = []
    for depths, total in totals.items():
        full, part = divmod(max(1, round(8 * BAR_WIDTH * total / tallest)), 8)
        rows.append((depths, f"{total:,}", "█" * full + EIGHTHS[part]))
    return table_lines(("depth", "states", ""), rows, ">><")


def census_lines(census: Census) -> Iterator[str]:
    yield from layer_bars(census.layers)
    yield from _some_states(census.problem, "Farthest", census.farthest, census.layers[-1])
    yield from _some_states(census.problem, "Dead ends", census.dead_ends, census.dead_end_count)
    yield ""


def census_summary(census: Census) -> str:
    return (
        f"{counted(census.states, 'state')}, {counted(census.transitions, 'transition')}, "
        f"radius {census.radius:,}, {counted(census.dead_end_count, 'dead end')}. "
        f"{work_text(census.stats)}."
    )


def hardest_lines(problem: Problem, hardest: Hardest) -> Iterator[str]:
    yield f"The greatest distance to a goal is {number(hardest.cost)}."
    yield from _some_states(problem, "At that distance", hardest.states, hardest.count)


def _some_states(problem: Problem, title: str, states: Sequence[Any], count: int) -> Iterator[str]:
    shown = states[:STATES_SHOWN]
    if shown:
        yield ""
        yield f"{title}, {f'{len(shown)} of ' * (count > len(shown))}{counted(count, 'state')}:"
    for index, state in enumerate(shown):
        lines = state_lines(problem, state)
        if index and len(lines) > 1:
            yield ""
        yield from (f"  {line}" for line in lines)


def comparison_lines(attempts: Sequence[Attempt]) -> Iterator[str]:
    def row(attempt: Attempt) -> list[str]:
        stats = attempt.stats
        result = "optimal" if attempt.optimal else attempt.status
        sizes = ["-" if size is None else number(size) for size in (attempt.length, attempt.cost)]
        work = [f"{stats.expanded:,}", f"{stats.states:,}", f"{stats.seconds:.3f}", stats.engine]
        return [attempt.strategy, result, *sizes, *work]

    header = ("strategy", "result", "length", "cost", "expanded", "held", "seconds", "engine")
    return table_lines(header, [row(attempt) for attempt in attempts], "<<>>>>><")
