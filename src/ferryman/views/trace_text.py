"""A trace as the textbooks print it: the order visited, the open and closed lists, the tree."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from ferryman.problem import Problem
from ferryman.results import Step
from ferryman.views.reports import table_lines
from ferryman.views.text import action_text, counted, number, state_line, step_lines, width

LONGEST_NAME = 16  # states with longer text are numbered, so that lists of them stay readable
LONGEST_LIST = 60


class TraceText:
    """Draws the steps of one trace. `columns` is the terminal's width, or None for no wrapping."""

    def __init__(self, problem: Problem, steps: Sequence[Step], columns: int | None) -> None:
        self.problem, self.steps, self.columns = problem, steps, columns
        self.key = problem.state_key or (lambda state: state)
        self.texts: dict[Any, str] = {}
        children = (state for step in steps for _, _, state in step.children)
        for state in (*(step.state for step in steps), *problem.starts, *children):
            if self.key(state) not in self.texts:
                self.texts[self.key(state)] = state_line(problem, state)
        self.numbered = any(width(text) > LONGEST_NAME for text in self.texts.values())
        self.names = {
            key: f"s{index}" if self.numbered else f"<{text}>" if _ambiguous(text) else text
            for index, (key, text) in enumerate(self.texts.items())
        }

    def table(self) -> Iterator[str]:
        rows: list[Sequence[str]] = []
        for index, step in enumerate(self.steps, 1):
            lists = (self._list(step.open), self._list(step.closed))
            cells = [[str(index)], [self._visit(step)], *map(self._wrap, lists)]
            rows += zip_longest(*cells, fillvalue="")
        yield from table_lines(("step", "state", "open", "closed"), rows, "><<<")

    def tree(self) -> Iterator[str]:
        """Each node with the step that took it; one with no number is still on the open list."""
        taken = {step.node: (index, step) for index, step in enumerate(self.steps, 1)}
        roots = [step for step in self.steps if step.parent is None]
        pending: list[tuple[Any, ...]] = [
            ("", "", step.node, None, step.state) for step in reversed(roots)
        ]
        while pending:
            branch, indent, node, action, state = pending.pop()
            label = self.texts[self.key(state)]
            if node in taken:
                index, step = taken[node]
                label += f"{'*' * step.repeated} [{index}]{' goal' * step.is_goal}"
                for place, child in enumerate(reversed(step.children)):
                    fork, stem = ("├─ ", "│  ") if place else ("└─ ", "   ")
                    pending.append((indent + fork, indent + stem, *child))
            if branch and self.problem.form == "moves":
                label = f"{action_text(action)}: {label}"
            yield branch + label

    def order(self) -> Iterator[str]:
        if self.numbered:
            yield from (f"{self.names[key]:>4}  {text}" for key, text in self.texts.items())
            yield ""
        repeats = sum(step.repeated for step in self.steps)
        yield f"Order visited ({counted(len(self.steps), 'visit')}, {counted(repeats, 'repeat')}):"
        yield " ".join(map(self._visit, self.steps))

    def solution(self) -> Iterator[str]:
        """The path to the last step."""
        taken = {step.node: step for step in self.steps}
        path = [self.steps[-1]]
        while path[-1].parent is not None:
            path.append(taken[path[-1].parent])
        path.reverse()
        moves = len(path) - 1
        cost = "" if path[-1].cost == moves else f", cost {number(path[-1].cost)}"
        yield f"Solution ({counted(moves, 'move')}{cost}):"
        states, actions = [step.state for step in path], [step.action for step in path[1:]]
        yield from step_lines(self.problem, states, actions, ())

    def _visit(self, step: Step) -> str:
        return self.names[self.key(step.state)] + "*" * step.repeated

    def _list(self, states: Sequence[Any]) -> str:
        names = [self.names[self.key(state)] for state in states[:LONGEST_LIST]]
        if len(states) > LONGEST_LIST:
            names.append(f"and {len(states) - LONGEST_LIST:,} more")
        return " ".join(names)

    def _wrap(self, text: str) -> list[str]:
        if self.columns is None:
            return [text]
        name = max(5, *map(width, self.names.values()))
        return textwrap.wrap(text, max(name, (self.columns - name - 12) // 2))


def _ambiguous(text: str) -> bool:
    """Whether a list of such states would not show where one ends."""
    return " " in text and text[0] + text[-1] not in ("()", "[]", "{}")
