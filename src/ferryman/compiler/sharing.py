"""Mutable objects stay in registers only while the compiler can tell which one a name means.

Where it no longer can, they *settle*: a list moves to the arena, and a set or an instance is
frozen, so that a copy of it is as good as the original.
"""

from collections import deque
from typing import Any

from . import arena, flow, joining, order
from .context import context
from .obstacles import Unsupported, writes_outside
from .operations import sets
from .shapes.base import LOST, UNBOUND, Const, Text, Value, describe
from .shapes.choice import Choice
from .shapes.heap import Heap
from .shapes.record import Record
from .shapes.references import Closure, Generator, Method, Reference
from .shapes.union import Union

IMMUTABLE = (int, float, complex, str, bytes, tuple, frozenset, range)
RESIZABLE = (list, deque, bytearray)
SHARED_SETS = "sets are changed after they settle"
FROZEN_SET = "a set has settled as a frozen copy"


def contents(value: Value) -> Value:
    """What there is to read in a value."""
    if isinstance(value, Reference):
        order.note(value, order.READ)
        return value.contents
    if isinstance(value, Text):
        context.restart_with(*value.sites)
    return value


def editable(value: Value) -> Value:
    """The contents of an object that is about to change."""
    if isinstance(value, Const | Choice):
        raise writes_outside(describe(value))
    if isinstance(value, Reference) and not value.frozen:
        return value.contents
    # A set in the arena may be a copy of a frozen one, made where the two paths met.
    may_be_copy = not isinstance(value, Heap) or FROZEN_SET in context.memo
    if value.kind is set and may_be_copy and SHARED_SETS not in context.needs:
        context.restart_with(SHARED_SETS)
    if isinstance(value, Heap):
        return value
    context.retry_unrolled()
    raise Unsupported(
        f"This changes {describe(value)} that is part of a state, or that has been stored or "
        "passed along.",
        "Change a fresh copy instead",
    )


def update(reference: Value, new: Value) -> None:
    if isinstance(reference, Reference):
        reference.replace(new)


def lost() -> Unsupported:
    return Unsupported(
        "Compiled code cannot store generators and nested functions, or choose between them.",
        "Use a list, or call the function directly",
    )


def settled(value: Value, strictly: bool = False) -> Value:
    if isinstance(value, Reference):
        return settle(value)
    if isinstance(value, Closure | Generator | Method):
        if strictly:
            raise lost()
        return LOST
    if isinstance(value, Record):
        items = [settled(item, strictly) for item in value.items]
        if any(item is LOST for item in items):
            return LOST
        value = value.with_parts(items) if items != list(value.items) else value
        return sets.normalised(value) if issubclass(value.kind, set | frozenset) else value
    if isinstance(value, Union) and has_identity(value):
        for reference in references_in(value):
            settle(reference)
        return flow.split(value, lambda case: settled(case, strictly))
    return value


def has_identity(value: Value) -> bool:
    return isinstance(value, Reference | Closure | Generator | Method) or (
        isinstance(value, Record | Union) and any(map(has_identity, value.parts))
    )


def references_in(value: Value) -> list[Reference]:
    if isinstance(value, Reference):
        return [value]
    return [reference for part in value.parts for reference in references_in(part)]


def settle(reference: Reference) -> Value:
    inside = reference.contents
    if isinstance(inside, Heap):
        return inside
    kind = reference.kind
    if kind in RESIZABLE or (kind is set and SHARED_SETS in context.needs):
        return to_arena(reference)
    reference.frozen = True
    copy = settled(inside, strictly=True)
    if isinstance(copy, Heap):  # which can be changed, unlike a frozen copy
        reference.replace(copy)
    elif kind is set:
        context.remember(FROZEN_SET, lambda: None)
    return copy


def to_arena(reference: Reference) -> Heap:
    inside = settled(reference.contents, strictly=True)
    if not isinstance(inside, Heap):
        inside = arena.filled(
            arena.shape(reference.kind, joining.item_shapes(inside), reference.site), inside
        )
    if inside is not reference.contents:  # settling a set may itself have moved it
        reference.replace(inside)
    return inside


def settle_slot(slot: Any) -> None:
    value = settled(context.variables.get(slot, UNBOUND))
    context.variables[slot] = value
