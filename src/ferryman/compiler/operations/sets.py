"""Sets: a bit for each possible member where they can be listed, and otherwise a list in the arena.

A set written out as `{a, b}` stays a record, perhaps with repeats, until that matters.
"""

import operator
from collections.abc import Callable
from typing import Any

from .. import arena, conforming, flow, joining, order, sharing
from ..context import context, fail
from ..equality import compares_by_fields
from ..obstacles import Unsupported
from ..prelude import hashing
from ..prelude import sets as prelude
from ..shapes.base import NONE, Const, Value
from ..shapes.bits import bit
from ..shapes.bitset import BitSet
from ..shapes.choice import Choice, Table, things_of
from ..shapes.heap import Heap
from ..shapes.integer import FALSE, Int, literal, maximum, select
from ..shapes.memory import Column
from ..shapes.record import Record
from ..shapes.references import Reference
from . import (
    attributes,
    building,
    calls,
    comparison,
    iteration,
    lookup,
    numbers,
    sequences,
    tabulate,
)

MOST_LOCAL_MEMBERS = 1024
FEW_LISTED = 4
MOST_MATRIX_CELLS = 1 << 25


def is_set(value: Value) -> bool:
    return value.kind is not None and issubclass(value.kind, set | frozenset)


def result(inside: Value) -> Value:
    return Reference(inside) if inside.kind is set and not isinstance(inside, Heap) else inside


def empty(kind: type) -> BitSet:
    return BitSet(kind, context.remember("no members", lambda: Table([])), literal(0))


def new_set(kind: type, source: Value) -> Value:
    inside = sharing.contents(source)
    if isinstance(inside, Const | Choice) and not is_set(inside):
        inside = tabulate.table_of(frozenset, inside)
    if isinstance(inside, Const | Choice) and kind is frozenset:
        return tabulate.table_of(frozenset, inside)
    if isinstance(inside, Record) and inside.names is None and len(inside.items) <= FEW_LISTED:
        for item in inside.items:
            check_hashable(item)
        return result(Record(kind, inside.items))
    if is_set(inside) and isinstance(bits := normalised(inside), BitSet):
        return result(BitSet(kind, bits.universe, bits.word))
    if is_set(inside):
        return building.in_arena(kind, normalised(inside))
    made = Reference(empty(set))
    iteration.each(source, lambda item: add(made, item))
    filled = made.contents
    if isinstance(filled, Heap):
        return Heap(kind, filled.site, filled.address)
    assert isinstance(filled, BitSet)
    return result(BitSet(kind, filled.universe, filled.word))


def check_hashable(item: Value) -> None:
    if item.kind is not None and item.kind.__hash__ is None:
        fail("Only hashable values can be members of sets.")
    inside = iteration.peek(item)
    if isinstance(inside, Record) and attributes.has_own(item, "__eq__"):
        if not compares_by_fields(item.kind, inside.names):
            raise Unsupported(f"The `__eq__` of {item.kind.__name__} does not just compare fields.")
        sharing.settled(item)  # it must not change while it is a member
    if isinstance(item, Record) and item.names is None:
        for part in item.items:
            check_hashable(part)
    else:
        comparison.require_reflexive(item)


def normalised(inside: Value) -> Value:
    """The set as bits, or in the arena."""
    if isinstance(inside, Const | Choice):
        shape = context.remember(
            ("set shape", inside.key),
            lambda: joining.structure(things_of(inside), context.site),
            inside,
        )
        return conforming.conform(shape, inside)
    if isinstance(inside, Record):
        made: Value = empty(inside.kind)
        for item in inside.items:
            made = with_member(made, item)
        return made
    return inside


def with_member(inside: Value, item: Value, growing: bool = True) -> Value:
    """Add a member: in place, in the arena."""
    if isinstance(inside, BitSet):
        possible = tabulate.possibilities(sharing.contents(item), MOST_LOCAL_MEMBERS)
        universe = inside.universe.united(possible) if possible else None
        if universe and len(universe) <= max(MOST_LOCAL_MEMBERS, len(inside.universe)):
            place = lookup.position(universe, item).assume(0, len(universe) - 1)
            return BitSet(inside.kind, universe, inside.word | bit(place))
        if not growing and inside.universe.is_in_layout:
            # A state's set: a member that its layout lacks would escape anyway.
            place = conforming.pack(Choice(inside.universe), item)
            return BitSet(inside.kind, inside.universe, inside.word | bit(place))
        inside = building.in_arena(inside.kind, inside)
    assert isinstance(inside, Heap)
    heap = inside
    with order.Vouched([]):
        flow.branch(
            contains(heap, item), lambda: NONE, lambda: flow.effect(arena.append, heap, item)
        )
    return heap


def without_member(inside: Value, item: Value) -> Value:
    if isinstance(inside, BitSet):
        return BitSet(inside.kind, inside.universe, inside.word & ~member_bit(inside, item))
    assert isinstance(inside, Heap)
    heap = inside
    with order.Vouched([]):
        arena.replace_items(heap, calls.call(Const(prelude.all_but), [heap, item]))
    return heap


def member_bit(inside: BitSet, item: Value) -> Int:
    place = lookup.position(inside.universe, item)
    return select(place >= 0, bit(maximum(place, literal(0))), literal(0))


