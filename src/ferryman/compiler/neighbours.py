"""Guesses at the members of a set that the samples have not shown yet."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any

from .equality import compares_by_fields, has_own_equality
from .evidence import are_only_items
from .shapes.bitset import MOST_MEMBERS
from .shapes.record import Record, attributes_of

FREE = 64  # members, since they fit a word


def with_neighbours(members: list[Any], generosity: int) -> list[Any]:
    """Fill the gaps between numbers, and combine the parts of records, if that adds few."""
    most = min(max(FREE << generosity, len(members) * (2 + 2 * generosity)), MOST_MEMBERS)
    for margin in (1, 0.5, 0.25, 0) if generosity else (0.25, 0):
        with suppress(Exception):  # the user's `__hash__` may not take a made-up member
            if found := spanned(members, margin, most):
                return list(dict.fromkeys([*members, *found]))
    return members


def spanned(things: Sequence[Any], margin: float, most: int) -> list[Any] | None:
    """All that lies between these, and a share as much beyond. None if it is too much."""
    kind = type(things[0])
    if any(type(thing) is not kind for thing in things):
        return list(dict.fromkeys(things))
    if kind is int:
        lo, hi = min(things), max(things)
        reach = int((hi - lo + 1) * margin)
        lo, hi = (lo - reach if lo < 0 else max(lo - reach, 0)), hi + reach
        return list(range(lo, hi + 1)) if hi - lo < most else None
    names, rows = parts_of(things)
    if len(set(map(len, rows))) != 1:
        return list(dict.fromkeys(things))
    axes = [spanned(column, margin, most) or () for column in zip(*rows, strict=True)]
    if prod(map(len, axes)) > most:
        return None
    return list(map(Record(kind, [], names).build, product(*axes)))


def parts_of(things: Sequence[Any]) -> tuple[tuple[str, ...] | None, Sequence[Sequence[Any]]]:
    """The names of their parts, and a row of parts for each: no rows, if they have none."""
    kind: Any = type(things[0])
    if issubclass(kind, tuple) and not has_own_equality(kind) and are_only_items(things):
        return None, things
    if kind is complex and all(z.real.is_integer() and z.imag.is_integer() for z in things):
        return ("imag", "real"), [(int(z.imag), int(z.real)) for z in things]
    if has_own_equality(kind) and kind.__new__ is object.__new__:
        rows = [attributes_of(thing) for thing in things]
        names = tuple(rows[0])
        if all(tuple(row) == names for row in rows) and compares_by_fields(kind, names):
            return names, [list(row.values()) for row in rows]
    return None, []
