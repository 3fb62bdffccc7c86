"""The primitives under the prelude, and the builtins that are no more than a primitive."""

import operator
from enum import Enum
from typing import Any

from .. import conforming, flow, intrinsics, order, sharing
from ..context import context, fail
from ..obstacles import Unsupported
from ..operations import (
    attributes,
    calls,
    comparison,
    instances,
    iteration,
    lists,
    numbers,
    operators,
    sequences,
    sets,
    tabulate,
    text,
)
from ..shapes import bits, integer
from ..shapes.base import NONE, Const, Value
from ..shapes.choice import Choice, simplified, things_of
from ..shapes.floating import Float, to_float
from ..shapes.heap import Heap
from ..shapes.packed import Packed
from ..shapes.record import Record, instance
from ..shapes.references import Body, Generator, Reference
from .registry import implements, primitive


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
def holds_mutable(items: Value) -> Value:
    def is_mutable(shape: Value) -> bool:
        if isinstance(shape, Const | Choice):
            return not all(isinstance(t, int | float | str | Enum | None) for t in things_of(shape))
        if shape.kind is not None and not issubclass(shape.kind, sharing.IMMUTABLE):
            return True
        return any(
            map(is_mutable, sequences.item_shapes(shape) if shape.kind is tuple else shape.parts)
        )

    return Const(any(map(is_mutable, sequences.item_shapes(sharing.contents(items)))))


@primitive
def check_unshared(value: Value) -> Value:
    """A deep copy keeps aliases, which copying piece by piece would not."""
    pending = sharing.references_in(value)
    for reference in pending:
        pending += sharing.references_in(reference.contents)
        if len(set(pending)) < len(pending):
            raise Unsupported("Compiled code cannot deep-copy a list that is held twice.")
    return NONE


@primitive
def is_indexable(value: Value) -> Value:
    inside = iteration.peek(value)
    unordered = isinstance(inside, Heap) and inside.site.unordered
    plain = sequences.is_sequence(value) and not attributes.has_own(value, "__iter__")
    return Const(plain and not unordered)


@primitive
def is_unordered(value: Value) -> Value:
    inside = iteration.peek(value)
    if isinstance(inside, Heap):
        return Const(inside.site.unordered)
    return Const(sets.is_set(value) and not isinstance(value, Const | Choice))


@primitive
def shuffled(items: Value) -> Value:
    """The same items, in an order that Python's own may differ from."""
    return Generator(lambda body: iteration.each(items, order.in_any_order(body)))


@primitive
def shuffled_tuple(items: Value) -> Value:
    if sequences.length(items).hi < 2:
        return items
    made = sequences.in_arena(tuple, items)
    made.site.lose_order()
    return made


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


@primitive
def retyped(kind: Value, items: Value) -> Value:
    if items.kind is None:
        return flow.split(items, lambda case: retyped(kind, case))
    if items.kind is constant(kind) is tuple:
        return items
    made = iteration.collected(items)
    if made is items:
        return sequences.retyped(constant(kind), items)
    return sequences.retyped_in_place(constant(kind), made)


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
def changing(value: Value) -> Value:
    """Refuse to go on with a constant."""
    if isinstance(value, Const | Choice):
        sharing.editable(value)
    return NONE


@primitive
def note_use(mapping: Value, event: Value) -> Value:
    for thing in things_of(mapping) if isinstance(mapping, Const | Choice) else ():
        attributes.note_inspected(thing, constant(event))
    return NONE


@primitive
def are_characters(items: Value) -> Value:
    inside = sharing.contents(items)
    shapes = sequences.item_shapes(inside) if sequences.is_sequence(inside) else [inside]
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
    packed = sequences.as_packed(items, also=new) if isinstance(items, Packed) else None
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
def copy_instance(value: Value, copy_field: Value) -> Value:
    inside = sharing.contents(value)
    if not isinstance(inside, Record) or attributes.has_own(value, "__copy__", "__deepcopy__"):
        raise Unsupported("Compiled code cannot copy this.")
    return Reference(inside.with_parts([calls.call(copy_field, [item]) for item in inside.items]))


@primitive
def replaced(value: Value, **changes: Value) -> Value:
    if value.kind is None:
        return flow.split(value, lambda case: replaced(case, **changes))
    return instances.replaced(value, changes)


@implements(intrinsics.any_order)
@primitive
def any_order(items: Value) -> Value:
    vouched = order.Vouched()

    def run(body: Body) -> None:
        def trusted(item: Value) -> None:
            with vouched:
                body(item)

        iteration.each(items, trusted)

    return Generator(run)


@implements(len)
@primitive
def length(items: Value) -> Value:
    return simplified(sequences.length(items))


@implements(bool, operator.truth)
@primitive
def truth(value: Value = NONE) -> Value:
    return simplified(operators.truth(value))


@implements(abs, operator.abs)
@primitive
def absolute(value: Value) -> Value:
    if value.kind is complex:
        real, imaginary = map(to_float, numbers.coordinates(value))
        return real.apply("hypot", imaginary)
    return operators.unary(operator.abs, value)


@implements(type)
@primitive
def type_of(value: Value) -> Value:
    return flow.split(value, type_of) if value.kind is None else Const(value.kind)


@implements(isinstance)
@primitive
def is_instance(value: Value, kinds: Value) -> Value:
    return tabulate.table_of(issubclass, type_of(value), kinds)


@implements(getattr, folds=False)
@primitive
def get_attribute(value: Value, name: Value, default: Value | None = None) -> Value:
    if isinstance(name, Choice):
        names = [Const(thing) for thing in name.table.things]
        return flow.switch(name.index, names, lambda case: get_attribute(value, case, default))
    if value.kind is None:
        return flow.split(value, lambda case: get_attribute(case, name, default))
    if default is None:
        return attributes.attribute(value, constant(name))
    present = operators.truth(has_attribute(value, name))
    return flow.branch(present, lambda: get_attribute(value, name), lambda: default)


@implements(hasattr)
@primitive
def has_attribute(value: Value, name: Value) -> Value:
    if isinstance(value, Const | Choice):
        return tabulate.table_of(hasattr, value, name)
    if value.kind is None:
        return flow.split(value, lambda case: has_attribute(case, name))
    if attributes.has_own(value, "__getattr__"):
        raise Unsupported("Compiled code cannot tell which attributes this has.")
    names = getattr(iteration.peek(value), "names", None) or ()
    return Const(constant(name) in names or hasattr(value.kind, constant(name)))


@implements(setattr)
@primitive
def set_attribute(target: Value, name: Value, value: Value) -> Value:
    attributes.set_attribute(target, constant(name), value)
    return NONE


@implements(object.__setattr__)
@primitive
def set_field(target: Value, name: Value, value: Value) -> Value:
    attributes.set_field(target, constant(name), value)
    return NONE


@implements(str)
@primitive
def as_text(value: Value = Const("")) -> Value:  # noqa: B008
    return text.field(value, str, Const(""))


@implements(repr)
@primitive
def representation(value: Value) -> Value:
    return text.field(value, repr, Const(""))


@implements(format)
@primitive
def formatted(value: Value, specification: Value = Const("")) -> Value:  # noqa: B008
    return text.field(value, None, specification)


@primitive
def format_template(template: Value, *arguments: Value, **keywords: Value) -> Value:
    names = Const(tuple(keywords))
    values = Const("format"), names, template, *arguments, *keywords.values()
    return text.formatted(calls.apply_method, *values)
