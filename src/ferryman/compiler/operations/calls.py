"""Calling anything: by inlining, by a table that Python fills in, or through the prelude."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any, cast

from .. import flow, purity, sharing
from ..context import context, fail, guard
from ..fingerprint import is_library
from ..obstacles import Unreachable, Unsupported, writes_outside
from ..prelude import native, registry
from ..shapes.base import Const, Value, describe
from ..shapes.choice import Choice
from ..shapes.integer import literal
from ..shapes.record import Record
from ..shapes.references import Body, Closure, Generator, Method
from ..syntax import frames, inlining
from . import attributes, instances, iteration, lists, sequences, tabulate

type Keywords = dict[str, Value]

MOST_CALLEES = 512


def call(callee: Value, arguments: Sequence[Value], keywords: Keywords | None = None) -> Value:
    keywords = keywords or {}
    match callee:
        case Const(thing=thing):
            return call_object(thing, arguments, keywords)
        case Closure():
            return inlining.inline(callee, arguments, keywords)
        case Method(function=str(name)):
            return call_method(callee.receiver, name, arguments, keywords)
        case Method(function=Value() as function):
            return call(function, [callee.receiver, *arguments], keywords)
        case Choice(table=table) if len(table) <= MOST_CALLEES:
            cases = [Const(thing) for thing in table.things]
            return flow.switch(callee.index, cases, lambda case: call(case, arguments, keywords))
    if callee.kind is None:
        return flow.split(callee, lambda case: call(case, arguments, keywords))
    if method := attributes.special(callee, "__call__"):
        return call(method, [callee, *arguments], keywords)
    raise Unsupported(f"Compiled code cannot call {describe(callee)}.")


def call_into(callee: Value, arguments: Sequence[Value], keywords: Keywords, use: Body) -> None:
    """Call, and use the result. Each `return` uses its own, so that they need no common shape."""
    if isinstance(callee, Const) and isinstance(callee.thing, MethodType):
        callee = Method(Const(callee.thing.__func__), Const(callee.thing.__self__))
    if isinstance(callee, Method) and isinstance(callee.function, Value):
        arguments, callee = [callee.receiver, *arguments], callee.function
    if isinstance(callee, Closure) or (isinstance(callee, Const) and is_users(callee.thing)):
        inlining.inline(callee, arguments, keywords, use)
    else:
        use(call(callee, arguments, keywords))


def with_unknown_count(callee: Value, items: Value, others: int) -> tuple[Value, list[Value]]:
    """How to make the call `callee(*items)`: by a stand-in, or by counting its parameters."""
    thing: Any = callee.thing if isinstance(callee, Const) else None
    if thing in registry.STARRED and not others:
        return Const(registry.STARRED[thing]), [items]
    if isinstance(callee, Method) and isinstance(callee.function, str) and not others:
        method = getattr(callee.receiver.kind, callee.function, None)
        if method in registry.STARRED:
            return Const(registry.STARRED[method]), [items, callee.receiver]
    target: Any = callee.function if isinstance(callee, Method) else callee
    if isinstance(callee, Method) and isinstance(target, str):
        target = attributes.special(callee.receiver, target) if callee.receiver.kind else target
    if isinstance(target, Closure):
        count = len(inlining.positional_names(target.routine.node.args))
    elif isinstance(target, Const) and has_source(target.thing):
        count = target.thing.__code__.co_argcount - isinstance(callee, Method)
    elif isinstance(thing, type) and hasattr(thing, "__match_args__"):
        count = len(thing.__match_args__)
    else:
        raise Unsupported("The number of arguments here is not known while compiling.")
    guard(sequences.length(items).equals(count - others), "The number of arguments varies here.")
    return callee, iteration.unpack(items, count - others)


def has_source(thing: Any) -> bool:
    return is_users(thing) or (registry.is_prelude(thing) and thing not in registry.PRIMITIVES)


def is_users(thing: Any) -> bool:
    if not isinstance(thing, FunctionType) or registry.is_prelude(thing):
        return False
    return thing not in registry.IMPLEMENTATIONS and not is_library(thing)


def call_object(thing: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if instances.makes_tuples(thing) and arguments:
        return instances.new_tuple(thing, arguments[0], arguments[1:], keywords)
    if isinstance(thing, FunctionType) and registry.is_prelude(thing):
        if thing in registry.PRIMITIVES:
            return call_primitive(thing, arguments, keywords)
        result = inlining.inline(Const(thing), arguments, keywords)
        return cast("Value", native.undisturbed(result)) if thing in registry.READ_AHEAD else result
    if is_users(thing) or (isinstance(thing, FunctionType) and attributes.is_derived(thing)):
        return inline_or_tabulate(thing, arguments, keywords)
    owner: Any = getattr(thing, "__self__", None)
    if isinstance(thing, MethodType) and is_users(thing.__func__):
        return call_object(thing.__func__, [Const(owner), *arguments], keywords)
    if isinstance(thing, MethodType) and not isinstance(owner, type):
        if thing.__func__ in registry.IMPLEMENTATIONS:
            return call_object(thing.__func__, [Const(owner), *arguments], keywords)
    is_bound = isinstance(thing, BuiltinFunctionType | MethodType | type(().__len__))
    if is_bound and owner is not None and not isinstance(owner, ModuleType | type):
        return call_method(Const(owner), thing.__name__, arguments, keywords)
    if isinstance(thing, MethodType) and thing.__name__ == "_make":
        items = iteration.spread(arguments[0])
        guard(literal(len(items) == len(owner._fields)), "These are too many items, or too few.")
        return Record(owner, items)
    if isinstance(thing, partial):
        given = {name: Const(value) for name, value in thing.keywords.items()}
        return call_object(thing.func, [*map(Const, thing.args), *arguments], given | keywords)
    if isinstance(thing, operator.itemgetter | operator.attrgetter):
        getter = registry.IMPLEMENTATIONS[type(thing)]
        made = call_object(getter, [Const(key) for key in thing.__reduce__()[1]], {})
        return call(made, arguments, keywords)
    if hasattr(thing, "cache_info"):
        return call_cached(thing, arguments, keywords)
    if hasattr(thing, "__objclass__") and thing not in registry.IMPLEMENTATIONS and arguments:
        return call_method(arguments[0], thing.__name__, arguments[1:], keywords)
    if isinstance(thing, type) and not is_library(thing):
        return instances.construct(thing, arguments, keywords)
    if method := attributes.special(Const(thing), "__call__"):
        return call(method, [Const(thing), *arguments], keywords)
    if not callable(thing):
        fail(f"{describe(Const(thing)).capitalize()} cannot be called.")
    return call_library(thing, arguments, keywords)


def call_primitive(primitive: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    try:
        return cast("Value", primitive(*arguments, **keywords))
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise
        raise Unsupported(inlining.OTHER_ARGUMENTS) from None


def apply(function: Callable[..., Any], names: tuple[str, ...], *things: Any) -> Any:
    count = len(things) - len(names)
    return function(*things[:count], **dict(zip(names, things[count:], strict=True)))


def apply_method(name: str, names: tuple[str, ...], receiver: Any, *things: Any) -> Any:
    return apply(getattr(receiver, name), names, *things)


def apply_and_list(function: Callable[..., Any], names: tuple[str, ...], *things: Any) -> Any:
    return tuple(apply(function, names, *things))


def are_data(values: Sequence[Value]) -> bool:
    """Whether Python can be given these without running the user's code or using them up."""
    return all(purity.is_plain_argument(value) for value in values)


