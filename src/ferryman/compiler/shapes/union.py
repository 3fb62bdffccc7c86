"""A value that has one of several unrelated shapes, such as a position or None."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

from .base import Misfit, Value
from .integer import Int, literal, select


class Union(Value):
    """Only the case that the tag names holds anything meaningful."""

    def __init__(self, cases: Sequence[Value], tag: Int | None = None) -> None:
        self.cases = cases
        self.tag = Int("", 0, len(cases) - 1) if tag is None else tag

    @property
    def parts(self) -> Sequence[Value]:
        return self.tag, *self.cases

    def loosened(self) -> Value:
        return Union([case.loosened() for case in self.cases])

    def with_parts(self, parts: Sequence[Any]) -> Value:
        return Union(parts[1:], parts[0])

    @cached_property
    def key(self) -> Hashable:
        return Union, *[case.key for case in self.cases]

    @cached_property
    def starts(self) -> list[int]:
        """Each case has its own run of codes."""
        return list(accumulate((case.count for case in self.cases), initial=0))

    @property
    def count(self) -> int:
        return self.starts[-1]

    def encode(self, thing: Any, exact: bool = True) -> int:
        for case, start in zip(self.cases, self.starts, strict=False):
            try:
                return start + case.encode(thing, exact)
            except Misfit:
                continue
        raise Misfit

    def decode(self, code: int) -> Any:
        tag = sum(code >= start for start in self.starts[1:-1])
        return self.cases[tag].decode(code - self.starts[tag])

    def pack(self, value: Union) -> Int:
        code = literal(0)
        for tag in range(value.tag.lo, value.tag.hi + 1):
            own = self.cases[tag].pack(value.cases[tag]) + self.starts[tag]
            code = own if tag == value.tag.lo else select(value.tag.equals(tag), own, code)
        return code

    def unpack(self, code: Int) -> Value:
        tag = sum((code >= start for start in self.starts[1:-1]), literal(0))
        cases = []
        for i, case in enumerate(self.cases):
            own = select(tag.equals(i), code - self.starts[i], literal(0))
            cases.append(case.unpack(own.assume(0, case.count - 1)))
        return Union(cases, tag)

    @property
    def meaning(self) -> str:
        return ", or ".join(case.meaning for case in self.cases)
