"""`operator`, `functools`, and the helpers of dataclasses and named tuples."""

import copy
import functools
import operator
import sys
from typing import Any

from ..intrinsics import escape
from ..operations import comparison, operators, sequences
from ..shapes.base import Value
from ..shapes.choice import simplified
from . import copying, native
from .registry import IMPLEMENTATIONS, METHODS, MISSING, implements, primitive


def register_operator(operation: Any, emit: Any) -> None:
    implements(operation)(primitive(lambda *values: emit(operation, *values)))


for _name in "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor".split():  # noqa: SIM905
    register_operator(getattr(operator, _name), lambda *given: operators.binary(*given))
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    register_operator(getattr(operator, _name), lambda *given: comparison.compare(*given))
for _name in ("neg", "pos", "invert"):
    register_operator(getattr(operator, _name), lambda *given: operators.unary(*given))


@implements(operator.getitem)
@primitive
def get_item(items: Value, index: Value) -> Value:
    return sequences.item(items, index)


@implements(operator.contains)
@primitive
def contains(items: Value, item: Value) -> Value:
    return simplified(comparison.contains(items, item))


@implements(vars, folds=False)
def fields_of(value: Any) -> Any:
    return value.__dict__


@implements(object.__init__)
def no_initialisation(_: Any) -> None:
    pass


@implements(operator.not_)
def negation(value: Any) -> Any:
    return not value


@implements(operator.itemgetter)
def item_getter(*keys: Any) -> Any:
    return lambda items: items[keys[0]] if len(keys) == 1 else tuple([items[key] for key in keys])


@implements(operator.attrgetter)
def attribute_getter(*names: Any) -> Any:
    def get(value: Any) -> Any:
        found = native.map_items(
            lambda name: functools.reduce(getattr, name.split("."), value), names
        )
        return found[0] if len(names) == 1 else found

    return get


@implements(functools.reduce)
def reduce(function: Any, items: Any, initial: Any = MISSING) -> Any:
    if initial is MISSING:
        items = tuple(items)
        initial, items = items[0], items[1:]
    for item in items:
        initial = function(initial, item)
    return initial


@implements(functools.partial, folds=False)
def partial(function: Any, /, *first: Any, **given: Any) -> Any:
    return lambda *rest, **more: function(*first, *rest, **(given | more))


def as_tuple(value: Any) -> Any:
    fields = native.map_items(lambda name: getattr(value, name), type(value).__match_args__)
    if copying.holds_mutable(fields):
        escape()
    return fields


def register_late() -> None:
    """Register what depends on `native`, or on modules that only the user may have imported."""
    METHODS[tuple, "_replace"] = IMPLEMENTATIONS[copy.replace] = native.replaced
    METHODS[str, "format"] = native.format_template
    if "fractions" in sys.modules:
        from . import rationals  # noqa: F401
    if dataclasses := sys.modules.get("dataclasses"):
        implements(dataclasses.replace, folds=False)(native.replaced)
        implements(dataclasses.astuple)(as_tuple)
