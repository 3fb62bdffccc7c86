"""Making instances of the user's classes."""

from collections.abc import Sequence
from enum import Enum
from types import FunctionType
from typing import Any

from ..context import fail
from ..obstacles import Unsupported
from ..shapes.base import Const, Value
from ..shapes.record import Record, instance
from ..shapes.references import Reference
from . import attributes, building, calls, lookup, sequences, tabulate

type Keywords = dict[str, Value]


def construct(kind: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if issubclass(kind, Enum):
        return enum_member(kind, *arguments)
    if issubclass(kind, BaseException):
        fail(f"This raises {kind.__name__}.")
    is_usual = not attributes.owns(type(kind), "__call__")
    if is_usual and issubclass(kind, tuple) and kind.__init__ is object.__init__:
        return calls.call(Const(kind.__new__), [Const(kind), *arguments], keywords)
    is_abstract = getattr(kind, "__abstractmethods__", None)
    if not is_usual or is_abstract or kind.__new__ is not object.__new__:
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


def makes_tuples(thing: Any) -> bool:
    """Whether this is the `__new__` of `tuple`, or one that `namedtuple` wrote."""
    if type(thing) is not FunctionType:
        return thing is tuple.__new__
    return thing.__name__ == "__new__" and "_tuple_new" in thing.__globals__


def new_tuple(maker: Any, kind: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if not isinstance(kind, Const) or (maker is tuple.__new__ and keywords):
        raise Unsupported("Compiled code cannot make this kind of tuple.")
    if maker is tuple.__new__:
        return building.retyped(kind.thing, calls.call(Const(tuple), arguments))
    names = maker.__code__.co_varnames[1 : maker.__code__.co_argcount]
    defaults = dict(zip(names[::-1], map(Const, (maker.__defaults__ or ())[::-1]), strict=False))
    given = defaults | matched(names, names, arguments, keywords)
    if len(given) < len(names):
        fail(f"{kind.thing.__name__} needs more arguments.")
    return Record(kind.thing, [given[name] for name in names])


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
    fields = kept | changes
    if issubclass(kind, tuple):  # `_replace` passes `__new__` by
        given = matched((), names, (), fields)
        return Record(kind, [given[name] for name in names])
    return construct(kind, [], fields)
