"""The `itertools` module."""

import itertools
import operator
from collections.abc import Iterator
from typing import Any

from ..intrinsics import any_order
from . import builtins, native
from .registry import implements, reads_ahead, takes_starred

ENDLESS = 1 << 62
MOST_CHOSEN = 4  # in a combination whose size is not constant


@implements(itertools.chain)
def chain(*iterables: Any) -> Iterator[Any]:
    if iterables:
        yield from iterables[0]
        yield from chain(*iterables[1:])


@takes_starred(itertools.chain)
@implements(itertools.chain.from_iterable, folds=False)
def flattened(iterables: Any) -> Iterator[Any]:
    for items in iterables:
        yield from items


@implements(itertools.product)
def product(*iterables: Any, repeat: Any = 1) -> Iterator[Any]:
    rows = crossed(native.map_items(pool_of, iterables) * repeat, ())
    return native.shuffled(rows) if any(native.map_items(native.is_unordered, iterables)) else rows


def pool_of(items: Any) -> Any:
    """The items as a tuple. For a set's, the caller answers for their order."""
    return tuple([x for x in any_order(items)]) if native.is_unordered(items) else tuple(items)  # noqa: C416


def crossed(pools: Any, chosen: Any) -> Iterator[Any]:
    if not pools:
        yield chosen
    else:
        for item in pools[0]:
            yield from crossed(pools[1:], (*chosen, item))


@implements(itertools.combinations)
def combinations(iterable: Any, r: Any) -> Iterator[Any]:
    return selections(iterable, r, 1)


@implements(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Any, r: Any) -> Iterator[Any]:
    return selections(iterable, r, 0)


def selections(items: Any, size: Any, gap: Any) -> Iterator[Any]:
    if size < 0:
        raise ValueError
    found = rising(pool_of(items), size, 0, gap, ())
    return (
        map(native.shuffled_tuple, native.shuffled(found)) if native.is_unordered(items) else found
    )


def rising(pool: Any, left: Any, first: Any, gap: Any, chosen: Any) -> Iterator[Any]:
    if not native.is_known(left):
        for size in native.unrolled(range(MOST_CHOSEN + 1)):
            if size == native.bounded(left, 0, MOST_CHOSEN):
                yield from rising(pool, size, first, gap, chosen)
    elif left == 0:
        yield chosen
    else:
        for i in range(first, len(pool)):
            yield from rising(pool, left - 1, i + gap, gap, (*chosen, pool[i]))


@implements(itertools.permutations)
def permutations(iterable: Any, r: Any = None) -> Iterator[Any]:
    pool = pool_of(iterable)
    found = arranged(pool, len(pool) if r is None else r, (), ())
    return native.shuffled(found) if native.is_unordered(iterable) else found


def arranged(pool: Any, left: Any, used: Any, chosen: Any) -> Iterator[Any]:
    if left == 0:
        yield chosen
    else:
        for i in range(len(pool)):
            if i not in used:
                yield from arranged(pool, left - 1, (*used, i), (*chosen, pool[i]))


@implements(itertools.pairwise)
@reads_ahead
def pairwise(iterable: Any) -> Iterator[Any]:
    items = builtins.indexable(iterable)
    for i in range(1, len(items)):
        yield items[i - 1], items[i]


@implements(itertools.batched)
@reads_ahead
def batched(iterable: Any, n: Any) -> Iterator[Any]:
    items = tuple(iterable)
    if n < 1:
        raise ValueError
    for start in range(0, len(items), n):
        yield items[start : start + n]


@implements(itertools.accumulate)
@reads_ahead
def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    items = tuple(iterable) if initial is None else (initial, *iterable)
    if items:
        total = items[0]
        for i, item in enumerate(items):
            total = (func or operator.add)(total, item) if i else total
            yield total


@implements(itertools.count)
def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start += step


@implements(itertools.repeat)
def repeat(object: Any, times: Any = ENDLESS) -> Iterator[Any]:
    for _ in range(times):
        yield object


@implements(itertools.cycle)
@reads_ahead
def cycle(iterable: Any) -> Iterator[Any]:
    items = tuple(iterable)
    while items:
        yield from items


@implements(itertools.islice)
def islice(iterable: Any, *bounds: Any) -> Iterator[Any]:
    start, stop, step = (0, bounds[0], 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    start, stop, step = start or 0, ENDLESS if stop is None else stop, 1 if step is None else step
    if start < 0 or stop < 0 or step < 1:
        raise ValueError
    if stop:
        for i, item in enumerate(iterable):
            if i in range(start, stop, step):
                yield item
            if i + 1 >= stop:
                break


@implements(itertools.takewhile)
def takewhile(holds: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not holds(item):
            break
        yield item


@implements(itertools.dropwhile)
def dropwhile(holds: Any, items: Any) -> Iterator[Any]:
    dropping = True
    for item in items:
        dropping = dropping and bool(holds(item))
        if not dropping:
            yield item


@implements(itertools.filterfalse)
def filterfalse(holds: Any, items: Any) -> Iterator[Any]:
    return (item for item in items if not (item if holds is None else holds(item)))


@implements(itertools.compress)
def compress(data: Any, selectors: Any) -> Iterator[Any]:
    return (item for item, wanted in zip(data, selectors, strict=False) if wanted)


@implements(itertools.starmap)
def starmap(function: Any, rows: Any) -> Iterator[Any]:
    return (function(*row) for row in rows)


@implements(itertools.zip_longest)
@reads_ahead
def zip_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    rows = [tuple(iterable) for iterable in iterables]
    for i in range(max([len(row) for row in rows])):
        yield tuple([row[i] if i < len(row) else fillvalue for row in rows])


@implements(itertools.groupby)
@reads_ahead
def groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    items = tuple(iterable)
    keys = [key(item) for item in items] if key else items
    start = 0
    for end in range(1, len(items) + 1):
        if end == len(items) or keys[end] != keys[start]:
            yield keys[start], iter(items[start:end])
            start = end