def call_library(thing: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    values, names = [*arguments, *keywords.values()], Const(tuple(keywords))
    implementation = registry.IMPLEMENTATIONS.get(thing)
    foldable = purity.is_pure_library(thing) and are_data(values)
    if foldable and thing in purity.FINITE_ITERATORS and all(isinstance(v, Const) for v in values):
        items = tabulate.table_of(apply_and_list, Const(thing), names, *values)
        return Generator(lambda body: iteration.each(items, body))
    foldable = foldable and not purity.makes_iterator(thing)
    if foldable and implementation:
        # Plain arithmetic is quicker than a table.
        foldable = all(isinstance(value, Const | Choice) for value in values)
    limit = tabulate.SMALL if implementation else tabulate.LARGE
    if foldable and thing not in registry.NEVER_FOLDED:
        if table := tabulate.attempt(apply, Const(thing), names, *values, limit=limit):
            return lists.thawed(table) if thing in purity.FRESH_RESULTS else table
    if implementation:
        sources = arguments[registry.SOURCES.get(thing, slice(0))]
        return iteration.opened(lambda: call_object(implementation, arguments, keywords), sources)
    name = getattr(thing, "__qualname__", type(thing).__name__)
    if purity.is_pure_library(thing):
        given = " and ".join(map(describe, values)) or "nothing"
        raise Unsupported(f"Compiled code cannot apply `{name}` to {given} here.")
    raise Unsupported(
        f"Compiled code cannot call `{name}`.", "Remove the call, or move it out of the search"
    )


def call_method(
    receiver: Value, name: str, arguments: Sequence[Value], keywords: Keywords
) -> Value:
    """Call a method of one of Python's own types."""
    if receiver.kind is None:
        return flow.split(
            receiver, lambda case: call(attributes.attribute(case, name), arguments, keywords)
        )
    values, names = [receiver, *arguments, *keywords.values()], Const(tuple(keywords))
    symbolic = isinstance(receiver, Const | Choice)
    if symbolic and purity.changes_receiver(receiver.kind, name):
        raise writes_outside(describe(receiver))
    implementation = attributes.special(receiver, name)
    pure = purity.is_pure_method(receiver.kind, name) and are_data(values[1:])
    if pure and implementation and implementation.thing in registry.NEVER_FOLDED:  # type: ignore[attr-defined]
        pure = False
    if pure and (symbolic or not implementation):
        limit = tabulate.SMALL if implementation else tabulate.LARGE
        values = [sharing.contents(value) if value.kind is str else value for value in values]
        if table := tabulate.attempt(apply_method, Const(name), names, *values, limit=limit):
            return lists.thawed(table) if name in purity.FRESH_METHODS else table
    if implementation:
        return call(implementation, [receiver, *arguments], keywords)
    raise Unsupported(f"Compiled code cannot call `{name}` on {describe(receiver)}.")


def call_cached(function: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    """Compiled code keeps no cache: it has a table, or does the work each time if that is light."""
    inner = function.__wrapped__
    recurses = is_users(inner) and inner.__name__ in frames.routine_of(inner).free
    limit = tabulate.LARGE if recurses else 4 * tabulate.SMALL
    if table := tabulated(function, arguments, keywords, limit):
        return table
    if recurses:
        raise Unsupported(
            f"`{inner.__name__}` needs its cache, and has too many possible arguments for a table.",
            "Fill a dict or list with its results before the search",
        )
    return call_object(inner, arguments, keywords)


def constants_in(value: Value) -> list[Any]:
    if isinstance(value, Const | Choice):
        return [value.thing if isinstance(value, Const) else value.table.things]
    return [thing for part in value.parts for thing in constants_in(part)]


def tabulated(
    function: Any, arguments: Sequence[Value], keywords: Keywords, limit: int
) -> Value | None:
    """A table of one of the user's functions, if it has few cases and is proved pure."""
    values = [*arguments, *keywords.values()]
    if not tabulate.is_small(*values, limit=limit):
        return None
    reached = [function, *[thing for value in values for thing in constants_in(value)]]
    key = "purity", *map(id, reached)
    before = context.remember(key, lambda: purity.fingerprint_if_pure(*reached), reached)
    if before is None:
        return None
    start, known = flow.Checkpoint(), len(context.memo)
    try:
        result = tabulate.table_of(apply, Const(function), Const(tuple(keywords)), *values)
    except Unsupported:
        start.rewind()
        context.memo[key] = None, reached
        return None
    if len(context.memo) > known and purity.fingerprint_if_pure(*reached) != before:
        raise writes_outside("something")
    return result


def inline_or_tabulate(function: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if not context.checked or not tabulate.is_small(*arguments, *keywords.values()):
        return inlining.inline(Const(function), arguments, keywords)
    if ("tabulate", function) in context.memo:
        if table := tabulated(function, arguments, keywords, tabulate.SMALL):
            return table
        return inlining.inline(Const(function), arguments, keywords)
    start = flow.Checkpoint()
    try:
        result = inlining.inline(Const(function), arguments, keywords)
        if not start.met_refusal:
            return result
    except Unreachable:
        if not start.met_refusal:
            raise
    start.rewind()
    context.memo["tabulate", function] = True, None
    return inline_or_tabulate(function, arguments, keywords)
