"""The chart of states by depth."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from ferryman.views.text import counted

MAX_BARS = 48
_WIDTH, _HEIGHT, _TOP, _BOTTOM = 560, 190, 20, 36


class Bar(NamedTuple):
    depths: str
    states: int


def bars(layers: Sequence[int]) -> list[Bar]:
    """A bar for each depth or, where there are many, for each equal run of depths."""
    run = ceil(len(layers) / MAX_BARS)
    spans = (range(len(layers))[first : first + run] for first in range(0, len(layers), run))
    return [
        Bar(f"{span[0]:,}" + f" to {span[-1]:,}" * (len(span) > 1), sum(layers[i] for i in span))
        for span in spans
    ]


def axis_name(layers: Sequence[int]) -> str:
    run = ceil(len(layers) / MAX_BARS)
    return "moves from the start" + f", {run:,} depths to a bar" * (run > 1)


def depth_chart(layers: list[int]) -> str:
    """Inline SVG that takes its text colour from the page around it."""
    columns = bars(layers)
    tallest = max(columns, key=lambda bar: bar.states)
    pitch = min((_WIDTH - 60) / len(columns), 56)
    left, floor = (_WIDTH - pitch * len(columns)) / 2, _HEIGHT - _BOTTOM
    names = [bar.depths.split()[0] for bar in columns]
    name_every = ceil((7 * len(names[-1]) + 8) / pitch)
    counts_fit = 6.5 * len(f"{tallest.states:,}") < pitch
    parts = []
    for index, bar in enumerate(columns):
        middle = left + (index + 0.5) * pitch
        height = max(1, (floor - _TOP) * bar.states / tallest.states)
        parts.append(
            f'<rect x="{middle - 0.42 * pitch:.1f}" y="{floor - height:.1f}" '
            f'width="{0.84 * pitch:.1f}" height="{height:.1f}" fill="#4f86e0">'
            f"<title>depth {bar.depths}: {counted(bar.states, 'state')}</title></rect>"
        )
        if counts_fit or bar is tallest:
            parts.append(_text(middle, floor - height - 5, f"{bar.states:,}"))
        if index % name_every == 0:
            parts.append(_text(middle, floor + 14, names[index]))
    parts.append(_text(_WIDTH / 2, _HEIGHT - 4, axis_name(layers)))
    return (
        f'<svg class="chart" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        f'aria-label="States by depth: most, {tallest.states:,}, at depth {tallest.depths}" '
        f'style="width:100%;max-width:{_WIDTH}px;font:11px sans-serif" fill="currentColor" '
        f'text-anchor="middle">{"".join(parts)}</svg>'
    )


def _text(x: float, y: float, text: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}">{text}</text>'
