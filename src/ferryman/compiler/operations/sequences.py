"""Reading sequences of any form, and making new ones from them."""

import operator
from array import array
from collections import deque
from itertools import accumulate, chain
from typing import Any

from .. import arena, conforming, flow, joining, sharing
from ..context import context, fail, guard
from ..obstacles import Unsupported
from ..prelude import sequences as prelude
from ..shapes.base import Const, Value, describe, leaves, with_leaves
from ..shapes.bits import count_bits
from ..shapes.bitset import BitSet
from ..shapes.choice import Choice, Table, simplified, things_of
from ..shapes.heap import Heap
from ..shapes.integer import Int, literal, maximum, minimum, select
from ..shapes.memory import Column
from ..shapes.packed import Packed
from ..shapes.record import Record, comparable
from ..shapes.references import Foreign, Reference
from ..shapes.union import Union
from . import attributes, calls, foreign, lists, numbers, operators, sets, tabulate

SEQUENCES = (tuple, list, str, bytes, deque, range, bytearray, array, memoryview)
MOST_IN_REGISTERS = 64


def is_sequence(value: Value) -> bool:
    return value.kind is not None and issubclass(value.kind, SEQUENCES)


def plain_kind(value: Value) -> type:
    """The type of a slice of this: a named tuple's is a tuple."""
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
        return numbers.integer(calls.call(method, [value]))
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


def one_of(items: Any, index: Int) -> Value:
    if not items:
        fail("This takes an item from an empty sequence.")
    index = index.assume(0, len(items) - 1)
    if index.known:
        return items[index.lo]  # type: ignore[no-any-return]
    if all(isinstance(item, Const) for item in items):
        key = "constants", *[item.key for item in items]
        return context.remember(key, lambda: Table([i.thing for i in items]), items).pick(index)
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
    size, at = length(items), numbers.integer(index) + 0
    if at.lo < 0:
        at = at + size if at.hi < 0 else select(at < 0, at + size, at)
    guard(at.is_below(size), "An index is out of range.", IndexError)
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
        return sliced(items, *parts)
    if is_sequence(items):
        return item_at(items, checked_index(items, index))
    if not hasattr(items.kind, "__getitem__"):
        fail(f"{describe(items).capitalize()} cannot be indexed.")
    return tabulate.table_of(operator.getitem, items, index)


def result(value: Value) -> Value:
    """A new sequence, as the program sees it: a list has an identity."""
    if value.kind in sharing.RESIZABLE and not isinstance(value, Heap):
        return Reference(value)
    if isinstance(value, Record) and value.kind in (tuple, str, bytes):
        if all(isinstance(x, Const) for x in value.items) and value.kind is not tuple:
            return Const(value.build([things_of(x)[0] for x in value.items]))
    return value


def in_registers(value: Value) -> Record | None:
    """The sequence with a value for each item, if its length is known and modest."""
    if isinstance(value, Record) and value.names is None:
        return value
    size = length(value)
    if isinstance(value, Heap) or not size.known or size.lo > MOST_IN_REGISTERS:
        return None
    return Record(value.kind, [item_at(value, literal(i)) for i in range(size.lo)])


def item_shapes(value: Value) -> list[Value]:
    if isinstance(value, Const | Choice):
        items = list(chain.from_iterable(things_of(value)))
        return [joining.shape_of(items)] if items else []
    if value.kind is range:
        return [item_at(value, Int("0", 0, length(value).hi))]
    return list(joining.item_shapes(value))


def as_packed(*values: Value, also: Value | None = None) -> list[Packed] | None:
    """The sequences packed alike, if they are small enough, with room for one more sort of item."""
    if any(isinstance(value, Heap) for value in values):
        return None
    lengths = [length(value) for value in values]
    total = sum(size.hi for size in lengths)
    packed_first = sorted(values, key=lambda value: not isinstance(value, Packed))
    items = [shape for value in packed_first for shape in item_shapes(value)]
    shape = joining.packed_shape(
        tuple, items + ([also] if also else []), literal(total), context.site
    )
    if shape is None:
        return None
    shapes = [Packed(v.kind, shape.item, size) for v, size in zip(values, lengths, strict=True)]
    return [conforming.conform(s, v) for s, v in zip(shapes, values, strict=True)]  # type: ignore[misc]


def keeps_codes(items: Value, *others: Value) -> bool:
    """Whether a packed sequence can take these in without being packed anew."""
    if not isinstance(items, Packed):
        return False
    item = joining.join_all([items.item, *others], context.site)
    return conforming.same_codes(items.item, item) and item.bits == items.step


def in_arena(kind: type, *sources: Value) -> Heap:
    return arena.filled(arena.shape(kind, [], context.site), *sources)


