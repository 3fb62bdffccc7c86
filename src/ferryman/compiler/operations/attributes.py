"""Reading and writing attributes, and finding the methods that a class's author wrote."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any

from .. import flow, order, sharing
from ..context import context, fail
from ..equality import has_own_equality
from ..fingerprint import is_library
from ..obstacles import Forbidden, Unsupported
from ..prelude import registry
from ..shapes.base import Const, Value, describe
from ..shapes.choice import Choice, simplified, things_of
from ..shapes.floating import to_float
from ..shapes.integer import literal
from ..shapes.record import Record, instance
from ..shapes.references import Foreign, Method, Reference
from ..shapes.union import Union
from . import calls, foreign, instances, numbers, sequences, tabulate

MISSING = object()


def member(kind: type, name: str) -> Any:
    """What a class holds under a name, with the prelude standing in for Python's own types."""

    def search() -> Any:
        for cls in kind.__mro__:
            if (cls, name) in registry.METHODS:
                return registry.METHODS[cls, name]
            if name in vars(cls) and not (name == "_replace" and is_library(vars(cls)[name])):
                return vars(cls)[name]
        return MISSING

    return context.remember(("member", kind, name), search)


def is_generated(kind: type, name: str) -> bool:
    """Whether `dataclass` wrote this method, which then has no source."""
    method = member(kind, name)
    code = getattr(getattr(method, "__wrapped__", method), "__code__", None)
    return (
        hasattr(kind, "__dataclass_fields__")
        and code is not None
        and code.co_filename == "<string>"
    )


def is_derived(function: FunctionType) -> bool:
    """Whether `total_ordering` supplied this comparison, which calls the user's own."""
    return function.__module__ == "functools" and function.__name__.startswith("__")


def owns(kind: type, name: str) -> bool:
    """Whether the user wrote this method."""

    def decide() -> bool:
        method = member(kind, name)
        is_python = isinstance(method, FunctionType) and not registry.is_prelude(method)
        if not is_python or is_generated(kind, name):
            return False
        by_library = is_library(method) or method.__module__.startswith("namedtuple_")
        return not by_library or is_derived(method)

    return context.remember(("owns", kind, name), decide)


def kinds_of(value: Value) -> Iterable[type]:
    if isinstance(value, Union):
        return [kind for case in value.cases for kind in kinds_of(case)]
    return value.table.kinds if isinstance(value, Choice) else [value.kind] if value.kind else []


def has_own(value: Value, *names: str) -> bool:
    return any(owns(kind, name) for kind in kinds_of(value) for name in names)


def has_foreign_equality(kind: type) -> bool:
    """Whether a library's type may equal others, as a Fraction does an int."""
    return kind.__module__.partition(".")[0] in ("fractions", "decimal", "numpy") or (
        has_own_equality(kind) and not hasattr(kind, "__dataclass_fields__") and is_library(kind)
    )


def special(value: Value, name: str) -> Value | None:
    """The method to inline for an operator, from the user or the prelude."""
    method = member(value.kind, name)
    in_prelude = isinstance(method, FunctionType) and registry.is_prelude(method)
    return Const(method) if in_prelude or owns(value.kind, name) else None


def compared_fields(value: Value) -> Value:
    fields = value.kind.__dataclass_fields__.values()
    names = [f.name for f in fields if f.compare and f._field_type.name == "_FIELD"]
    return Record(tuple, [attribute(value, name) for name in names])


def note_inspected(thing: Any, event: str = "inspected") -> None:
    """Reading a missing key adds it to a defaultdict, which matters if anything can tell."""
    if isinstance(thing, defaultdict):
        events: set[str] = context.remember(("defaultdict", id(thing)), set, thing)
        events.add(event)
        if len(events) > 1:
            raise Forbidden(
                "Indexing this defaultdict can add keys to it, and other code looks at its keys.",
                "Use `.get(key, default)`",
            )


