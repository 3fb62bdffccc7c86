"""The primitives that the prelude stands on. Each runs while compiling, and emits code."""

import operator
from collections import deque
from typing import Any

from .. import arena, conforming, flow, intrinsics, joining, order, sharing
from ..context import context, fail, guard
from ..obstacles import Unsupported
from ..operations import (
    attributes,
    building,
    calls,
    comparison,
    instances,
    iteration,
    lists,
    numbers,
    sequences,
    sets,
    tabulate,
    text,
)
from ..shapes import bits, integer, memory
from ..shapes.base import NONE, Const, Value
from ..shapes.choice import Choice, simplified, things_of
from ..shapes.floating import Float, to_float
from ..shapes.heap import INDEX, Heap
from ..shapes.packed import Packed
from ..shapes.record import Record, instance
from ..shapes.references import Body, Generator, Reference
from .registry import implements, primitive

FEW_KEYS = 64
NOTHING = Const(())


def constant(value: Value) -> Any:
    if not isinstance(value, Const):
        raise Unsupported("This argument must be known while compiling.")
    return value.thing


@primitive
def make(kind: Value, **fields: Value) -> Value:
    """An object of one of Python's types, whose methods the prelude supplies."""
    return instance(constant(kind), fields)


@primitive
def is_constant(value: Value) -> Value:
    return Const(isinstance(value, Const | Choice))


@primitive
def is_known(value: Value) -> Value:
    return Const(isinstance(value, Const))


@primitive
def map_items(function: Value, items: Value) -> Value:
    """A tuple of results for a tuple of known length, whose items may have nothing in common."""
    return Record(tuple, [calls.call(function, [item]) for item in iteration.spread(items)])


@primitive
def unrolled(items: Value) -> Value:
    def run(body: Body) -> None:
        for item in iteration.spread(items):
            body(item)

    return Generator(run)


@primitive
def without(value: Value, marker: Value) -> Value:
    """The value, which is known not to be the marker."""
    if value.kind is object:
        fail("This value is missing.")
    return flow.split(value, lambda case: without(case, marker)) if value.kind is None else value


@primitive
def read_only(value: Value) -> Value:
    """An empty collection as a constant, so that changing it counts as changing the world."""
    if not isinstance(value, Reference | Record):
        return value
    if sequences.length(value).hi:
        raise Unsupported("Compiled code cannot use this default.")
    return Const(context.remember(("empty", value.kind), value.kind))


@primitive
def is_indexable(value: Value) -> Value:
    inside = iteration.peek(value)
    unordered = isinstance(inside, Heap) and inside.site.unordered
    plain = sequences.is_sequence(value) and not attributes.has_own(value, "__iter__")
    return Const(plain and not unordered and value.kind is not deque)  # which minds being changed


@primitive
def is_unordered(value: Value) -> Value:
    inside = iteration.peek(value)
    if isinstance(inside, Heap):
        return Const(inside.site.unordered)
    return Const(sets.is_set(value) and not isinstance(value, Const | Choice))


@primitive
def shuffled(items: Value) -> Value:
    """The same items, in an order that Python's own may differ from."""
    assert isinstance(items, Generator)
    return Generator(lambda body: order.in_any_order(items.run, body))


@primitive
def undisturbed(items: Value) -> Value:
    """The items of a generator that reads ahead."""
    assert isinstance(items, Generator)
    return Generator(lambda body: order.undisturbed(items.run, body))


@primitive
def shuffled_tuple(items: Value) -> Value:
    if sequences.length(items).hi < 2:
        return items
    made = building.in_arena(tuple, items)
    made.site.lose_order()
    return made


@primitive
def require_total_order(value: Value, by_contents: Value) -> Value:
    """Refuse what sorts differently under another algorithm or, `by_contents`, another order."""
    for kind in attributes.kinds_of(value):
        if issubclass(kind, set | frozenset):
            raise Unsupported("Sets have no full order.", "Compare sorted tuples instead")
        if constant(by_contents) and attributes.owns(kind, "__lt__"):
            raise Unsupported(order.REASON, "Make a list first")
    if isinstance(value, Float):
        guard(value.compare("oeq", value), "A NaN has no order.")
    elif isinstance(value, Record):
        for item in value.items:
            require_total_order(item, by_contents)
    return NONE


