"""Layouts: how the states of one problem are packed into integers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from .inference import infer_shape
from .shapes.base import Field, Misfit, Value

__all__ = ["Field", "Layout", "Misfit", "infer_layout"]


class Layout:
    """Equal states have equal codes, and others differ. The three methods also compile."""

    def __init__(self, shape: Value) -> None:
        self.shape = shape
        self.bits = shape.bits

    def encode(self, state: Any) -> int:
        return self.shape.encode(state)

    def decode(self, code: int) -> Any:
        return self.shape.decode(code)

    def find(self, value: Any) -> int:
        """The code of the state that equals this value, or -1."""
        try:
            return self.shape.encode(value, exact=False)
        except Misfit:
            return -1

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        return tuple(self.shape.fields("state", 0))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and self.shape.key == other.shape.key

    def __hash__(self) -> int:
        return hash(self.shape.key)


def infer_layout(samples: Sequence[Any], generosity: int = 0, source: Any = None) -> Layout:
    """A layout that holds the samples, given in the order met. Raises NotCompilable.

    `source` is the function that made them, among whose constants may be more objects like theirs.
    """
    return Layout(infer_shape(samples, generosity, source))
