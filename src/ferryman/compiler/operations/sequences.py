"""Reading sequences of any form."""

import operator
import sys
from array import array
from collections import deque
from collections.abc import Sequence
from itertools import accumulate, chain

from .. import arena, conforming, flow, joining, sharing
from ..context import context, fail, guard
from ..ir import ir
from ..shapes.base import Const, Value, describe, leaves, with_leaves
from ..shapes.bits import count_bits
from ..shapes.bitset import BitSet
from ..shapes.choice import Choice, Table, simplified, things_of
from ..shapes.heap import Heap
from ..shapes.integer import Int, literal, maximum, select
from ..shapes.memory import Column
from ..shapes.packed import Packed
from ..shapes.record import Record
from ..shapes.references import Foreign
from ..shapes.union import Union
from . import arrays, attributes, building, calls, foreign, numbers, operators, sets, tabulate

SEQUENCES = (tuple, list, str, bytes, deque, range, bytearray, array, memoryview)


def is_sequence(value: Value) -> bool:
    return value.kind is not None and issubclass(value.kind, SEQUENCES)


def plain_kind(value: Value) -> type:
    """The type of a slice of this: a named tuple's is a tuple."""
    if value.kind is None:
        raise sharing.lost()
    return next(kind for kind in SEQUENCES if issubclass(value.kind, kind))


def table_of(items: Const) -> Table:
    thing = items.thing
    own = thing if type(thing) in (list, tuple, range) else None
    return context.remember(("items", items.key), lambda: Table(own or list(thing)), thing)


def length(value: Value) -> Int:
    if result := operators.folded(len, "__len__", value):
        for thing in things_of(value)[:1]:
            attributes.note_inspected(thing)
        return numbers.integer(result)
    if value.kind is None:
        return numbers.integer(flow.split(value, length))
    if value.kind is not range and (method := attributes.special(value, "__len__")):
        size = numbers.integer(calls.call(method, [value]))
        return size.checked(0, sys.maxsize, "This is not a length.") if context.checked else size
    inside = sharing.contents(value)
    if sets.is_set(inside):
        inside = sets.normalised(inside)
    match inside:
        case Record(names=None):
            return literal(len(inside.items))
        case Record() if inside.kind is range:
            return range_length(*range_parts(inside))
        case Packed():
            return inside.length
        case BitSet():
            return count_bits("ctpop", inside.word)
        case Heap():
            return arena.length(inside)
    return numbers.integer(tabulate.table_of(len, inside))


def range_parts(value: Value) -> tuple[Int, Int, Int]:
    start, stop, step = (attributes.attribute(value, name) for name in ("start", "stop", "step"))
    return numbers.integer(start), numbers.integer(stop), numbers.integer(step)


def range_length(start: Int, stop: Int, step: Int) -> Int:
    if step.known:
        span = stop - start if step.lo > 0 else start - stop
    else:
        span = select(step > 0, stop - start, start - stop)
    size = maximum(abs(step), literal(1))
    return (maximum(span, literal(0)) + (size - 1)) // size


def item_at(value: Value, index: Int) -> Value:
    """An item of a sequence, at an index that is known to be in range."""
    inside = sharing.contents(value)
    if isinstance(inside, Const):
        if index.known:
            return Const(inside.thing[index.lo])
        if inside.kind is not range:
            return table_of(inside).pick(index)
    if inside.kind is range:
        start, stop, step = range_parts(inside)
        lo, hi = min(start.lo, stop.lo + 1), max(start.hi, stop.hi - 1)
        lo, hi = (start.lo if step.lo > 0 else lo), (start.hi if step.hi < 0 else hi)
        hi = stop.hi - 1 if step.lo > 0 else hi
        return simplified((start + index * step).assume(lo, hi))
    match inside:
        case Record():
            return simplified(one_of(inside.items, index))
        case Packed():
            return simplified(inside.item_at(index.assume(0, inside.length.hi - 1)))
        case Heap():
            return arena.get(arena.in_order(inside), index)
        case Choice() if index.known:
            return tabulate.table_of(operator.getitem, inside, simplified(index))
        case Choice(table=rows):
            starts, items = rows.derive("flat", lambda: flattened(rows))
            if not len(items):
                fail("This takes an item from an empty sequence.")
            return items.pick(starts[inside.index] + index)
    return flow.split(inside, lambda case: item_at(case, index))


def flattened(rows: Table) -> tuple[Column, Table]:
    starts = list(accumulate(map(len, rows.things), initial=0))
    return Column(starts[:-1]), Table(list(chain.from_iterable(rows.things)))


def one_of(items: Sequence[Value], index: Int) -> Value:
    if not items:
        fail("This takes an item from an empty sequence.")
    index = index.assume(0, len(items) - 1)
    if index.known:
        return items[index.lo]
    if all(isinstance(item, Const) for item in items):
        key = "constants", *[item.key for item in items]
        return context.remember(key, lambda: Table([things_of(i)[0] for i in items]), items).pick(
            index
        )
    if any(map(sharing.has_identity, items)):
        return Union(items, index)
    candidates = items[index.lo : index.hi + 1]
    shape = joining.join_all(candidates, context.site)
    rows = [flow.operands(shape, conforming.conform(shape, item)) for item in candidates]
    chosen = []
    for leaf, regs in zip(leaves(shape), zip(*rows, strict=True), strict=True):
        reg = regs[0]
        for i, other in enumerate(regs[1:], index.lo + 1):
            reg = leaf.either(index.equals(i), other, reg)
        chosen.append(leaf.held_in(reg))
    return with_leaves(shape, iter(chosen))


def checked_index(items: Value, index: Value) -> Int:
    size = length(items)
    at = given = numbers.integer(index) + 0
    if at.lo < 0:
        at = at + size if at.hi < 0 else select(at < 0, at + size, at)
    guard(at.is_below(size), "An index is out of range.", IndexError)
    if at is not given:
        context.learn(((given.reg, -size.hi, size.hi - 1),), ir.block)
    return at.assume(0, size.hi - 1)


def item(items: Value, index: Value) -> Value:
    if isinstance(items, Const) and isinstance(index, Const):
        if not attributes.has_own(items, "__getitem__") and not issubclass(items.kind, dict):
            return tabulate.table_of(operator.getitem, items, index)
    if items.kind is None:
        return flow.by_kind(item, items, index)
    if method := attributes.special(items, "__getitem__"):
        return calls.call(method, [items, index])
    if isinstance(items, Foreign) and foreign.is_indexable(items):
        return foreign.read(*foreign.place_of_item(items, index))
    if index.kind is slice:
        parts = (attributes.attribute(index, name) for name in ("start", "stop", "step"))
        return building.sliced(items, *parts)
    if is_sequence(items):
        return item_at(items, checked_index(items, index))
    if not hasattr(items.kind, "__getitem__"):
        fail(f"{describe(items).capitalize()} cannot be indexed.")
    return arrays.element(items, index) or tabulate.table_of(operator.getitem, items, index)
