"""Binary and unary operators, and truth."""

import operator
from collections import deque
from collections.abc import Callable
from typing import Any

from .. import flow, sharing
from ..shapes.base import Const, Text, Value
from ..shapes.bitset import BitSet
from ..shapes.choice import Choice, simplified, things_of
from ..shapes.floating import Float, float_literal
from ..shapes.integer import TRUE, Int, literal
from ..shapes.record import Record
from ..shapes.references import Foreign
from . import attributes, building, calls, lists, numbers, sequences, sets, tabulate, text

type Operator = Callable[..., Any]


def dunder(operation: Operator, prefix: str = "") -> str:
    return f"__{prefix}{operation.__name__.rstrip('_')}__"


def is_symbolic(*values: Value) -> bool:
    return all(isinstance(value, Const | Choice) for value in values)


def folded(operation: Operator, name: str, *values: Value) -> Value | None:
    """Let Python apply an operator to symbols, unless that would run the user's own code."""
    if is_symbolic(*values) and not any(attributes.has_own(value, name) for value in values):
        return tabulate.attempt(operation, *values)
    return None


def overloaded(names: tuple[str, str], a: Value, b: Value) -> Value | None:
    """The result of a method written in Python, on either operand."""
    for name, own, other in ((names[0], a, b), (names[1], b, a)):
        if method := attributes.special(own, name):
            result = calls.call(method, [own, other])
            if not (isinstance(result, Const) and result.thing is NotImplemented):
                return result
    return None


def binary(operation: Operator, a: Value, b: Value) -> Value:
    if a.kind is int and b.kind is int and not (type(a) is Const and type(b) is Const):
        return numbers.arithmetic(operation, a, b)
    if operation is operator.mod and a.kind is str:
        return text.formatted(operation, a, b)
    if operation is operator.add and Text in (type(a), type(b)) and a.kind is b.kind:
        return text.joined([a, b])
    if result := folded(operation, dunder(operation), a, b):
        return lists.thawed(result)
    if a.kind is None or b.kind is None:
        return flow.by_kind(lambda x, y: binary(operation, x, y), a, b)
    if result := overloaded((dunder(operation), dunder(operation, "r")), a, b):
        return result
    is_flag = any(hasattr(value.kind, "_flag_mask_") for value in (a, b))
    if numbers.is_number(a) and numbers.is_number(b) and not is_flag:
        return numbers.arithmetic(operation, a, b)
    if sets.is_set(a) and sets.is_set(b):
        return sets.combine(operation, a, b)
    if operation is operator.add and sequences.is_sequence(a) and sequences.is_sequence(b):
        return building.concatenate(a, b)
    if operation is operator.mul and sequences.is_sequence(a) != sequences.is_sequence(b):
        return building.repeat(*((a, b) if sequences.is_sequence(a) else (b, a)))
    return lists.thawed(tabulate.table_of(operation, a, b))


def in_place(operation: Operator, a: Value, b: Value) -> Value:
    if a.kind is None:
        return flow.split(a, lambda case: in_place(operation, case, b))
    if method := attributes.special(a, dunder(operation, "i")):
        return calls.call(method, [a, b])
    if hasattr(a.kind, dunder(operation, "i")) or a.kind is deque:
        sharing.editable(a)
        return tabulate.table_of(operation, a, b)
    return binary(operation, a, b)


def unary(operation: Operator, value: Value) -> Value:
    if result := folded(operation, dunder(operation), value):
        return result
    if value.kind is None:
        return flow.split(value, lambda case: unary(operation, case))
    if method := attributes.special(value, dunder(operation)):
        return calls.call(method, [value])
    if operation is operator.neg and numbers.is_number(value):
        return numbers.negative(value)
    if isinstance(value, Int):
        return simplified(value + 0 if operation is operator.pos else operation(value))
    if isinstance(value, Float) and operation is not operator.invert:
        return value.apply("llvm.fabs.f64") if operation is operator.abs else value
    return tabulate.table_of(operation, value)


def truth(value: Value) -> Int:
    if isinstance(value, Int):
        return value.truth()
    if type(value) is Const and value.kind in (bool, int):
        return literal(bool(value.thing))
    if is_symbolic(value) and not attributes.has_own(value, "__bool__", "__len__"):
        for thing in things_of(value):
            attributes.note_inspected(thing)
        return numbers.integer(tabulate.table_of(bool, value))
    if value.kind is None:
        return numbers.integer(flow.split(value, truth))
    if method := attributes.special(value, "__bool__"):
        return truth(calls.call(method, [value]))
    if attributes.special(value, "__len__"):
        return sequences.length(value).truth()
    if isinstance(value, Float):
        return value.compare("une", float_literal(0.0))
    if value.kind is complex:
        real, imaginary = numbers.coordinates(value)
        return truth(real) | truth(imaginary)
    if isinstance(value, Foreign):
        return value.address.truth()
    if not hasattr(value.kind, "__len__"):
        return TRUE
    inside = sharing.contents(value)
    if isinstance(inside, BitSet):
        return inside.word.truth()
    if isinstance(inside, Record) and inside.names is None:
        return literal(bool(inside.items))
    return sequences.length(value).truth()
