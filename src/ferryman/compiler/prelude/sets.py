"""Sets."""

import operator
from typing import Any

from ..intrinsics import any_order
from . import native
from .registry import implements, methods_of, takes_starred


@implements(set)
def make_set(items: Any = ()) -> Any:
    return native.new_set(set, items)


@implements(frozenset)
def make_frozenset(items: Any = ()) -> Any:
    return native.new_set(frozenset, items)


def as_set(items: Any) -> Any:
    return items if isinstance(items, set | frozenset) else frozenset(items)


def folded(operation: Any, own: Any, others: Any) -> Any:
    if not others:
        return own.copy()
    result = operation(own, as_set(others[0]))
    return folded(operation, result, others[1:]) if len(others) > 1 else result


@methods_of(set, frozenset)
class AnySet:
    def copy(self: Any) -> Any:
        return native.new_set(type(self), self)

    def union(self: Any, *others: Any) -> Any:
        return folded(operator.or_, self, others)

    def intersection(self: Any, *others: Any) -> Any:
        return folded(operator.and_, self, others)

    def difference(self: Any, *others: Any) -> Any:
        return folded(operator.sub, self, others)

    def symmetric_difference(self: Any, other: Any) -> Any:
        return self ^ as_set(other)

    def issubset(self: Any, other: Any) -> Any:
        return self <= as_set(other)

    def issuperset(self: Any, other: Any) -> Any:
        return self >= as_set(other)

    def isdisjoint(self: Any, other: Any) -> Any:
        return not self & as_set(other)


@takes_starred(set.union, frozenset.union)
def union_of_all(others: Any, own: Any) -> Any:
    made = set(own)
    for other in others:
        made.update(other)
    return made if type(own) is set else frozenset(made)


def changed(own: Any, new: Any) -> Any:
    native.assign(own, new)
    return own


@methods_of(set)
class Set:
    def add(self: Any, item: Any) -> None:
        native.add(self, item)

    def discard(self: Any, item: Any) -> None:
        native.discard(self, item)

    def remove(self: Any, item: Any) -> None:
        if item not in self:
            raise KeyError
        native.discard(self, item)

    def pop(self: Any) -> Any:
        for item in self:  # noqa: B007
            break
        else:
            raise KeyError
        native.discard(self, item)
        return item

    def clear(self: Any) -> None:
        native.assign(self, frozenset())

    def update(self: Any, *others: Any) -> None:
        for other in others:
            for item in other:
                native.add(self, item)

    def difference_update(self: Any, *others: Any) -> None:
        native.assign(self, self.difference(*others))

    def intersection_update(self: Any, *others: Any) -> None:
        native.assign(self, self.intersection(*others))

    def symmetric_difference_update(self: Any, other: Any) -> None:
        native.assign(self, self.symmetric_difference(other))

    def __ior__(self: Any, other: Any) -> Any:
        return changed(self, self | other)

    def __iand__(self: Any, other: Any) -> Any:
        return changed(self, self & other)

    def __isub__(self: Any, other: Any) -> Any:
        return changed(self, self - other)

    def __ixor__(self: Any, other: Any) -> Any:
        return changed(self, self ^ other)


def all_but(items: Any, item: Any) -> Any:
    return [own for own in any_order(items) if own != item]


def is_subset(a: Any, b: Any) -> bool:
    return all(item in b for item in any_order(a))


def combined(operation: Any, a: Any, b: Any) -> Any:
    """The members of `a | b`, `a & b`, `a - b` or `a ^ b`."""
    shared = operation is operator.and_
    members = [item for item in any_order(a) if operation is operator.or_ or (item in b) == shared]
    if operation is operator.or_ or operation is operator.xor:
        members.extend(item for item in any_order(b) if item not in a)
    return members
