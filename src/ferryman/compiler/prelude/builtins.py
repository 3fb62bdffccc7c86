"""The built-in functions."""

import math
import operator
from collections import deque
from collections.abc import ItemsView, Iterator, KeysView, ValuesView
from typing import Any

from ..intrinsics import any_order, escape
from . import lists, native, strings
from .registry import MISSING, implements, methods_of, takes_starred


@implements(tuple)
def make_tuple(items: Any = ()) -> Any:
    return native.retyped(tuple, items)


@implements(list)
def make_list(items: Any = ()) -> Any:
    return native.retyped(list, items)


@implements(bytes)
def make_bytes(items: Any) -> Any:
    return native.retyped(bytes, byte_values(items))


@implements(bytearray, folds=False)
def make_bytearray(items: Any = ()) -> Any:
    return native.retyped(bytearray, byte_values(items))


def byte_values(items: Any) -> Any:
    if isinstance(items, bytes | bytearray):
        return items
    if isinstance(items, str) or (isinstance(items, int) and items < 0):
        escape()
    return (0,) * items if isinstance(items, int) else [native.bounded(n, 0, 255) for n in items]


@implements(range)
def make_range(start: Any, stop: Any = None, step: Any = 1) -> Any:
    if stop is None:
        start, stop = 0, start
    if step == 0:
        raise ValueError
    index = operator.index
    return native.make(range, start=index(start), stop=index(stop), step=index(step))


@methods_of(range)
class Range:
    def __contains__(self: Any, number: Any) -> Any:
        if not isinstance(number, int):
            return any(number == own for own in self)
        if self.step > 0:
            return self.start <= number < self.stop and (number - self.start) % self.step == 0
        return self.stop < number <= self.start and (self.start - number) % -self.step == 0


@implements(int)
def make_int(value: Any = 0, base: Any = 10) -> Any:
    return strings.parsed_integer(value, base) if type(value) is str else native.as_integer(value)


@implements(operator.index)
def index_of(value: Any) -> Any:
    if not isinstance(value, int):
        raise TypeError
    return native.as_integer(value)


@implements(float)
def make_float(value: Any = 0.0) -> Any:
    return native.as_float(value)


@implements(complex)
def make_complex(real: Any = 0, imag: Any = 0) -> Any:
    return native.as_complex(real, imag)


@implements(divmod)
def quotient_and_remainder(a: Any, b: Any) -> Any:
    return a // b, a % b


@implements(round)
def rounded(number: Any, ndigits: Any = None) -> Any:
    if ndigits is not None and not 0 <= ndigits <= 15:
        escape()
    if isinstance(number, int):
        return number + 0
    if ndigits is None:
        return int(native.call_float_function("llvm.roundeven.f64", number))
    scale = float(10**ndigits)
    scaled = number * scale
    if not abs(scaled) < 2**51:
        escape()
    nearest = native.call_float_function("llvm.roundeven.f64", scaled)
    # An apparent tie may be only the rounding of the product, which its exact error shows.
    error = native.call_float_function("llvm.fma.f64", number, scale, -scaled)
    if abs(scaled - nearest) == 0.5 and error:
        nearest = scaled + math.copysign(0.5, error)
    return math.copysign(nearest / scale, number)


