"""Formatting. Most such text only names a move, so it is not built unless something reads it."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from .. import flow, sharing
from ..context import context, fail
from ..obstacles import Unsupported
from ..prelude import strings
from ..shapes.base import Const, Text, Value, describe
from ..shapes.choice import Choice, things_of
from ..shapes.record import Record
from ..shapes.references import Reference
from ..shapes.union import Union
from . import attributes, calls, iteration, operators, tabulate

FORMATTERS = "__str__", "__repr__", "__format__"
MOST_RESTARTS = 4  # after which all text is built


def is_wanted() -> bool:
    return context.site in context.needs or len(context.needs) > MOST_RESTARTS


def unread() -> Text:
    return Text(frozenset([context.site]))


def example(value: Value) -> Any:
    """An object that formats without error if and only if this value does."""
    if attributes.has_own(value, *FORMATTERS):
        raise Unsupported(f"This formats {describe(value)} with its own method.")
    if isinstance(value, Const | Choice):
        return things_of(value)[0]
    inside = iteration.peek(value) if isinstance(value, Reference) else value
    if isinstance(inside, Union):
        return [example(case) for case in inside.cases][-1]
    if isinstance(inside, Record) and not issubclass(inside.kind, dict):
        return inside.build([example(item) for item in inside.items])
    return inside.kind()


def formatted(function: Callable[..., Any], *values: Value) -> Value:
    if all(isinstance(value, Const) for value in values) or is_wanted():
        return tabulate.table_of(function, *map(sharing.contents, values))
    if any(value.kind is None for value in values):
        return flow.by_kind(lambda *cases: formatted(function, *cases), *values)
    examples = list(map(example, values))
    try:
        function(*examples)
    except Exception as error:
        fail(f"This raises {type(error).__name__}.")
    return unread()


def field(value: Value, convert: Callable[[Any], str] | None, specification: Value) -> Value:
    """One `{value!convert:specification}` of an f-string. This is also `str(value)`."""
    plain = isinstance(specification, Const) and specification.thing == ""
    if value.kind is None and (not plain or isinstance(value, Union)):
        return flow.split(value, lambda case: field(case, convert, specification))
    if plain and value.kind is str and convert in (None, str):
        return value
    own = attributes.special(value, "__str__") if convert in (None, str) and value.kind else None
    if plain and own and not attributes.has_own(value, "__format__"):
        return calls.call(own, [value])
    if plain and value.kind is int and is_wanted() and not tabulate.is_small(value):
        return calls.call(Const(strings.decimal_digits), [value])
    padding = specification.thing if isinstance(specification, Const) else ""
    if value.kind is int and is_wanted() and not convert and not tabulate.is_small(value):
        if padding[:1] == "0" and padding.removesuffix("d").isdecimal():
            width = Const(int(padding.removesuffix("d")))
            return calls.call(Const(strings.padded_digits), [value, width])
    return formatted(format_field, value, Const(convert), specification)


def format_field(thing: Any, convert: Callable[[Any], str] | None, specification: str) -> str:
    return format(convert(thing) if convert else thing, specification)


def joined(parts: Sequence[Value]) -> Value:
    sites = [part.sites for part in parts if isinstance(part, Text)]
    if sites:
        return Text(frozenset().union(*sites))
    return reduce(lambda a, b: operators.binary(operator.add, a, b), parts) if parts else Const("")


def interpolated(parts: Sequence[Value]) -> Value:
    if len(parts) > 1 and not is_wanted() and not all(isinstance(p, Const) for p in parts):
        return joined([*parts, unread()])
    return joined(parts)
