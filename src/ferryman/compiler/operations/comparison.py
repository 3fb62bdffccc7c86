"""Equality, order, identity and membership."""

import operator
from collections.abc import Callable
from enum import Enum
from typing import Any

from .. import conforming, flow, sharing
from ..context import fail, guard
from ..equality import compares_by_fields
from ..obstacles import Forbidden
from ..prelude import sequences as prelude
from ..shapes.base import Const, Value, describe
from ..shapes.choice import Choice, simplified, things_of
from ..shapes.heap import Heap
from ..shapes.integer import FALSE, TRUE, Int, literal, maximum, select
from ..shapes.packed import Packed
from ..shapes.record import Record, comparable
from ..shapes.references import Reference
from . import attributes, calls, iteration, lookup, numbers, operators, sequences, sets, tabulate

type Operator = Callable[[Any, Any], Any]

LATIN = set(map(chr, range(256)))
MIRRORED: dict[Any, Any] = {
    operator.eq: operator.eq,
    operator.ne: operator.ne,
    operator.lt: operator.gt,
    operator.le: operator.ge,
    operator.gt: operator.lt,
    operator.ge: operator.le,
}


def compare(operation: Operator, a: Value, b: Value) -> Value:
    if operation is operator.ne and not any(attributes.has_own(v, "__ne__") for v in (a, b)):
        return simplified(equal(a, b).negated())
    if a.kind is int and b.kind is int:
        return simplified(numbers.compare(operation, a, b))
    name = operators.dunder(operation)
    if result := operators.folded(operation, name, a, b):
        return result
    if a.kind is None or b.kind is None:
        return flow.by_kind(lambda x, y: compare(operation, x, y), a, b)
    if operation is operator.eq and (fields := all_fields(a, b)):
        return compare(operation, *fields)
    if result := operators.overloaded((name, operators.dunder(MIRRORED[operation])), a, b):
        return result
    if numbers.is_number(a) and numbers.is_number(b):
        return simplified(numbers.compare(operation, a, b))
    if sets.is_set(a) and sets.is_set(b):
        return simplified(sets.compare(operation, a, b))
    if a.kind is b.kind and attributes.is_generated(a.kind, name):
        a, b = attributes.compared_fields(a), attributes.compared_fields(b)
    if operation is operator.eq:
        return simplified(same_contents(a, b))
    if sequences.is_sequence(a) and sequences.is_sequence(b) and comparable(a.kind, b.kind):
        if a.kind is str and operators.is_symbolic(a, b):
            return tabulate.table_of(operation, a, b)
        return calls.call(Const(prelude.in_dictionary_order), [Const(operation), a, b])
    return tabulate.table_of(operation, a, b)


def all_fields(a: Value, b: Value) -> list[Value] | None:
    """Both instances as tuples, if their `__eq__` is known to compare just those."""
    records = [x for x in map(iteration.peek, (a, b)) if isinstance(x, Record)]
    names = records[0].names if records and a.kind is b.kind else None
    if not names or any(x.names != names for x in records) or not compares_by_fields(a.kind, names):
        return None
    return [Record(tuple, [attributes.attribute(x, name) for name in names]) for x in (a, b)]


def equal(a: Value, b: Value) -> Int:
    return operators.truth(compare(operator.eq, a, b))


def require_reflexive(item: Value) -> None:
    """Containers find an object by its identity too, which shows if it does not equal itself."""
    inside = iteration.peek(item)
    doubtful = any(issubclass(kind, float | complex) for kind in attributes.kinds_of(item))
    if doubtful and isinstance(inside, Const | Choice):
        doubtful = any(isinstance(t, float | complex) and t != t for t in things_of(inside))
    for part in inside.items if isinstance(inside, Record) and inside.names is None else ():
        require_reflexive(part)
    if doubtful or attributes.has_own(item, "__eq__"):
        guard(equal(item, item), "This does not equal itself.")


def same_contents(a: Value, b: Value) -> Int:
    if isinstance(a, Choice) and isinstance(b, Const | Choice):
        if a.kind is b.kind and all(t == t and type(t).__hash__ for t in a.table.things):
            return lookup.position(a.table, b).equals(lookup.position(a.table, a))
    if not comparable(a.kind, b.kind):
        if any(attributes.has_foreign_equality(value.kind) for value in (a, b)):
            return numbers.integer(tabulate.table_of(operator.eq, a, b))
        return FALSE
    if not sequences.is_sequence(a):
        if a.kind.__eq__ is object.__eq__:
            return identical(a, b)
        return operators.truth(tabulate.table_of(operator.eq, a, b))
    a, b = sharing.contents(a), sharing.contents(b)
    if isinstance(b, Packed) and not isinstance(a, Packed):
        a, b = b, a
    if isinstance(a, Packed) and not isinstance(b, Heap):
        if isinstance(b, Packed) and a.item.key == b.item.key:
            return a.word.equals(b.word) & a.length.equals(b.length)
        return conforming.find(a, b).equals(a.pack(a))
    length, other = sequences.length(a), sequences.length(b)
    if length.known and other.known and (length.lo != other.lo or length.lo <= 16):
        result = length.equals(other)
        for i in range(length.lo if length.lo == other.lo else 0):
            require_reflexive(own := sequences.item_at(a, literal(i)))
            result &= equal(own, sequences.item_at(b, literal(i)))
        return result
    return numbers.integer(calls.call(Const(prelude.same_items), [a, b]))


