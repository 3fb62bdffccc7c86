"""Where each variable lives in a state, which is one int."""

from collections.abc import Iterable
from typing import NamedTuple

from ferryman.formats.pddl.task import Fact, Task

WINDOW_BITS = 8


class Field(NamedTuple):
    shift: int  # in the state
    mask: int
    window: int
    offset: int  # in the window


class Packing:
    """Neighbouring variables form windows, each narrow enough to index a table.

    Derived variables follow from the rest, so they have windows but are no part of a state.
    """

    def __init__(self, task: Task, relevant: set[int]) -> None:
        self.fields: dict[int, Field] = {}
        self.windows: list[list[int]] = []  # the variables of each, lowest first
        self.widths: list[int] = []
        self.bits = 0

        # Irrelevant variables go on top, where they cost nothing for as long as they are constant.
        basic = [index for index, variable in enumerate(task.variables) if not variable.derived]
        self._place(task, sorted(basic, key=lambda v: (v not in relevant, task.variables[v].size)))
        self.slices = tuple(
            (self.fields[window[0]].shift, (1 << width) - 1)
            for window, width in zip(self.windows, self.widths, strict=True)
        )
        self.start = self.pack((variable, task.start[variable]) for variable in basic)
        self._place(task, [index for index, v in enumerate(task.variables) if v.derived])

    def _place(self, task: Task, variables: list[int]) -> None:
        for variable in variables:
            width = (task.variables[variable].size - 1).bit_length()
            if variable == variables[0] or self.widths[-1] + width > WINDOW_BITS:
                self.windows.append([])
                self.widths.append(0)
            window = len(self.windows) - 1
            self.fields[variable] = Field(self.bits, (1 << width) - 1, window, self.widths[window])
            self.windows[window].append(variable)
            self.widths[window] += width
            self.bits += width

    def pack(self, facts: Iterable[Fact]) -> int:
        return sum([value << self.fields[variable].shift for variable, value in facts])

    def mask(self, variables: Iterable[int]) -> int:
        return sum([self.fields[v].mask << self.fields[v].shift for v in variables])

    def probe(self, fact: Fact) -> tuple[int, int, int]:
        """The window, mask and bits for which `windows[window] & mask == bits` tests a fact."""
        _, mask, window, offset = self.fields[fact[0]]
        return window, mask << offset, fact[1] << offset

    def value(self, state: int, variable: int) -> int:
        return state >> self.fields[variable].shift & self.fields[variable].mask
