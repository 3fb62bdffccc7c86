"""Making sequences from others: joining, repeating, slicing and changing their type."""

from collections import deque
from itertools import chain
from typing import Any, cast

from .. import arena, conforming, flow, joining, sharing, splicing
from ..context import context, fail
from ..obstacles import Unsupported
from ..prelude import sequences as prelude
from ..shapes.base import Const, Value, describe
from ..shapes.choice import Choice, things_of
from ..shapes.heap import Heap
from ..shapes.integer import Int, literal, maximum, minimum, select
from ..shapes.packed import Packed
from ..shapes.record import Record, comparable
from ..shapes.references import Reference
from . import attributes, calls, lists, numbers, operators, sequences, tabulate

MOST_IN_REGISTERS = 64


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
    size = sequences.length(value)
    if isinstance(value, Heap) or not size.known or size.lo > MOST_IN_REGISTERS:
        return None
    return Record(value.kind, [sequences.item_at(value, literal(i)) for i in range(size.lo)])


def item_shapes(value: Value) -> list[Value]:
    if isinstance(value, Const | Choice):
        items = list(chain.from_iterable(things_of(value)))
        return [joining.shape_of(items)] if items else []
    if value.kind is range:
        return [sequences.item_at(value, Int("0", 0, sequences.length(value).hi))]
    return list(joining.item_shapes(value))


def as_packed(
    *values: Value, also: Value | None = None, together: Int | None = None
) -> list[Packed] | None:
    """The sequences packed alike, if they are small enough, with room for one more sort of item."""
    if any(isinstance(value, Heap) for value in values):
        return None
    lengths = [sequences.length(value) for value in values]
    total = sum(size.hi for size in lengths) if together is None else together.hi
    packed_first = sorted(values, key=lambda value: not isinstance(value, Packed))
    items = [shape for value in packed_first for shape in item_shapes(value)]
    shape = joining.packed_shape(
        tuple, items + ([also] if also else []), literal(total), context.site
    )
    if shape is None:
        return None
    shapes = [Packed(v.kind, shape.item, size) for v, size in zip(values, lengths, strict=True)]
    return cast("list[Packed]", list(map(conforming.conform, shapes, values, strict=True)))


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
    kind, a, b = sequences.plain_kind(a), sharing.contents(a), sharing.contents(b)
    stays_packed = any(
        isinstance(x, Packed) and not isinstance(y, Heap) and keeps_codes(x, *item_shapes(y))
        for x, y in ((a, b), (b, a))
    )
    sizes = sequences.length(a), sequences.length(b)
    short = all(size.known for size in sizes) and sum(s.lo for s in sizes) <= 2 * joining.SHORT
    length = splicing.joined_length(*sizes)
    packed = as_packed(a, b, together=length) if stays_packed or not short else None
    if packed:
        joined = packed[0].followed_by(packed[1], length)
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
        return result(Record(sequences.plain_kind(items), [*record.items] * count.lo))
    if record and len(record.items) == 1:
        shape = arena.shape(sequences.plain_kind(items), [], context.site)
        return arena.repeated(shape, record.items[0], maximum(count, literal(0)))
    return retyped(sequences.plain_kind(items), calls.call(Const(prelude.repeated), [items, times]))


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
    if (
        not sequences.is_sequence(items)
        or items.kind is deque
        or attributes.has_own(items, "__getitem__")
    ):
        return tabulate.table_of(cut_out, items, *ends)
    kind, inside = sequences.plain_kind(items), sharing.contents(items)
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
        piece = packed[0].between(first, last if last is size else maximum(first, last))
        given = (end if isinstance(end, Int) else None for end in (start, stop))
        splicing.note_slice(piece.length, splicing.Stretch(size, next(given), next(given)))
        return retyped(kind, piece)
    if stride in (None, 1) and kind is not range:
        size = sequences.length(inside)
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
