"""Plain text for states, actions and solutions. Nothing here needs Rich for ordinary text."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from ferryman.problem import Problem
    from ferryman.results import Solution, Stats

START_ROW = "INITIALIZE"


def visible(text: str) -> str:
    """The text with control characters as escapes, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    # Joiners are not printable by Python's lights, but Persian and emoji need them.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else repr(c)[1:-1] for c in text)


def visible_lines(text: str) -> str:
    return "\n".join(map(visible, text.split("\n")))


def state_lines(problem: Problem, state: Any) -> list[str]:
    return [visible(line) for line in problem.text(state).rstrip("\n").split("\n")]


def state_line(problem: Problem, state: Any) -> str:
    """A state squeezed onto one line, with slashes between its rows."""
    return " / ".join(" ".join(line.split()) for line in state_lines(problem, state))


def action_text(action: Any) -> str:
    return visible(str(action))


def number(value: float) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def width(text: str) -> int:
    """The columns that the text takes on a terminal."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def pad(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def work_text(stats: Stats) -> str:
    engine = "natively" if stats.engine == "native" else "in the interpreter"
    return f"{counted(stats.expanded, 'state')} expanded {engine}, {stats.seconds:.3f} s"


def has_costs(costs: Sequence[float]) -> bool:
    return any(cost != 1 for cost in costs)


def step_lines(
    problem: Problem, states: Sequence[Any], actions: Sequence[Any], costs: Sequence[float]
) -> Iterator[str]:
    """Numbered steps. A state of one line stands beside its move, a taller one below it."""
    labels = [START_ROW, *map(action_text, actions)]
    if problem.form != "moves":  # then an action only repeats its state
        labels = [""] * len(states)
    if has_costs(costs):
        prices = ["", *(f"+{number(cost)}" for cost in costs)]
        widest = max(map(width, labels))
        labels = [f"{pad(a, widest)} {b}".strip() for a, b in zip(labels, prices, strict=True)]
    drawings = [state_lines(problem, state) for state in states]
    tall = any(len(lines) > 1 for lines in drawings)
    digits, widest = len(str(len(actions))), max(map(width, labels))
    for step, (label, lines) in enumerate(zip(labels, drawings, strict=True)):
        if tall:
            yield f"{step:{digits}}  {label}".rstrip()
            yield from (" " * (digits + 2) + line for line in lines)
            yield ""
        else:
            yield f"{step:{digits}}  " + (pad(label, widest + 2) if widest else "") + lines[0]


def size_text(solution: Solution) -> str:
    cost = f", cost {number(solution.cost)}" if has_costs(solution.costs) else ""
    return counted(solution.length, "move") + cost


def summary(solution: Solution) -> str:
    size = size_text(solution)
    verdict = "optimal" if solution.optimal else "perhaps not optimal"
    return f"Solved in {size} ({verdict}). {solution.strategy}: {work_text(solution.stats)}."


def solution_text(solution: Solution) -> str:
    steps = step_lines(solution.problem, solution.states, solution.actions, solution.costs)
    return "\n".join([*steps, summary(solution)])