def attribute(value: Value, name: str) -> Value:
    kind = value.kind
    if kind is None:
        if any(callable(member(kind, name)) for kind in kinds_of(value)):
            return Method(name, value)
        return flow.split(value, lambda case: attribute(case, name))
    if isinstance(value, Foreign) and (field := foreign.field(value, name)):
        return field
    if kind is super:
        return inherited(value.parts[0], value.parts[1], name)
    symbolic = isinstance(value, Const | Choice)
    if symbolic and issubclass(kind, ModuleType | type):
        if isinstance(value, Const) and kind is ModuleType and name in vars(value.thing):
            return Const(vars(value.thing)[name])
        return tabulate.table_of(getattr, value, Const(name))
    found = member(kind, name)
    if isinstance(found, property | cached_property):
        getter = found.fget if isinstance(found, property) else found.func
        if isinstance(found, cached_property) and isinstance(value, Reference):
            value.frozen = True  # it is worked out anew each time, so must not change
        if not is_library(getter):
            return calls.call(Const(getter), [value])
    if owns(kind, "__getattribute__") or owns(type(found), "__get__"):
        raise Unsupported(f"{describe(value).capitalize()} has its own rules for attributes.")
    if symbolic and name.startswith("_ferry_"):
        return tabulate.table_of(registry.INSIDES[name], value)
    if symbolic and name in getattr(things_of(value)[0], "__dict__", ()):
        return tabulate.table_of(getattr, value, Const(name))
    if not symbolic and (field := own_field(value, name)):
        return field
    if isinstance(found, FunctionType) and (registry.is_prelude(found) or owns(kind, name)):
        return Method(name if registry.is_prelude(found) else Const(found), value)
    if isinstance(found, staticmethod):
        return Const(found.__func__)
    if isinstance(found, classmethod):
        return Const(getattr(kind, name))
    if hasattr(found, "cache_info"):
        return Method(Const(found), value)
    if callable(found) and hasattr(found, "__get__"):
        return Method(name, value)
    if found is MISSING and (fallback := special(value, "__getattr__")):
        return calls.call(fallback, [value, Const(name)])
    if symbolic:
        return tabulate.table_of(getattr, value, Const(name))
    if name == "__dict__" and isinstance(inside := sharing.contents(value), Record):
        return instances.fields_as_dict(inside)
    if name == "__class__":
        return Const(kind)
    if found is MISSING and name.startswith("__"):
        raise Unsupported(f"Compiled code cannot use `{name}` of {describe(value)}.")
    if found is MISSING:
        fail(f"{describe(value).capitalize()} has no attribute `{name}`.")
    if hasattr(found, "__get__"):
        return tabulate.table_of(getattr, value, Const(name))
    return Const(found)


def inherited(after: Any, receiver: Value, name: str) -> Value:
    """`super().name`"""
    if name == "__new__" and isinstance(receiver, Const):
        return Const(super(after.thing, receiver.thing).__new__)
    ancestors = receiver.kind.__mro__
    later = ancestors[ancestors.index(after.thing) + 1 :] if after.thing in ancestors else ()
    found = next((vars(cls)[name] for cls in later if name in vars(cls)), None)
    if not isinstance(found, FunctionType) and found not in registry.IMPLEMENTATIONS:
        raise Unsupported(f"Compiled code cannot find `{name}` through `super`.")
    return Method(Const(found), receiver)


def own_field(value: Value, name: str) -> Value | None:
    kind = value.kind
    if issubclass(kind, tuple) and name in getattr(kind, "_fields", ()):
        return sequences.item_at(value, literal(kind._fields.index(name)))
    if numbers.is_number(value) and name in ("real", "imag"):
        part = numbers.coordinates(value)[name == "imag"]
        return part if kind is int else None if kind is bool else to_float(part)
    inside = value.contents if isinstance(value, Reference) else value
    if isinstance(inside, Record) and inside.names and name in inside.names:
        return simplified(sharing.contents(value).parts[inside.names.index(name)])
    return None


def set_attribute(target: Value, name: str, value: Value) -> None:
    if target.kind is None:
        flow.in_each_case(target, lambda case: set_attribute(case, name, value))
    elif isinstance(target, Foreign):
        foreign.set_field(target, name, value)
    elif method := special(target, "__setattr__"):
        calls.call(method, [target, Const(name), value])
    elif is_generated(target.kind, "__setattr__"):
        fail("A frozen dataclass cannot be changed.")
    else:
        set_field(target, name, value)


def set_field(target: Value, name: str, value: Value) -> None:
    found = member(target.kind, name)
    if isinstance(found, property) and found.fset:
        calls.call(Const(found.fset), [target, value])
        return
    inside = sharing.editable(target)
    has_room = target.kind.__dictoffset__ or hasattr(found, "__set__")
    if not isinstance(inside, Record) or inside.names is None or isinstance(found, property):
        fail(f"The attribute `{name}` cannot be set.")
    if not has_room:
        fail(f"There is no slot for `{name}`.")
    order.note(target, order.WRITE)
    sharing.update(target, instance(inside.kind, inside.attributes | {name: value}))
