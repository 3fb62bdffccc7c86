"""What all sequences share."""

import operator
from collections import deque
from typing import Any

from ..intrinsics import any_order, escape
from . import native
from .registry import methods_of


@methods_of(tuple, list, deque, bytes, bytearray)
class Sequence:
    def index(self: Any, item: Any, start: Any = None, stop: Any = None) -> Any:
        check_sought(self, item)
        if start is None:
            found = native.position(self, item)
        else:
            first = len(self) - len(self[start:])
            found = first + self[start:stop].index(item)
        if found < 0:
            raise ValueError
        return max(found, 0)

    def count(self: Any, item: Any) -> Any:
        check_sought(self, item)
        native.require_reflexive(item)
        total = 0
        for own in self:
            total += own == item
        return total


@methods_of(bytes, bytearray)
class Bytes:
    def __contains__(self: Any, item: Any) -> Any:
        if isinstance(item, bytes | bytearray):
            return any(self[i : i + len(item)] == item for i in range(len(self) + 1))
        check_sought(self, item)
        return native.position(self, item) >= 0


def check_sought(items: Any, item: Any) -> None:
    """Bytes can also be searched for a run of bytes, which is left to the interpreter."""
    if isinstance(items, bytes | bytearray) and not (isinstance(item, int) and 0 <= item < 256):
        escape()


def first_position(items: Any, item: Any) -> Any:
    for i in native.positions(items):
        if native.at(items, i) == item:
            return i
    return -1


def yields(items: Any, item: Any) -> bool:
    for own in any_order(items):  # noqa: SIM110
        if own == item:
            return True
    return False


def same_items(a: Any, b: Any) -> bool:
    if len(a) != len(b):
        return False
    for i in native.positions(a):
        native.require_reflexive(own := native.at(a, i))
        if own != b[i]:
            return False
    return True


def in_dictionary_order(compare: Any, a: Any, b: Any) -> Any:
    for i in range(min(len(a), len(b))):
        x, y = native.at(a, i), native.at(b, i)
        native.require_reflexive(x)
        if x != y:
            return compare(x, y)
    return compare(len(a), len(b))


def repeated(items: Any, times: Any) -> Any:
    return [item for _ in range(times) for item in items]


def span(items: Any, first: Any, last: Any) -> Any:
    return [native.at(items, i) for i in range(first, last)]


def slice_range(size: Any, start: Any, stop: Any, step: Any) -> Any:
    step = 1 if step is None else step
    low, high = (0, size) if step > 0 else (-1, size - 1)

    def clamped(end: Any, default: Any) -> Any:
        if end is None:
            return default
        return max(operator.index(end) + size, low) if end < 0 else min(operator.index(end), high)

    return range(
        clamped(start, low if step > 0 else high), clamped(stop, high if step > 0 else low), step
    )


def strided(items: Any, start: Any, stop: Any, step: Any) -> Any:
    return [items[i] for i in slice_range(len(items), start, stop, step)]