def retyped(kind: type, value: Value) -> Value:
    """A sequence of another type with the same items."""
    inside = sharing.contents(value)
    if isinstance(inside, Packed):
        return result(Packed(kind, inside.item, inside.length, inside.word))
    if isinstance(inside, Const | Choice) and kind is tuple:
        return tabulate.table_of(tuple, inside)
    record = in_registers(inside)
    return result(Record(kind, record.items)) if record else in_arena(kind, inside)


def concatenate(a: Value, b: Value) -> Value:
    if not comparable(a.kind, b.kind) or a.kind is range:
        fail(f"{describe(a).capitalize()} and {describe(b)} cannot be joined.")
    kind, a, b = plain_kind(a), sharing.contents(a), sharing.contents(b)
    stays_packed = any(
        isinstance(x, Packed) and not isinstance(y, Heap) and keeps_codes(x, *item_shapes(y))
        for x, y in ((a, b), (b, a))
    )
    sizes = length(a), length(b)
    short = all(size.known for size in sizes) and sum(s.lo for s in sizes) <= 2 * joining.SHORT
    packed = as_packed(a, b) if stays_packed or not short else None
    if packed:
        joined = packed[0].followed_by(packed[1])
        return result(Packed(kind, joined.item, joined.length, joined.word))
    first, second = (
        (in_registers(a), in_registers(b)) if all(s.known for s in sizes) else (None,) * 2
    )
    if first and second:
        return result(Record(kind, [*first.items, *second.items]))
    return in_arena(kind, a, b)


def repeat(items: Value, times: Value) -> Value:
    count, inside = numbers.integer(times), sharing.contents(items)
    record = in_registers(inside)
    if count.known and record and count.lo * len(record.items) <= 2 * joining.SHORT:
        return result(Record(plain_kind(items), [*record.items] * count.lo))
    if record and len(record.items) == 1:
        shape = arena.shape(plain_kind(items), [], context.site)
        return arena.repeated(shape, record.items[0], maximum(count, literal(0)))
    return retyped(plain_kind(items), calls.call(Const(prelude.repeated), [items, times]))


def bound(value: Value, size: Int, default: Int) -> Int:
    """One end of a slice, brought within the sequence as Python does."""
    if value.kind is type(None):
        return default
    if value.kind is None:
        return numbers.integer(flow.split(value, lambda case: bound(case, size, default)))
    at = numbers.integer(value) + 0
    if at.lo < 0:
        at = select(at < 0, maximum(at + size, literal(0)), at).assume(0, max(at.hi, size.hi))
    return minimum(at, size)


def cut_out(items: Any, start: Any, stop: Any, step: Any) -> Any:
    return items[start:stop:step]


def sliced(items: Value, start: Value, stop: Value, step: Value) -> Value:
    if items.kind is None:
        return flow.by_kind(sliced, items, start, stop, step)
    ends = start, stop, step
    if operators.is_symbolic(items) and (table := tabulate.attempt(cut_out, items, *ends)):
        return lists.thawed(table)
    if not is_sequence(items) or items.kind is deque or attributes.has_own(items, "__getitem__"):
        return tabulate.table_of(cut_out, items, *ends)
    kind, inside = plain_kind(items), sharing.contents(items)
    known = [end.thing for end in ends if isinstance(end, Const)]
    stride = step.thing if isinstance(step, Const) else 0
    if isinstance(inside, Packed) and known == [None, None, -1]:
        return retyped(kind, inside.reversed())
    if len(known) == 3 and not (isinstance(inside, Packed) and stride in (None, 1)):
        if (record := in_registers(inside)) and stride != 0:
            return result(Record(kind, record.items[slice(*known)]))
    if stride in (None, 1) and kind is not range and (packed := as_packed(inside)):
        size = packed[0].length
        first, last = bound(start, size, literal(0)), bound(stop, size, size)
        return retyped(
            kind, packed[0].between(first, last if last is size else maximum(first, last))
        )
    if stride in (None, 1) and kind is not range:
        size = length(inside)
        first, last = bound(start, size, literal(0)), bound(stop, size, size)
        return retyped_in_place(kind, calls.call(Const(prelude.span), [items, first, last]))
    return retyped_in_place(kind, calls.call(Const(prelude.strided), [items, *ends]))


def retyped_in_place(kind: type, fresh: Value) -> Value:
    """Like `retyped`, for a list that nothing else refers to."""
    inside = sharing.contents(fresh)
    if kind is range:
        raise Unsupported("Compiled code cannot slice this range.")
    return (
        Heap(kind, inside.site, inside.address)
        if isinstance(inside, Heap)
        else retyped(kind, fresh)
    )
