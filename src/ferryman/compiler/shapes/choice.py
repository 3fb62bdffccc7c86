"""Symbols: a value that is one of a table of constants, picked by a run-time index."""

import reprlib
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import repeat
from math import isqrt
from typing import Any, cast

from ..context import context
from ..obstacles import Unsupported
from .base import Const, Misfit, Value, are_own_identities, identity
from .floating import Float, float_bits
from .integer import Int, literal
from .memory import Column

LARGE_TABLE = 1 << 14
WIDEST_LISTING = 50  # characters


class Table:
    """Constants in a fixed order, with whatever has been worked out about them."""

    is_in_layout = False

    def __init__(self, things: Sequence[Any]) -> None:
        self.things = things

    def __len__(self) -> int:
        return len(self.things)

    @cached_property
    def kinds(self) -> set[type]:
        return set(map(type, self.things))

    @cached_property
    def is_plain(self) -> bool:
        return are_own_identities(self.things)

    @cached_property
    def identities(self) -> list[Hashable]:
        return list(self.things if self.is_plain else map(identity, self.things))

    @cached_property
    def key(self) -> Hashable:
        return tuple(self.identities) if len(self) <= 256 else self

    @cached_property
    def places(self) -> dict[Hashable, int]:
        """Where each thing first stands, by identity."""
        if self.is_plain:
            return self.equals
        return dict(zip(reversed(self.identities), range(len(self) - 1, -1, -1), strict=True))

    @cached_property
    def equals(self) -> dict[Any, int]:
        """Where each thing first stands, by equality."""
        return dict(zip(reversed(self.things), range(len(self) - 1, -1, -1), strict=True))

    def derive[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """Compute once, for this compilation."""
        return context.remember((self, key), make)

    def starts_with(self, other: Table) -> bool:
        if self is other or len(other) > len(self):
            return self is other
        return self.identities[: len(other)] == other.identities

    def extended(self, other: Table) -> Table:
        """Old things keep their places, so that old codes stay right."""
        if self is other:
            return self
        places = self.places
        pairs = zip(other.identities, other.things, strict=True)
        new = {key: thing for key, thing in pairs if key not in places}
        if not new:
            return self
        if other.starts_with(self):
            return other
        return self.derive(("with", other), lambda: Table([*self.things, *new.values()]))

    def united(self, other: Table) -> Table:
        """Like `extended`, for the members of sets, which are the same when they are equal."""

        def make() -> Table:
            equals = self.equals
            for thing in other.things:
                if thing in equals and not same_types(thing, self.things[equals[thing]]):
                    raise Unsupported("This set mixes equal members of different types.")
            new = [thing for thing in other.equals if thing not in equals]
            return Table([*self.things, *reversed(new)]) if new else self

        return self if self is other else self.derive(("and", other), make)

    def distinct(self) -> Table:
        return self.without_repeats or self

    @cached_property
    def without_repeats(self) -> Table | None:
        if self.is_plain:
            things = list(dict.fromkeys(self.things))
        else:
            things = [self.things[i] for i in sorted(self.places.values())]
        if len(things) == len(self):
            return None
        table = Table(things)
        vars(table).update(kinds=self.kinds, is_plain=self.is_plain, without_repeats=None)
        return table

    @cached_property
    def seems_to_repeat(self) -> bool:
        """A sample of this size will show it, if half the things of a large table are repeats."""
        if len(self) <= LARGE_TABLE:
            return True
        return Table(self.things[:: isqrt(len(self)) // 8 | 1]).without_repeats is not None

    def renumber(self, index: Int, other: Table) -> Int:
        """The place of each thing in another table, or -1."""
        if other.starts_with(self):
            return index
        places = map(other.places.get, self.identities, repeat(-1))
        return self.derive(("in", other), lambda: Column(list(places)))[index]

    def pick(self, index: Int) -> Value:
        """The thing at an index that is known to be in range."""
        index = index.assume(0, len(self) - 1)
        if index.known:
            return Const(self.things[index.lo])
        if self.kinds in ({int}, {bool}):
            number = self.derive("column", lambda: Column(self.things))[index]
            return simplified(number.truth() if self.kinds == {bool} else number)
        if self.kinds == {float}:
            codes = self.derive("column", lambda: Column(list(map(float_bits, self.things))))
            return Float("").unpack(codes[index])
        distinct = self.distinct() if self.seems_to_repeat else self
        if len(distinct) == 1:
            return Const(self.things[0])
        if 2 * len(distinct) <= len(self):
            return Choice(distinct, self.renumber(index, distinct))
        return Choice(self, index)


class Choice(Value):
    def __init__(self, table: Table, index: Int | None = None) -> None:
        self.table = table
        self.index = Int("", 0, len(table) - 1) if index is None else index
        self.kind = next(iter(table.kinds)) if len(table.kinds) == 1 else None

    @property
    def parts(self) -> Sequence[Value]:
        return (self.index,)

    def loosened(self) -> Value:
        return Choice(self.table)

    def with_parts(self, parts: Sequence[Any]) -> Value:
        return Choice(self.table, parts[0])

    @property
    def key(self) -> Hashable:
        return Choice, self.table.key

    @property
    def count(self) -> int:
        return len(self.table)

    def encode(self, thing: Any, exact: bool = True) -> int:
        table = self.table
        if exact and (code := table.places.get(identity(thing))) is not None:
            return code
        try:
            code = table.equals[thing]
        except TypeError, KeyError:
            raise Misfit from None
        if exact and not same_types(thing, table.things[code]):
            raise Misfit
        return code

    def decode(self, code: int) -> Any:
        return self.table.things[code]

    def pack(self, value: Choice) -> Int:
        return value.index

    def unpack(self, code: Int) -> Value:
        return Choice(self.table, code.assume(0, len(self.table) - 1))

    @property
    def meaning(self) -> str:
        return f"one of {listing(self.table.things)}"


def same_types(a: Any, b: Any) -> bool:
    return type(a) is type(b) and (
        not isinstance(a, tuple) or all(map(same_types, a, b, strict=True))
    )


def listing(things: Sequence[Any]) -> str:
    shown = [str(t) if hasattr(t, "_name_") else reprlib.repr(t) for t in things[:8]]
    while len(shown) > 1 and len(", ".join(shown)) > WIDEST_LISTING:
        shown.pop()
    rest = len(things) - len(shown)
    return ", ".join(shown) + (f" and {rest:,} more" if rest else "")


def as_choice(value: Const | Choice) -> Choice:
    if isinstance(value, Choice):
        return value
    table = context.remember(("alone", value.key), lambda: Table([value.thing]), value)
    return Choice(table, literal(0))


def simplified(value: Value) -> Value:
    """A constant, if the registers can hold only one thing."""
    if isinstance(value, Int) and value.lo == value.hi:
        return Const(value.kind(value.lo))
    if isinstance(value, Choice) and value.index.known:
        return Const(value.table.things[value.index.lo])
    return value


def things_of(value: Value) -> Sequence[Any]:
    """Everything that a constant or a choice could be."""
    return [value.thing] if isinstance(value, Const) else cast("Choice", value).table.things