def change(items: Value, edit: Callable[[Value, Value], Value], item: Value) -> Value:
    if items.kind is None or (item.kind is None and not isinstance(item, Choice)):
        return flow.by_kind(lambda own, case: change(own, edit, case), items, item)
    check_hashable(item)
    inside = normalised(sharing.editable(items))
    order.note(inside.site if isinstance(inside, Heap) else items, edit)
    sharing.update(items, edit(inside, item))
    return NONE


def add(items: Value, item: Value) -> Value:
    return change(items, with_member, item)


def discard(items: Value, item: Value) -> Value:
    return change(items, without_member, item)


def assign(items: Value, source: Value) -> Value:
    inside, new = sharing.editable(items), normalised(sharing.contents(source))
    order.note(inside.site if isinstance(inside, Heap) else items, order.WRITE)
    if isinstance(inside, Heap):
        arena.replace_items(inside, new)
    else:
        sharing.update(items, sharing.contents(new_set(set, new)))
    return NONE


def contains(items: Value, item: Value) -> Int:
    check_hashable(item)
    inside = sharing.contents(items)
    if isinstance(inside, Const):
        return lookup.position(sequences.table_of(inside), item) >= 0
    if isinstance(inside, Choice):
        return in_one_of(inside, item)
    if isinstance(inside, BitSet):
        place = lookup.position(inside.universe, item)
        return (place >= 0) & (inside.word >> maximum(place, literal(0)) & 1).truth()
    if isinstance(inside, Record):
        found = FALSE
        for own in inside.items:
            found |= comparison.equal(own, item)
        return found
    return numbers.integer(calls.call(Const(hashing.position_of_key), [inside, item])) >= 0


def in_one_of(sets: Choice, item: Value) -> Int:
    """Membership in one of many constant sets is a lookup in a matrix."""

    def make() -> tuple[Table, Column]:
        universe = Table(list(set().union(*sets.table.things)))
        width = len(universe) + 1
        if width * len(sets.table) > MOST_MATRIX_CELLS:
            raise Unsupported("These constant sets are too many and too varied.", "Use lists")
        matrix, places = bytearray(width * len(sets.table)), universe.equals
        for row, members in enumerate(sets.table.things):
            start = row * width + 1
            for place in map(places.__getitem__, members):
                matrix[start + place] = 1
        return universe, Column(matrix, (0, 1))

    universe, matrix = sets.table.derive("matrix", make)
    return matrix[sets.index * (len(universe) + 1) + lookup.position(universe, item) + 1].truth()


def aligned(a: Value, b: Value, within_first: bool = False) -> tuple[Table, Int, Int] | None:
    """Both sets' bits in one universe. Members that only the second can have may not matter."""
    if isinstance(a, BitSet) and isinstance(b, Const) and within_first:
        word = sum(1 << i for i, thing in enumerate(a.universe.things) if thing in b.thing)
        return a.universe, a.word, literal(word)
    state_first = isinstance(b, BitSet) and not isinstance(a, BitSet)
    a, b = normalised(a), normalised(b)
    if not isinstance(a, BitSet) or not isinstance(b, BitSet):
        return None
    first, second = (b, a) if state_first else (a, b)
    universe = first.universe
    if not within_first or state_first:
        universe = universe.united(second.universe)
    return universe, a.word_in(universe)[0], b.word_in(universe)[0]


def combine(operation: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
    if operation not in (operator.or_, operator.and_, operator.sub, operator.xor):
        fail("This operator does not apply to sets.")
    kind = set if issubclass(a.kind, set) else frozenset
    x, y = sharing.contents(a), sharing.contents(b)
    if isinstance(y, Record) and operation in (operator.or_, operator.sub):
        made = normalised(sharing.contents(new_set(kind, normalised(x))))
        for item in y.items:
            if operation is operator.or_:
                made = with_member(made, item, growing=False)
            else:
                made = without_member(made, item)
        return result(made)
    if bits := aligned(x, y, within_first=operation in (operator.and_, operator.sub)):
        universe, p, q = bits
        word = p & ~q if operation is operator.sub else operation(p, q)
        return result(BitSet(kind, universe, word))
    return new_set(kind, calls.call(Const(prelude.combined), [Const(operation), a, b]))


def compare(operation: Callable[[Any, Any], Any], a: Value, b: Value) -> Int:
    if operation in (operator.ge, operator.gt):
        return compare(operator.le if operation is operator.ge else operator.lt, b, a)
    if bits := aligned(sharing.contents(a), sharing.contents(b), operation is operator.le):
        _, p, q = bits
        within, same = (p & ~q).equals(0), p.equals(q)
    else:
        within = numbers.integer(calls.call(Const(prelude.is_subset), [a, b]))
        same = within & sequences.length(a).equals(sequences.length(b))
    if operation is operator.le:
        return within
    return same if operation is operator.eq else within & same.negated()


def listed_count(inside: Value) -> Int:
    return arena.length(inside) if isinstance(inside, Heap) else literal(len(inside.parts))


def listed_member(inside: Value, index: Int) -> Value:
    if isinstance(inside, Heap):
        return arena.get(inside, index)
    return sequences.one_of(inside.parts, index)
