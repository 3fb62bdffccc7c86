"""Users' states and actions as text of a size that a page or picture can hold."""

from ferryman.views.text import visible

MAX_LINES = 60
MAX_COLUMNS = 200


def line(value: object) -> str:
    text = str(value)
    return visible(text if len(text) <= MAX_COLUMNS else text[: MAX_COLUMNS - 1] + "…")


def block(text: str) -> str:
    lines = text.rstrip("\n").split("\n")
    if len(lines) > MAX_LINES:
        lines[MAX_LINES - 1 :] = ["…"]
    return "\n".join(map(line, lines))
