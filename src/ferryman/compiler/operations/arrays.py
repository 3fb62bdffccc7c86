"""Reading one element of a constant NumPy array."""

import sys
from array import array
from typing import Any

from .. import sharing
from ..context import context, guard
from ..shapes.base import Const, Value
from ..shapes.choice import Choice, Table, things_of
from ..shapes.integer import Int, literal, select
from ..shapes.memory import Column
from . import building, numbers


def element(arrays: Value, index: Value) -> Value | None:
    """The scalar at an index, or None if these are not like arrays and an integer for each axis."""
    numpy = sys.modules.get("numpy")
    if numpy is None or arrays.kind is not numpy.ndarray or not isinstance(arrays, Const | Choice):
        return None
    first, *others = things_of(arrays)
    several = building.in_registers(sharing.contents(index)) if index.kind is tuple else None
    indices = several.items if several else [index]
    is_plain = first.dtype.kind in "biufSU" and first.itemsize in (1, 2, 4, 8) and first.size
    if not is_plain or len(indices) != first.ndim or any(i.kind is not int for i in indices):
        return None
    if any((other.shape, other.dtype) != (first.shape, first.dtype) for other in others):
        return None
    place: Int = arrays.index if isinstance(arrays, Choice) else literal(0)
    for given, size in zip(map(numbers.integer, indices), first.shape, strict=True):
        guard(given.within(-size, size - 1), "An index is out of range.", IndexError)
        place = place * size + select(given < 0, given + size, given).assume(0, size - 1)
    key = "elements", arrays.key
    scalars, codes = context.remember(key, lambda: numbered(numpy, things_of(arrays)), arrays)
    return scalars.pick(codes[place])


def numbered(numpy: Any, arrays: Any) -> tuple[Table, Column]:
    """The distinct scalars, told apart by their bits, and which of them each element is."""
    flat = numpy.stack(arrays).ravel()
    _, firsts, codes = numpy.unique(
        flat.view(f"u{flat.itemsize}"), return_index=True, return_inverse=True
    )
    compact = array("I", codes.astype("uint32").tobytes())
    return Table(list(flat[firsts])), Column(compact, (0, len(firsts) - 1))
