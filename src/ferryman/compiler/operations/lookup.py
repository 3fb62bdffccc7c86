"""Finding a run-time value among constants: the keys of a dict, a set's members, a string."""

from collections.abc import Iterable, Sequence
from numbers import Number
from operator import or_
from typing import Any

from .. import conforming, flow, joining, sharing
from ..context import context
from ..equality import compares_by_fields, has_own_equality
from ..obstacles import Unsupported
from ..prelude import hashing
from ..shapes.base import Const, Misfit, Value, describe
from ..shapes.choice import Choice, Table, same_types
from ..shapes.floating import Float
from ..shapes.heap import Heap
from ..shapes.integer import Int, literal, whole_number
from ..shapes.memory import Column
from ..shapes.record import Record, attributes_of, comparable, same_number
from . import calls, numbers, tabulate

DENSE_CODES = 1 << 16


def position(table: Table, value: Value, exact: bool = False) -> Int:
    """Where the value first stands in the table, or -1."""
    value = sharing.contents(value)
    if isinstance(value, Const | Choice):
        found = tabulate.table_of(place_of, Const(table), value, Const(exact))
        return numbers.integer(found)
    if value.kind is None:
        return numbers.integer(flow.split(value, lambda case: position(table, case, exact)))
    index = table.derive(("index", value.kind, exact), lambda: Index(table, value.kind, exact))
    if index.shape is None:
        return literal(-1)
    place = conforming.find(index.shape, value, index.place)
    return place.assume(-1, len(table) - 1)


def place_of(table: Table, thing: Any, exact: bool) -> int:
    try:
        place = table.equals.get(thing, -1)
    except TypeError:
        place = list(table.things).index(thing) if thing in table.things else -1
    return -1 if exact and place >= 0 and not same_types(thing, table.things[place]) else place


class Index:
    """The constants that could equal a value of one type, by their codes in a shape made to fit."""

    def __init__(self, table: Table, kind: type, exact: bool) -> None:
        for other in table.kinds - {kind}:
            is_odd = other.__module__ == "numpy" and not issubclass(other, Number | str)
            if is_odd or has_own_equality(other) or has_own_equality(kind):
                raise Unsupported(f"This compares a {kind.__name__} with a {other.__name__}.")
        keys = {}
        for place in reversed(range(len(table))):
            thing = table.things[place]
            if type(thing) is kind and kind in (int, str, tuple):
                keys[place] = thing
            elif type(thing) is kind or (not exact and comparable(type(thing), kind)):
                try:
                    keys[place] = like(kind, thing)
                except Misfit:
                    continue
        self.shape = self.dense = None
        if keys:
            self.shape = shape = key_shape(list(keys.values()))
            places = dict(zip(codes_of(shape, list(keys.values())), keys, strict=True))
            if shape.count <= max(DENSE_CODES, 8 * len(places)):
                dense = [-1] * shape.count
                for code, place in places.items():
                    dense[code] = place
                self.dense = Column(dense)
            else:
                self.hashed = Const(hashing.CodeTable(places, shape.bits))

    def place(self, code: Int) -> Int:
        if self.dense:
            return self.dense[code.assume(0, len(self.dense.numbers) - 1)]
        return numbers.integer(calls.call(Const(hashing.CodeTable.find), [self.hashed, code]))


def codes_of(shape: Value, things: Sequence[Any]) -> Iterable[int]:
    """Encode things that the shape was made from, a column at a time, since there may be many."""
    if isinstance(shape, Choice):
        return map(shape.table.equals.__getitem__, things)
    if isinstance(shape, Int):
        return map((-shape.lo).__add__, things)
    if not isinstance(shape, Record) or shape.names is not None:
        return [shape.encode(thing, exact=False) for thing in things]
    codes: Iterable[int] = [0] * len(things)
    for (item, offset, _), column in zip(shape.places, zip(*things, strict=True), strict=True):
        codes = map(or_, codes, map((1 << offset).__mul__, codes_of(item, column)), strict=True)
    return codes


def like(kind: type, thing: Any) -> Any:
    """An equal thing, of one plain type for all that are comparable with `kind`."""
    if kind in (int, bool):
        return whole_number(thing)
    if issubclass(kind, Number):
        return same_number(kind, thing)
    if isinstance(thing, str):
        return "".join(thing)
    base = next((b for b in (tuple, frozenset, bytes) if isinstance(thing, b)), None)
    return base(thing) if base and type(thing) is not base else thing


def key_shape(things: list[Any]) -> Value:
    kind = type(things[0])
    if has_own_equality(kind) and not compares_by_fields(kind, tuple(attributes_of(things[0]))):
        raise Unsupported(f"The `__eq__` of {kind.__name__} does more than compare all its fields.")
    shape = joining.structure(things, ("keys", id(things)))
    if isinstance(shape, Heap) or not is_exact(shape):
        raise Unsupported(f"Compiled code cannot look up {describe(shape)} among these constants.")
    context.tables.append(things)
    return shape


def is_exact(shape: Value) -> bool:
    if isinstance(shape, Record):
        return all(map(is_exact, shape.items))
    return isinstance(shape, Float) or joining.is_packable(shape)
