"""The builtins that ask about a value's type or attributes, which only the compiler can answer."""

import operator

from .. import flow
from ..obstacles import Unsupported
from ..operations import (
    attributes,
    iteration,
    numbers,
    operators,
    sequences,
    tabulate,
    text,
)
from ..shapes.base import NONE, Const, Value
from ..shapes.choice import Choice, simplified
from ..shapes.floating import to_float
from . import native
from .registry import implements, primitive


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
        return attributes.attribute(value, native.constant(name))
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
    return Const(native.constant(name) in names or hasattr(value.kind, native.constant(name)))


@implements(setattr)
@primitive
def set_attribute(target: Value, name: Value, value: Value) -> Value:
    attributes.set_attribute(target, native.constant(name), value)
    return NONE


@implements(object.__setattr__)
@primitive
def set_field(target: Value, name: Value, value: Value) -> Value:
    attributes.set_field(target, native.constant(name), value)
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
