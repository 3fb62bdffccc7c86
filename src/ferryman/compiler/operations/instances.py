"""Making instances of the user's classes."""

from collections.abc import Sequence
from enum import Enum
from typing import Any

from ..context import fail
from ..obstacles import Unsupported
from ..shapes.base import Const, Value
from ..shapes.record import Record, instance
from ..shapes.references import Reference
from . import attributes, calls, lookup, sequences, tabulate

type Keywords = dict[str, Value]


def construct(kind: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if issubclass(kind, Enum):
        return enum_member(kind, *arguments)
    if issubclass(kind, BaseException):
        fail(f"This raises {kind.__name__}.")
    has_own_new = attributes.owns(type(kind), "__call__") or any(
        "__new__" in vars(cls) and "_fields" not in vars(cls)
        for cls in kind.__mro__
        if cls not in (object, tuple)
    )
    if issubclass(kind, tuple) and hasattr(kind, "_fields") and not has_own_new:
        defaults = {name: Const(thing) for name, thing in kind._field_defaults.items()}
        given = defaults | matched(kind._fields, kind._fields, arguments, keywords)
        if len(given) < len(kind._fields):
            fail(f"{kind.__name__} needs more arguments.")
        return Record(kind, [given[name] for name in kind._fields])
    if (
        has_own_new
        or kind.__new__ is not object.__new__
        or getattr(kind, "__abstractmethods__", None)
    ):
        raise Unsupported(f"Compiled code cannot make a {kind.__name__}.", "Use a dataclass")
    made = Reference(instance(kind, {}))
    if attributes.is_generated(kind, "__init__"):
        fill_dataclass(made, arguments, keywords)
        if kind.__dataclass_params__.frozen:
            return made.release()
    elif initialise := attributes.special(made, "__init__"):
        calls.call(initialise, [made, *arguments], keywords)
    elif arguments or keywords:
        fail(f"{kind.__name__} takes no arguments.")
    return made


def enum_member(kind: Any, value: Value) -> Value:
    if table := tabulate.attempt(kind, value):
        return table
    values = sequences.table_of(Const(tuple(member.value for member in kind)))
    place = lookup.position(values, value).checked(0, len(values), "This is not in the enum.")
    return sequences.table_of(Const(tuple(kind))).pick(place)


def matched(
    positional: Sequence[str], names: Sequence[str], arguments: Sequence[Value], keywords: Keywords
) -> Keywords:
    given = dict(zip(positional, arguments, strict=False))
    if len(arguments) > len(positional) or any(n in given or n not in names for n in keywords):
        fail("These arguments do not fit.")
    return given | keywords


def fields_of(kind: Any) -> list[Any]:
    fields = [
        f for f in kind.__dataclass_fields__.values() if f._field_type.name != "_FIELD_CLASSVAR"
    ]
    if any(field._field_type.name != "_FIELD" for field in fields):
        raise Unsupported("Compiled code cannot make a dataclass that has an InitVar.")
    return fields


def fill_dataclass(made: Reference, arguments: Sequence[Value], keywords: Keywords) -> None:
    from dataclasses import MISSING

    fields = fields_of(made.kind)
    positional = [field.name for field in fields if field.init and not field.kw_only]
    given = matched(positional, [f.name for f in fields if f.init], arguments, keywords)
    for field in fields:
        if field.name not in given:
            if field.default is not MISSING:
                given[field.name] = Const(field.default)
            elif field.default_factory is not MISSING:
                given[field.name] = calls.call(Const(field.default_factory), [])
            elif field.init:
                fail(f"{made.kind.__name__} needs `{field.name}`.")
    made.replace(instance(made.kind, given))
    if finish := attributes.special(made, "__post_init__"):
        calls.call(finish, [made])


def fields_as_dict(inside: Record) -> Value:
    """`vars()`, to be compared or looked into. Its order is not the instance's."""
    keys, values = Const(inside.names), Record(tuple, inside.items)
    return instance(FieldView, {"names": keys, "values": values})


class FieldView:
    names: tuple[str, ...]
    values: tuple[Any, ...]

    def __eq__(self, other: Any) -> Any:
        return self.names == other.names and self.values == other.values

    def __getitem__(self, name: str) -> Any:
        return self.values[self.names.index(name)]


def replaced(value: Value, changes: Keywords) -> Value:
    """`dataclasses.replace`, and a named tuple's `_replace`."""
    kind = value.kind
    if issubclass(kind, tuple):
        names = kind._fields
    elif hasattr(kind, "__dataclass_fields__"):
        names = [field.name for field in fields_of(kind) if field.init]
    else:
        fail("Only dataclasses and named tuples can be replaced.")
    kept = {name: attributes.attribute(value, name) for name in names if name not in changes}
    return construct(kind, [], kept | changes)