def is_singleton(value: Value) -> bool:
    """Whether compiled code knows just which object this is."""
    if isinstance(value, Const | Choice):
        by_value = (int, float, complex, str, bytes, tuple, frozenset)
        return all(
            isinstance(thing, bool | Enum) or not isinstance(thing, by_value) or is_cached(thing)
            for thing in things_of(value)
        )
    return value.kind is bool


def is_cached(thing: Any) -> bool:
    """CPython keeps one copy of each small integer and Latin-1 character."""
    return (type(thing) is int and -5 <= thing <= 256) or (type(thing) is str and thing in LATIN)


def identical(a: Value, b: Value) -> Int:
    if operators.is_symbolic(a, b) and (is_singleton(a) or is_singleton(b)):
        return numbers.integer(tabulate.table_of(operator.is_, a, b))
    if a.kind is None or b.kind is None:
        return numbers.integer(flow.by_kind(identical, a, b))
    if a.kind is not b.kind:
        return FALSE
    if a.kind is bool or (a.kind is int and (is_singleton(a) or is_singleton(b))):
        return numbers.integer(a).equals(numbers.integer(b))
    if a is b and isinstance(a, Reference | Const):
        return TRUE
    x, y = (v.contents if isinstance(v, Reference) else v for v in (a, b))
    if isinstance(x, Heap) and isinstance(y, Heap) and a.kind in sharing.RESIZABLE:
        return x.address.equals(y.address)
    for own, inside in ((a, x), (b, y)):
        if isinstance(own, Reference) and not own.frozen and not isinstance(inside, Heap):
            return FALSE
    # An escaped state is rebuilt from its code, so the interpreter could not tell either.
    raise Forbidden(f"Compiled code does not track which object {describe(a)} is.", "Use `==`")


def position(items: Value, item: Value) -> Int:
    """Where an item first stands in a sequence, or -1."""
    if items.kind is None:
        return numbers.integer(flow.by_kind(position, items, item))
    require_reflexive(item)
    inside = sharing.contents(items)
    if isinstance(inside, Record) and all(isinstance(x, Const) for x in inside.items):
        if inside.names is None and len(inside.items) > 2:
            inside = Const(tuple(things_of(x)[0] for x in inside.items))
    if isinstance(inside, Const) and len(inside.thing) > 2:
        table = sequences.table_of(inside)
        if not any(attributes.owns(kind, "__eq__") for kind in table.kinds - {item.kind}):
            return lookup.position(table, item)
    if isinstance(inside, Packed):
        code = conforming.find(inside.item, item)
        return select(code >= 0, inside.position(maximum(code, literal(0))), literal(-1))
    return numbers.integer(calls.call(Const(prelude.first_position), [items, item]))


def contains(items: Value, item: Value) -> Int:
    if isinstance(items, Const | Choice):
        for thing in things_of(items)[:1]:
            attributes.note_inspected(thing)
    if result := operators.folded(operator.contains, "__contains__", items, item):
        return numbers.integer(result)
    if items.kind is None:
        return numbers.integer(flow.by_kind(contains, items, item))
    require_reflexive(item)
    if method := attributes.special(items, "__contains__"):
        return operators.truth(calls.call(method, [items, item]))
    if sets.is_set(items):
        return sets.contains(items, item)
    if not sequences.is_sequence(items):
        if hasattr(items.kind, "__contains__"):
            return operators.truth(tabulate.table_of(operator.contains, items, item))
        if not hasattr(items.kind, "__iter__"):
            fail(f"There is nothing inside {describe(items)}.")
        return numbers.integer(calls.call(Const(prelude.yields), [items, item]))
    inside = sharing.contents(items)
    if isinstance(inside, Record) and len(inside.items) <= 8:
        found = FALSE
        for own in inside.items:
            found |= equal(own, item)
        return found
    if isinstance(inside, Heap):
        return numbers.integer(calls.call(Const(prelude.yields), [items, item]))
    return position(items, item) >= 0