@primitive
def positions(items: Value) -> Value:
    """The indices of a sequence, which may grow meanwhile."""
    return Generator(lambda body: iteration.each_position(items, lambda i: body(simplified(i))))


@primitive
def at(items: Value, index: Value) -> Value:
    """An item, at an index that is known to be in range."""
    return sequences.item_at(items, numbers.integer(index))


@primitive
def position(items: Value, item: Value) -> Value:
    return simplified(comparison.position(items, item))


def item_shape(items: Value) -> Value | None:
    inside = iteration.peek(items)
    return arena.observe(inside.site) if isinstance(inside, Heap) else None


@primitive
def code_words(items: Value) -> Value:
    """The words in the code of an item, or 0 if a hash index is impossible or not worth having."""
    inside = iteration.peek(items)
    shape = item_shape(items) if isinstance(inside, Heap) and inside.site.may_be_long else None
    worthwhile = shape and joining.is_packable(shape) and shape.count > FEW_KEYS
    return Const(-(-shape.bits // 64) if shape and worthwhile else 0)


@primitive
def code_among(items: Value, item: Value) -> Value:
    return conforming.find(item_shape(items) or NONE, item)


@primitive
def code_at(items: Value, index: Value) -> Value:
    heap = sharing.contents(items)
    assert isinstance(heap, Heap) and heap.site.item
    return heap.site.item.pack(heap.read(heap.site.item, numbers.integer(index))) + 0


@primitive
def index_address(items: Value) -> Value:
    heap = sharing.contents(items)
    assert isinstance(heap, Heap)
    return memory.offset_by(heap.address, INDEX).assume(0, bits.mask(56))


@primitive
def zeroed(size: Value) -> Value:
    return memory.zeroed(numbers.integer(size))


@primitive
def retyped(kind: Value, items: Value) -> Value:
    if items.kind is None:
        return flow.split(items, lambda case: retyped(kind, case))
    if items.kind is constant(kind) is tuple:
        return items
    made = iteration.collected(items)
    if made is items:
        return building.retyped(constant(kind), items)
    return building.retyped_in_place(constant(kind), made)


@primitive
def new_set(kind: Value, items: Value) -> Value:
    if items.kind is None:
        return flow.split(items, lambda case: new_set(kind, case))
    return sets.new_set(constant(kind), items)


@primitive
def append(items: Value, item: Value) -> Value:
    return lists.append(items, item)


@primitive
def assign(items: Value, source: Value) -> Value:
    return (sets.assign if sets.is_set(items) else lists.assign)(items, source)


@primitive
def keep_between(items: Value, start: Value, stop: Value) -> Value:
    lists.keep_between(items, numbers.integer(start), numbers.integer(stop))
    return NONE


@primitive
def add(items: Value, item: Value) -> Value:
    return sets.add(items, item)


@primitive
def discard(items: Value, item: Value) -> Value:
    return sets.discard(items, item)


@primitive
def check_hashable(item: Value) -> Value:
    sets.check_hashable(item)
    return NONE


@primitive
def require_reflexive(item: Value) -> Value:
    comparison.require_reflexive(item)
    return NONE


@primitive
def changing(value: Value) -> Value:
    """Refuse to go on with a constant."""
    if isinstance(value, Const | Choice):
        sharing.editable(value)
    return NONE


def names_of(keys: Value) -> list[Any]:
    inside = iteration.peek(keys)
    return [keys, inside.site] if isinstance(inside, Heap) else [keys]


@primitive
def note_removal(keys: Value) -> Value:
    context.removals += names_of(keys)
    return NONE


@primitive
def removals(keys: Value, since: Value | None = None) -> Value:
    """A mark in the removals emitted so far or, `since` a mark, whether any was from these keys."""
    if since is None:
        return Const(len(context.removals))
    return Const(any(name in context.removals[constant(since) :] for name in names_of(keys)))


@primitive
def note_use(mapping: Value, event: Value) -> Value:
    for thing in things_of(mapping) if isinstance(mapping, Const | Choice) else ():
        attributes.note_inspected(thing, constant(event))
    return NONE


@primitive
def are_characters(items: Value) -> Value:
    inside = sharing.contents(items)
    shapes = building.item_shapes(inside) if sequences.is_sequence(inside) else [inside]
    return Const(
        all(
            isinstance(shape, Const | Choice)
            and all(type(thing) is str and len(thing) == 1 for thing in things_of(shape))
            for shape in shapes
        )
    )


@primitive
def is_character(value: Value) -> Value:
    return are_characters(Record(tuple, [value]))  # type: ignore[no-any-return]


@primitive
def substituted(items: Value, old: Value, new: Value) -> Value:
    """A packed string with one character changed to another throughout, or None."""
    packed = building.as_packed(items, also=new) if isinstance(items, Packed) else None
    if not packed:
        return NONE
    shape = packed[0].item
    replacement, code = conforming.pack(shape, new), conforming.find(shape, old)
    code = integer.select(code >= 0, code, replacement).assume(0, shape.count - 1)
    return packed[0].substituted(code, replacement)


@primitive
def unread_text() -> Value:
    """A stand-in for text that nothing reads, or None if something does."""
    return NONE if text.is_wanted() else text.unread()


@primitive
def extreme_integer(better: Value, a: Value, b: Value) -> Value:
    choose = integer.minimum if constant(better) is operator.lt else integer.maximum
    return simplified(choose(numbers.integer(a), numbers.integer(b)))


@primitive
def call_float_function(name: Value, *arguments: Value) -> Value:
    first, *others = (to_float(numbers.number(argument)) for argument in arguments)
    return first.apply(constant(name), *others)


@primitive
def float_remainder(a: Value, b: Value) -> Value:
    return to_float(numbers.number(a)).combine("frem", to_float(numbers.number(b)))


@primitive
def as_integer(value: Value) -> Value:
    number = numbers.number(value)
    return simplified(number.truncated() if isinstance(number, Float) else number + 0)


@primitive
def as_float(value: Value) -> Value:
    return to_float(numbers.number(value))


@primitive
def as_complex(real: Value, imaginary: Value) -> Value:
    return numbers.make_complex(numbers.number(real), numbers.number(imaginary))


@primitive
def table_of(function: Value, *arguments: Value) -> Value:
    return tabulate.table_of(constant(function), *map(sharing.contents, arguments))


@primitive
def bounded(value: Value, lo: Value, hi: Value) -> Value:
    """The same integer, which the compiler may now know to be small. Others escape."""
    return simplified(numbers.integer(value).checked(constant(lo), constant(hi), integer.TOO_LARGE))


@primitive
def count_ones(value: Value) -> Value:
    return simplified(bits.count_bits("ctpop", abs(numbers.integer(value))))


@primitive
def bit_length(value: Value) -> Value:
    return simplified(bits.bit_length(abs(numbers.integer(value))))


@primitive
def replaced(value: Value, **changes: Value) -> Value:
    if value.kind is None:
        return flow.split(value, lambda case: replaced(case, **changes))
    return instances.replaced(value, changes)


@implements(intrinsics.any_order)
@primitive
def any_order(items: Value, refused: Value = NOTHING) -> Value:
    def check(case: Value) -> None:
        if case.kind is None:
            flow.in_each_case(case, check)
        elif issubclass(case.kind, constant(refused)):
            fail("This is not the kind of collection that is wanted.")

    if any(issubclass(kind, constant(refused)) for kind in attributes.kinds_of(items)):
        check(items)
    vouched = order.Vouched()

    def run(body: Body) -> None:
        def trusted(item: Value) -> None:
            for loop in context.unordered[len(vouched.watching) :]:
                loop.has_effects = True
            with vouched:
                body(item)

        iteration.each(items, trusted)

    return Generator(run)


@primitive
def format_template(template: Value, *arguments: Value, **keywords: Value) -> Value:
    names = Const(tuple(keywords))
    values = Const("format"), names, template, *arguments, *keywords.values()
    return text.formatted(calls.apply_method, *values)
