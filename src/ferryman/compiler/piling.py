"""Finds the parts of a state that are better packed as `Piles`."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from .evidence import is_growing
from .shapes.base import Value
from .shapes.integer import Int, literal
from .shapes.packed import Packed
from .shapes.piles import Piles
from .shapes.record import Record, attributes_of

WORD = 64
MOST_UNPACKED_BITS = 1024


def piled(shape: Value, things: Sequence[Any], generosity: int) -> Value:
    """The shape, with `Piles` wherever rows only pass items around and that saves much room."""
    if isinstance(shape, Record) and shape.kind is not complex and shape.items:
        if len({item.key for item in shape.items}) > 1 or shape.names is not None:
            rows = things if shape.names is None else [attributes_of(t).values() for t in things]
            if not any(isinstance(item, Record | Packed) for item in shape.items):
                return shape
            columns = zip(shape.items, zip(*rows, strict=True), strict=True)
            return shape.with_parts([piled(*column, generosity) for column in columns])
        row, length = shape.items[0], literal(len(shape.items))
    elif isinstance(shape, Packed):
        row, length = shape.item, shape.length
    else:
        return shape
    if not isinstance(row, Packed) or row.length.known or shape.bits <= WORD:
        return shape
    totals = [sum(map(len, thing)) for thing in things]
    if is_growing(totals):
        return shape
    items, heights = max(totals), list(map(len, chain.from_iterable(things)))
    tallest, most_rows = min(row.length.hi, items), length.hi
    # The total bounds what the samples only hint at.
    if items * items * row.step <= MOST_UNPACKED_BITS:
        tallest = items if generosity or is_growing(heights) else tallest
        most_rows = items if min(heights) > 0 and not length.known else most_rows
    piles = Piles(
        shape.kind,
        Packed(row.kind, row.item, Int("", 0, tallest)),
        Int("", length.lo, most_rows),
        items,
    )
    return piles if 2 * piles.bits <= shape.bits else shape