@implements(pow)
def power(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if exp < 0:
        escape()
    result, base = 1 % mod, base % mod
    while exp:
        if exp & 1:
            result = result * base % mod
        base, exp = base * base % mod, exp >> 1
    return result


@implements(ord)
def code_point(character: Any) -> Any:
    (only,) = character
    return only if isinstance(only, int) else native.table_of(ord, only)


@implements(chr)
def character_at(code: Any) -> Any:
    return native.table_of(chr, native.bounded(code, 0, 255))


@implements(sum)
def total_of(items: Any, /, start: Any = 0) -> Any:
    """Floats are added with Neumaier's compensation, as CPython adds them."""
    total, lost, floating = start, 0.0, type(start) is float
    for item in items:
        if floating:
            rough = total + item
            lost += (total - rough) + item if abs(total) >= abs(item) else (item - rough) + total
            total = rough
        else:
            total += item
            if type(item) is float:
                floating = True
    return total + lost if floating and lost and math.isfinite(lost) else total


@implements(any)
def any_true(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@implements(all)
def all_true(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


@implements(min)
def least(*values: Any, key: Any = None, default: Any = MISSING) -> Any:
    return extreme(operator.lt, values, key, default)


@implements(max)
def greatest(*values: Any, key: Any = None, default: Any = MISSING) -> Any:
    return extreme(operator.gt, values, key, default)


def extreme(better: Any, values: Any, key: Any, default: Any) -> Any:
    if len(values) > 1 and default is not MISSING:
        raise TypeError
    items = values[0] if len(values) == 1 else values
    if native.is_indexable(items) and default is MISSING:
        if not items:
            raise ValueError
        best = native.at(items, 0)
        best_key = key(best) if key else None
        for i in range(1, len(items)):
            best, best_key = preferred(better, key, best, best_key, native.at(items, i))
        return best
    best = best_key = MISSING
    for item in items if key else any_order(items):
        if not key:
            native.require_total_order(item, not native.is_indexable(items))
        if best is MISSING:
            best, best_key = item, key(item) if key else None
        else:
            best, best_key = preferred(better, key, best, best_key, item)
    if best is not MISSING:
        return native.without(best, MISSING)
    if default is MISSING:
        raise ValueError
    return default


def preferred(better: Any, key: Any, best: Any, best_key: Any, item: Any) -> Any:
    best, best_key = native.without(best, MISSING), native.without(best_key, MISSING)
    if key:
        own_key = key(item)
        return (item, own_key) if better(own_key, best_key) else (best, best_key)
    if type(best) is int and type(item) is int:
        return native.extreme_integer(better, best, item), None
    return item if better(item, best) else best, None


@implements(sorted)
def in_order(items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    made = []
    if native.is_indexable(items):
        made = list(items)
    else:
        for item in items if key else any_order(items):
            if not key:
                native.require_total_order(item, True)
            made.append(item)
    lists.sort_in_place(made, key, reverse)
    return made


@implements(enumerate)
def numbered(iterable: Any, start: Any = 0) -> Iterator[Any]:
    if native.is_indexable(iterable):
        for i in native.positions(iterable):
            yield start + i, native.at(iterable, i)
    else:
        for item in iterable:
            yield start, item
            start += 1


@implements(reversed)
def backwards(items: Any) -> Iterator[Any]:
    if isinstance(items, dict | KeysView | ValuesView | ItemsView):
        items = tuple(items)
    elif isinstance(items, deque):
        return (native.at(items, len(items) - 1 - i) for i in native.positions(items))
    elif not isinstance(items, list | tuple) and not native.is_indexable(items):
        return (item for item in items.__reversed__())
    return (items[i] for i in range(len(items) - 1, -1, -1))


def indexable(items: Any) -> Any:
    return items if native.is_indexable(items) else tuple(items)


@implements(zip)
def side_by_side(*iterables: Any, strict: Any = False) -> Any:
    ready = native.map_items(native.is_indexable, iterables)
    if False not in ready:
        return by_index(iterables, strict)
    if strict or ready.count(False) > 1:
        return native.undisturbed(by_index(iterables, strict))
    lazy = ready.index(False)
    return led_by(iterables[lazy], iterables[:lazy], iterables[lazy + 1 :])


def led_by(leader: Any, before: Any, after: Any) -> Iterator[Any]:
    """Take from one iterator no more items than Python's `zip` would."""
    taken = 0
    if not has_ended(before, 0):
        for item in leader:
            if has_ended(after, taken):
                break
            yield (*column(before, taken), item, *column(after, taken))
            taken += 1
            if has_ended(before, taken):
                break


def has_ended(rows: Any, at: Any) -> Any:
    return any(native.map_items(lambda row: len(row) <= at, rows))


def column(rows: Any, at: Any) -> Any:
    return native.map_items(lambda row: row[at], rows)


def by_index(iterables: Any, strict: Any) -> Iterator[Any]:
    rows = native.map_items(indexable, iterables)
    lengths = native.map_items(len, rows)
    if strict and min(lengths) != max(lengths):
        raise ValueError
    for i in range(min(lengths) if rows else 0):
        yield column(rows, i)


@takes_starred(zip)
def transposed(rows: Any, strict: Any = False) -> Iterator[Any]:
    shortest = min([len(row) for row in rows], default=0)
    if strict and any(len(row) != shortest for row in rows):
        raise ValueError
    for i in range(shortest):
        yield tuple([row[i] for row in rows])


@implements(map)
def mapped(function: Any, *iterables: Any) -> Iterator[Any]:
    if len(iterables) == 1:
        for item in iterables[0]:
            yield function(item)
    else:
        for items in zip(*iterables):  # noqa: B905
            yield function(*items)


@implements(filter)
def filtered(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


@implements(iter)
def iterator(items: Any) -> Iterator[Any]:
    yield from items


@implements(next)
def first(items: Any, default: Any = MISSING) -> Any:
    if not isinstance(items, Iterator):
        raise TypeError
    for item in items:
        return item
    if default is MISSING:
        raise StopIteration
    return default
