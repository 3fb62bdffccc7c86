"""Bounds the length of `row[:i] + middle + row[i + 1:]`, and of longer chains like it.

By their intervals both slices could be the whole row, so each edit would double the bits needed.
Slices taken in order cannot overlap unless an index is negative or misordered, and that escapes.
"""

from typing import NamedTuple

from .context import context
from .shapes.integer import Int

OVERLAP = "These slices overlap, so that together they are longer than the whole."


class Stretch(NamedTuple):
    """Slices of a row, from one index to another, with so many more items put among them."""

    whole: Int  # the row's length
    start: Int | None
    stop: Int | None
    added: int = 0


def note_slice(length: Int, stretch: Stretch) -> None:
    if not length.known:
        context.stretches[length.reg] = stretch


def joined_length(first: Int, second: Int) -> Int:
    """The length of two sequences put together."""
    total, before, after = first + second, *(context.stretches.get(n.reg) for n in (first, second))
    if before is None or first.known:
        return total
    gap = None if after is None else gap_between(before, after)
    if after is None or gap is None:
        stretch = before._replace(added=before.added + second.hi)
    else:
        stretch = before._replace(stop=after.stop, added=before.added + after.added - gap)
        total = total.checked(0, before.whole.hi + stretch.added, OVERLAP)
    note_slice(total, stretch)
    return total


def gap_between(before: Stretch, after: Stretch) -> int | None:
    """How many items are sure to be skipped, or None if their indices seem unrelated."""
    stop, start = before.stop, after.start
    if stop is None or start is None or before.whole.key != after.whole.key:
        return None
    (base, earlier), (other, later) = (context.sums.get(n.reg, (n, 0)) for n in (stop, start))
    if base.reg != other.reg or stop.known or later < earlier:
        return None
    return later - earlier if stop.lo >= 0 and start.hi <= after.whole.lo else 0
