"""Lists, deques, and heaps and searches over lists."""

import bisect
import heapq
from collections import deque
from typing import Any

from . import native, sequences
from .registry import implements, methods_of


@methods_of(list, deque, bytearray)
class Resizable:
    def append(self: Any, item: Any) -> None:
        native.append(self, item)

    def extend(self: Any, items: Any) -> None:
        if native.is_indexable(items) or isinstance(items, deque):
            for i in range(len(items)):
                native.append(self, native.at(items, i))
        else:
            for item in items:
                native.append(self, item)

    def __iadd__(self: Any, items: Any) -> Any:
        native.changing(self)
        self.extend(items)
        return self

    def __imul__(self: Any, times: Any) -> Any:
        native.assign(self, tuple(self) * times)
        return self

    def pop(self: Any, index: Any = -1) -> Any:
        if not -len(self) <= index < len(self):
            raise IndexError
        item = self[index]
        del self[index]
        return item

    def __delitem__(self: Any, index: Any) -> None:
        size = len(self)
        if isinstance(index, slice):
            self[index] = ()
        elif not -size <= index < size:
            raise IndexError
        elif native.is_constant(index) and index in (0, -1):
            native.keep_between(self, index + 1, size + index)
        else:
            for i in range(index + size if index < 0 else index, size - 1):
                self[i] = native.at(self, i + 1)
            native.keep_between(self, 0, size - 1)

    def insert(self: Any, index: Any, item: Any) -> None:
        size = len(self)
        at = max(index + size, 0) if index < 0 else min(index + 0, size)
        native.append(self, item)
        for i in range(size, at, -1):
            self[i] = native.at(self, i - 1)
        self[at] = item

    def remove(self: Any, item: Any) -> None:
        del self[self.index(item)]

    def clear(self: Any) -> None:
        native.keep_between(self, 0, 0)

    def reverse(self: Any) -> None:
        native.assign(self, tuple(self)[::-1])

    def copy(self: Any) -> Any:
        return native.retyped(type(self), self)


@methods_of(list)
class List:
    def sort(self: Any, *, key: Any = None, reverse: Any = False) -> None:
        if not key:
            sort_in_place(self, key, reverse)
            return
        items = list(self)
        self.clear()  # as the key sees it in Python
        sort_in_place(items, key, reverse)
        if self:
            raise ValueError
        native.assign(self, items)


def sort_in_place(items: Any, key: Any, reverse: Any) -> None:
    """Insertion sort: stable, and the quickest for lists as short as states'."""
    keys = [key(item) for item in items] if key else items
    for end in range(1, len(items)):
        for i in range(end, 0, -1):
            before, after = native.at(keys, i - 1), native.at(keys, i)
            native.require_total_order(after, False)
            native.require_total_order(before, False)
            if not (before < after if reverse else after < before):
                break
            keys[i - 1], keys[i] = after, before
            if key:
                items[i - 1], items[i] = items[i], items[i - 1]


def set_slice(items: Any, where: Any, new: Any) -> None:
    new = tuple(bytes(new) if isinstance(items, bytearray) else new)
    span = sequences.slice_range(len(items), where.start, where.stop, where.step)
    if span.step == 1:
        old = tuple(items)
        native.assign(items, old[: span.start] + new + old[max(span.start, span.stop) :])
    else:
        for i, item in zip(span, new, strict=True):
            items[i] = item


@implements(deque, folds=False)
def make_deque(iterable: Any = ()) -> Any:
    return native.retyped(deque, iterable)


@methods_of(deque)
class Deque:
    def pop(self: Any) -> Any:
        return Resizable.pop(self)

    def popleft(self: Any) -> Any:
        return Resizable.pop(self, 0)

    def extendleft(self: Any, items: Any) -> None:
        native.assign(self, tuple(items)[::-1] + tuple(self))

    def appendleft(self: Any, item: Any) -> None:
        self.insert(0, item)

    def rotate(self: Any, steps: Any = 1) -> None:
        items = tuple(self)
        if items:
            cut = -steps % len(items)
            native.assign(self, items[cut:] + items[:cut])


def sift_up(heap: Any, root: Any, hole: Any, item: Any) -> None:
    while hole > root and item < heap[(hole - 1) >> 1]:
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole] = item


def sift_down(heap: Any, root: Any, item: Any) -> None:
    """Sink the hole to a leaf, then raise the item. This leaves ties where `heapq` does."""
    hole, size = root, len(heap)
    while (child := 2 * hole + 1) < size:
        if child + 1 < size and not heap[child] < heap[child + 1]:
            child += 1
        heap[hole] = heap[child]
        hole = child
    sift_up(heap, root, hole, item)


@implements(heapq.heappush)
def heap_push(heap: Any, item: Any) -> None:
    heap.append(item)
    sift_up(heap, 0, len(heap) - 1, item)


@implements(heapq.heappop)
def heap_pop(heap: Any) -> Any:
    least, last = heap[0], heap.pop()
    if heap:
        sift_down(heap, 0, last)
    return least


@implements(heapq.nsmallest)
def smallest(n: Any, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[: max(n, 0)]


@implements(heapq.nlargest)
def largest(n: Any, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


@implements(heapq.heapify)
def heapify(heap: Any) -> None:
    for root in range(len(heap) // 2 - 1, -1, -1):
        sift_down(heap, root, heap[root])


def first_where(items: Any, is_past: Any, lo: Any, hi: Any) -> Any:
    hi = len(items) if hi is None else hi
    while lo < hi:
        middle = (lo + hi) // 2
        lo, hi = (lo, middle) if is_past(items[middle]) else (middle + 1, hi)
    return lo


@implements(bisect.bisect_left)
def bisect_left(a: Any, x: Any, lo: Any = 0, hi: Any = None) -> Any:
    return first_where(a, lambda item: not item < x, lo, hi)


@implements(bisect.bisect_right)
def bisect_right(a: Any, x: Any, lo: Any = 0, hi: Any = None) -> Any:
    return first_where(a, lambda item: x < item, lo, hi)


@implements(bisect.insort)
def insert_in_order(a: Any, x: Any) -> None:
    a.insert(bisect_right(a, x), x)
