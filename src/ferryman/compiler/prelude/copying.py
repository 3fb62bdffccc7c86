"""`copy.copy` and `copy.deepcopy`, with the primitives that tell what is mutable or held twice."""

import copy
from collections import deque
from enum import Enum
from typing import Any

from .. import flow, sharing
from ..intrinsics import escape
from ..obstacles import Unsupported
from ..operations import attributes, building, calls, iteration, tabulate
from ..shapes.base import NONE, Const, Value
from ..shapes.choice import Choice, things_of
from ..shapes.heap import Heap
from ..shapes.record import Record
from ..shapes.references import Reference
from ..shapes.union import Union
from . import native
from .registry import implements, primitive


@implements(copy.copy, folds=False)
def shallow_copy(value: Any) -> Any:
    if isinstance(value, list | set | dict | deque | bytearray):
        return value.copy()
    return value if is_immutable(value) else copy_instance(value, lambda field: field)


@implements(copy.deepcopy, folds=False)
def deep_copy(value: Any) -> Any:
    check_unshared(value)
    return copied_throughout(value, [])


def copied_throughout(value: Any, met: Any) -> Any:
    """A deep copy keeps aliases, so escape if `met` shows that something is held twice."""
    if isinstance(value, list | deque | dict | set):
        if (place := whereabouts(value)) is not None:
            if place in met:
                escape()
            met.append(place)
    if isinstance(value, list | deque) or (type(value) is tuple and holds_mutable(value)):
        if not holds_mutable(value):
            return copy.copy(value)
        return native.retyped(type(value), [copied_throughout(item, met) for item in value])
    if isinstance(value, dict):
        return {key: copied_throughout(item, met) for key, item in value.items()}
    if isinstance(value, set):
        return value.copy()
    if is_immutable(value):
        return value
    return copy_instance(value, lambda field: copied_throughout(field, met))


def is_immutable(value: Any) -> Any:
    atoms = int, float, complex, str, bytes, tuple, frozenset, range, type(None)
    return isinstance(value, atoms) or hasattr(type(value), "_member_map_")


@primitive
def holds_mutable(items: Value) -> Value:
    def is_mutable(shape: Value) -> bool:
        if isinstance(shape, Const | Choice):
            return not all(isinstance(t, int | float | str | Enum | None) for t in things_of(shape))
        if shape.kind is not None and not issubclass(shape.kind, sharing.IMMUTABLE):
            return True
        return any(
            map(is_mutable, building.item_shapes(shape) if shape.kind is tuple else shape.parts)
        )

    if isinstance(items, Union):
        return Const(any(native.constant(holds_mutable(case)) for case in items.cases))
    return Const(any(map(is_mutable, building.item_shapes(sharing.contents(items)))))


@primitive
def whereabouts(collection: Value) -> Value:
    """A number for its identity, or None for one in registers, which `check_unshared` covers."""
    inside = iteration.peek(collection)
    if isinstance(inside, Union):
        return flow.split(inside, whereabouts)
    if isinstance(inside, Const | Choice):
        return tabulate.table_of(id, inside)
    if isinstance(inside, Record) and issubclass(inside.kind, dict):
        return whereabouts(inside.attributes["_ferry_keys"])  # type: ignore[no-any-return]
    return inside.address if isinstance(inside, Heap) else NONE


@primitive
def check_unshared(value: Value) -> Value:
    """A deep copy keeps aliases, which copying piece by piece would not."""

    def mutable_parts(whole: Value) -> list[Value]:
        if isinstance(whole, Reference) or (isinstance(whole, Const) and whole.kind is list):
            return [whole]
        return [found for part in whole.parts for found in mutable_parts(part)]

    pending = mutable_parts(value)
    for reference in pending:
        if isinstance(reference, Reference):
            pending += mutable_parts(reference.contents)
        else:
            pending += [Const(x) for x in things_of(reference)[0] if type(x) is list]
        if len({reference.key for reference in pending}) < len(pending):
            raise Unsupported("Compiled code cannot deep-copy a list that is held twice.")
    return NONE


@primitive
def copy_instance(value: Value, copy_field: Value) -> Value:
    inside = sharing.contents(value)
    if not isinstance(inside, Record) or attributes.has_own(value, "__copy__", "__deepcopy__"):
        raise Unsupported("Compiled code cannot copy this.")
    return Reference(inside.with_parts([calls.call(copy_field, [item]) for item in inside.items]))
