"""Users' states and actions as text of a size that a page or picture can hold."""

from textwrap import wrap

from ferryman.views.text import visible

MAX_LINES = 60
MAX_COLUMNS = 200
MAX_UNWRAPPED, WRAPPED_COLUMNS = 120, 60  # for a state that is one long line


def line(value: object) -> str:
    text = str(value)
    return visible(text if len(text) <= MAX_COLUMNS else text[: MAX_COLUMNS - 1] + "…")


def block(text: str) -> str:
    lines = text.rstrip("\n").split("\n")
    if len(lines) == 1 and len(lines[0]) > MAX_UNWRAPPED:
        kept = visible(lines[0][: (MAX_LINES + 1) * WRAPPED_COLUMNS])
        lines = wrap(kept, WRAPPED_COLUMNS, break_on_hyphens=False)
    if len(lines) > MAX_LINES:
        lines[MAX_LINES - 1 :] = ["…"]
    return "\n".join(map(line, lines))
