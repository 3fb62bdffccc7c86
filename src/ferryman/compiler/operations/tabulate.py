"""A pure function of values with few possibilities is a table, which Python itself fills in."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, starmap
from math import prod
from typing import Any

from ..context import context, fail, guard, in_users_terms
from ..obstacles import Unsupported
from ..shapes.base import Const, Value, describe
from ..shapes.choice import Choice, Table
from ..shapes.integer import Int, literal
from ..shapes.memory import Column
from ..shapes.packed import Packed
from ..shapes.record import Record

SMALL = 2048  # entries in a table that is cheaper than any other way
LARGE = 1 << 20  # entries in a table that is the only way
MOST_SECONDS = 3.0


def is_listable(items: Packed) -> bool:
    """Whether all its codes mean something. A table over a whole board would cost a search."""
    return (
        items.kind is not list and items.item.count == 1 << items.step and items.count <= 8 * SMALL
    )


class Domain:
    """Every combination of the registers in some values."""

    def __init__(self, values: Sequence[Value]) -> None:
        self.axes: dict[tuple[str, int, int], Int] = {}
        self.pattern: list[tuple[int, int, int]] = []
        self.is_finite = all(map(self.include, values))
        self.size = prod(axis.count for axis in self.axes.values())

    def include(self, value: Value) -> bool:
        if isinstance(value, Int):
            key = value.reg, value.lo, value.hi
            self.axes.setdefault(key, value)
            self.pattern.append((list(self.axes).index(key), value.lo, value.hi))
            return True
        if isinstance(value, Record):
            # Python is handed copies, so nothing that it could change will do.
            frozen = getattr(getattr(value.kind, "__dataclass_params__", None), "frozen", False)
            is_data = frozen or issubclass(value.kind, tuple | str | bytes | complex | range)
            return is_data and all(map(self.include, value.items))
        if isinstance(value, Packed) and not is_listable(value):
            return False
        return isinstance(value, Const | Choice | Packed) and all(map(self.include, value.parts))

    def index(self) -> Int:
        index = literal(0)
        for axis in self.axes.values():
            index = index * axis.count + (axis - axis.lo)
        return index

    def column(self, value: Value) -> list[Any]:
        """What the value is, for each combination."""
        if isinstance(value, Const):
            return [value.thing] * self.size
        if isinstance(value, Int):
            keys = list(self.axes)
            at = keys.index((value.reg, value.lo, value.hi))
            run = prod(hi - lo + 1 for _, lo, hi in keys[at + 1 :])
            numbers = list(map(value.kind, range(value.lo, value.hi + 1)))
            numbers = [n for n in numbers for _ in range(run)] if run > 1 else numbers
            return numbers * (self.size // len(numbers))
        if isinstance(value, Choice):
            things, index = value.table.things, value.index
            if index.count == self.size == len(things):
                return list(things)
            return list(map(things.__getitem__, self.column(index)))
        rows = zip(*map(self.column, value.parts), strict=True) if value.parts else [()] * self.size
        if isinstance(value, Packed):
            size = value.step * value.length.hi
            return [value.decode(word | n - value.length.lo << size) for n, word in rows]
        assert isinstance(value, Record)
        return list(rows if value.kind is tuple else map(value.build, rows))


def is_small(*values: Value, limit: int = SMALL) -> bool:
    domain = Domain(values)
    return domain.is_finite and domain.size <= limit


def possibilities(value: Value, limit: int) -> Table | None:
    domain = Domain([value])
    if not domain.is_finite or domain.size > limit:
        return None
    key = "possibilities", value.key, *domain.pattern
    return context.remember(key, lambda: Table(domain.column(value)), value)


def attempt(function: Callable[..., Any], *values: Value, limit: int = SMALL) -> Value | None:
    """The function's result, or None if there are too many cases. Exceptions become escapes."""
    domain = Domain(values)
    if not domain.is_finite or domain.size > limit:
        return None
    key = function, *[value.key for value in values], *domain.pattern
    table, succeeded, errors = context.remember(key, lambda: fill(function, domain, values), values)
    reason = f"This raises {' or '.join(kind.__name__ for kind in errors)}."
    raises = in_users_terms(errors[0]) if len(errors) == 1 else None
    if table is None:
        fail(reason, raises)
    index = domain.index()
    if succeeded:
        guard(succeeded[index].truth(), reason, raises)
    return table.pick(index)


def table_of(function: Callable[..., Any], *values: Value) -> Value:
    result = attempt(function, *values, limit=LARGE)
    if result is None:
        named = [v.thing for v in values[:1] if isinstance(v, Const) and callable(v.thing)]
        name = getattr([*named, function][0], "__name__", "this")
        given = " and ".join(describe(v) for v in values if not isinstance(v, Const | Choice))
        raise Unsupported(f"Compiled code cannot apply `{name}` to {given or 'these values'}.")
    return result


def is_too_slow(seconds: float, share: float) -> bool:
    return seconds > MOST_SECONDS / 16 and seconds > MOST_SECONDS * share


def fill(
    function: Callable[..., Any], domain: Domain, values: Sequence[Value]
) -> tuple[Table | None, Column | None, list[type]]:
    results: list[Any] = []
    failures: list[int] = []
    errors: dict[type, None] = {}
    began = time.thread_time()
    rows = zip(*map(domain.column, values), strict=True) if values else iter([()])
    while len(results) < domain.size:
        wanted = min(len(results) + 64, domain.size)
        try:
            results.extend(starmap(function, islice(rows, 64)))  # it keeps those before an error
            if len(results) < wanted:
                raise StopIteration  # the function's own, which `extend` took for the end
        except Exception as error:
            errors[type(error)] = None
            failures.append(len(results))
            results.append(None)
        if is_too_slow(time.thread_time() - began, len(results) / domain.size):
            raise Unsupported("Working this out for every possible argument takes too long.")
    if len(failures) == len(results):
        return None, None, list(errors)
    succeeded = [1] * len(results)
    for at in failures:
        succeeded[at] = 0
    filler = results[succeeded.index(1)]
    for at in failures:
        results[at] = filler
    table = Table(results)
    if any(issubclass(kind, Iterator) for kind in table.kinds):
        raise Unsupported("Compiled code cannot use this kind of iterator.")
    return table, Column(succeeded) if failures else None, list(errors)
