"""Changing lists and deques. One stays in registers until its length or its identity is unknown."""

from .. import arena, conforming, flow, joining, order, sharing
from ..context import fail
from ..prelude import dicts
from ..prelude import lists as prelude
from ..shapes.base import NONE, Const, Value, describe
from ..shapes.choice import Choice, simplified
from ..shapes.heap import Heap
from ..shapes.integer import Int
from ..shapes.packed import Packed
from ..shapes.record import Record
from ..shapes.references import Foreign, Reference
from . import attributes, building, calls, foreign, numbers, sequences, sets

FEW_SELECTS = 8


def new_list(items: list[Value], kind: type = list) -> Value:
    return Reference(Record(kind, items))


def thawed(value: Value) -> Value:
    """A mutable result that Python worked out while compiling must be built afresh each time."""
    if not isinstance(value, Const | Choice):
        return value
    if value.kind in sharing.RESIZABLE:
        return building.retyped(value.kind, value)
    if value.kind is set:
        return sets.new_set(set, value)
    is_dict = value.kind is not None and issubclass(value.kind, dict)
    return calls.call(Const(dicts.Dict.copy), [value]) if is_dict else value


def growable(items: Value) -> Value:
    inside = sharing.editable(items)
    if isinstance(inside, Record) and len(inside.items) >= building.MOST_IN_REGISTERS:
        assert isinstance(items, Reference)
        return sharing.to_arena(items)
    return inside


def fitting(items: Value, item: Value) -> Value:
    if items.kind is not bytearray:
        return item
    return simplified((numbers.integer(item) + 0).checked(0, 255, "This is not a byte."))


def append(items: Value, item: Value) -> Value:
    if items.kind is None:
        return flow.by_kind(append, items, item)
    inside, item = growable(items), fitting(items, item)
    if isinstance(inside, Heap):
        arena.append(inside, item)
        return NONE
    order.note(items, order.APPEND)
    if isinstance(inside, Record):
        sharing.update(items, Record(inside.kind, [*inside.items, item]))
    else:
        with order.Vouched([]):
            assign(items, building.concatenate(inside, Record(inside.kind, [item])))
    return NONE


def assign(items: Value, source: Value) -> Value:
    """Give a list the items of a sequence."""
    inside, new = sharing.editable(items), sharing.contents(source)
    if isinstance(inside, Heap):
        arena.replace_items(inside, new)
        return NONE
    order.note(items, order.WRITE)
    sharing.update(items, sharing.contents(building.retyped(items.kind, new)))
    return NONE


def keep_between(items: Value, start: Int, stop: Int) -> None:
    inside = sharing.editable(items)
    if isinstance(inside, Heap):
        arena.keep_between(inside, start, stop)
    else:
        as_list = building.retyped(list, inside)
        ends = [Const(end.lo) if end.known else end for end in (start, stop)]
        assign(items, building.sliced(as_list, ends[0], ends[1], NONE))


def set_item(items: Value, index: Value, item: Value) -> Value:
    if items.kind is None:
        return flow.by_kind(set_item, items, index, item)
    if method := attributes.special(items, "__setitem__"):
        calls.call(method, [items, index, item])
    elif isinstance(items, Foreign):
        foreign.write(*foreign.place_of_item(items, index), item)
    elif not hasattr(items.kind, "__setitem__"):
        fail(f"The items of {describe(items)} cannot be changed.")
    elif index.kind is slice:
        sharing.editable(items)
        calls.call(Const(prelude.set_slice), [items, index, item])
    else:
        put(items, index, item)
    return NONE


def put(items: Value, index: Value, item: Value) -> None:
    inside, item = sharing.editable(items), fitting(items, item)
    with order.Vouched([]):
        at = sequences.checked_index(items, index)
    if not isinstance(inside, Heap):
        order.note_write(items, item)
        if changed := replaced(inside, at, item):
            return sharing.update(items, changed)
        assert isinstance(items, Reference)
        inside = sharing.to_arena(items)
    arena.put(inside, at, item)


def replaced(inside: Value, at: Int, item: Value) -> Value | None:
    """The contents with one item changed, if that can be had in registers."""
    cheap = building.keeps_codes(inside, item)
    is_long = sequences.length(inside).hi > joining.SHORT and isinstance(inside, Packed)
    record = None if cheap or is_long else building.in_registers(inside)
    if record and at.known:
        return record.with_parts([*record.items[: at.lo], item, *record.items[at.lo + 1 :]])
    if packed := building.as_packed(inside, also=item):
        return packed[0].replaced(at, conforming.pack(packed[0].item, item))
    if record and len(record.items) <= FEW_SELECTS:
        return record.with_parts(
            [sequences.one_of((old, item), at.equals(i) + 0) for i, old in enumerate(record.items)]
        )
    return None
