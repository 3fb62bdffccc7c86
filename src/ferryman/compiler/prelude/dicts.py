"""Dicts, as a list of keys and a list of values. A constant dict shows the same two, as tuples."""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from ..intrinsics import any_order, escape
from . import hashing, native
from .registry import MISSING, implements, methods_of

SAMPLE: dict[Any, Any] = {}
KEYS, VALUES, ITEMS = type(SAMPLE.keys()), type(SAMPLE.values()), type(SAMPLE.items())


def made_of(kind: Any, keys: Any, values: Any, default: Any, shuffled: Any) -> Any:
    """A dict is `shuffled` if its keys came from a set, so that their order is not Python's."""
    return native.make(
        kind,
        _ferry_keys=keys,
        _ferry_values=values,
        _ferry_default=default,
        _ferry_shuffled=shuffled,
    )


def place_of(mapping: Any, key: Any) -> Any:
    native.check_hashable(key)
    return hashing.position_of_key(mapping._ferry_keys, key)


def value_at(mapping: Any, place: Any) -> Any:
    return native.at(mapping._ferry_values, max(place, 0))


def from_pairs(pairs: Any) -> Any:
    pairs = list(pairs)
    made = made_of(dict, [], [], None, native.is_unordered(pairs))
    for key, value in any_order(pairs):
        if made._ferry_shuffled and key in made and made[key] != value:
            escape()
        made[key] = value
    return made


def copied(kind: Any, mapping: Any, default: Any = None) -> Any:
    native.note_use(mapping, "inspected")
    keys, values = list(mapping._ferry_keys), list(mapping._ferry_values)
    return made_of(kind, keys, values, default, mapping._ferry_shuffled)


@implements(dict)
def make_dict(source: Any = (), /, **more: Any) -> Any:
    made = copied(dict, source) if isinstance(source, dict) else from_pairs(source)
    made.update(more)
    return made


@implements(dict.fromkeys)
def from_keys(keys: Any, value: Any = None) -> Any:
    return from_pairs((key, value) for key in keys)


@implements(defaultdict, folds=False)
def make_defaultdict(factory: Any = None, source: Any = ()) -> Any:
    return copied(defaultdict, dict(source), factory)


@implements(Counter, folds=False)
def make_counter(items: Any = (), /, **more: Any) -> Any:
    if more:
        made = make_counter(items)
        made.update(more)
        return made
    if isinstance(items, dict):
        return copied(Counter, items)
    items = list(items)
    made = made_of(Counter, [], [], None, native.is_unordered(items))
    made.update(any_order(items))
    return made


@methods_of(dict)
class Dict:
    def __len__(self: Any) -> Any:
        native.note_use(self, "inspected")
        return len(self._ferry_keys)

    def __contains__(self: Any, key: Any) -> Any:
        return place_of(self, key) >= 0

    def __iter__(self: Any) -> Iterator[Any]:
        for key, _ in entries(self):
            yield key

    def __getitem__(self: Any, key: Any) -> Any:
        place = place_of(self, key)
        if place >= 0:
            return value_at(self, place)
        if hasattr(type(self), "__missing__"):
            return self.__missing__(key)
        raise KeyError

    def get(self: Any, key: Any, default: Any = None) -> Any:
        native.note_use(self, "inspected")
        place = place_of(self, key)
        return value_at(self, place) if place >= 0 else default

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        native.changing(self)
        place = place_of(self, key)
        if place >= 0:
            self._ferry_values[max(place, 0)] = value
        else:
            self._ferry_keys.append(key)
            self._ferry_values.append(value)

    def __delitem__(self: Any, key: Any) -> None:
        native.changing(self)
        place = place_of(self, key)
        if place < 0:
            raise KeyError
        del self._ferry_keys[place], self._ferry_values[place]
        native.note_removal(self._ferry_keys)

    def pop(self: Any, key: Any, default: Any = MISSING) -> Any:
        native.changing(self)
        if key not in self:
            if default is MISSING:
                raise KeyError
            return default
        value = self[key]
        del self[key]
        return value

    def popitem(self: Any) -> Any:
        if not self:
            raise KeyError
        key = list(self)[-1]
        return key, self.pop(key)

    def clear(self: Any) -> None:
        native.changing(self)
        self._ferry_keys.clear()
        self._ferry_values.clear()
        native.note_removal(self._ferry_keys)

    def setdefault(self: Any, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self: Any, other: Any = (), /, **more: Any) -> None:
        for key, value in entries(other) if isinstance(other, dict) else other:
            self[key] = value
        for key, value in entries(more):
            self[key] = value

    def copy(self: Any) -> Any:
        return copied(type(self), self, self._ferry_default)

    def __or__(self: Any, other: Any) -> Any:
        made = self.copy()
        made.update(entries(other))
        return made

    def __ior__(self: Any, other: Any) -> Any:
        native.changing(self)
        self.update(other)
        return self

    def __eq__(self: Any, other: Any) -> Any:
        if not isinstance(other, dict):
            return escape() if isinstance(other, Mapping) else NotImplemented
        if len(self) != len(other):
            return False
        return all(key in other and same(other[key], value) for key, value in entries(self))

    def keys(self: Any) -> Any:
        return native.make(KEYS, mapping=self)

    def values(self: Any) -> Any:
        return native.make(VALUES, mapping=self)

    def items(self: Any) -> Any:
        return native.make(ITEMS, mapping=self)


def same(one: Any, other: Any) -> Any:
    native.require_reflexive(one)
    return one == other


def entries(mapping: Any) -> Any:
    return native.shuffled(in_order(mapping)) if mapping._ferry_shuffled else in_order(mapping)


def in_order(mapping: Any) -> Iterator[Any]:
    size = len(mapping)
    for i in range(size):
        mark = native.removals(mapping._ferry_keys)
        yield native.at(mapping._ferry_keys, i), native.at(mapping._ferry_values, i)
        if len(mapping) != size:
            raise RuntimeError
        if native.removals(mapping._ferry_keys, mark):  # another key may have taken its place
            escape()


@methods_of(KEYS, VALUES, ITEMS)
class View:
    def __contains__(self: Any, item: Any) -> Any:
        if native.is_constant(self):
            return item in native.table_of(tuple, self)
        return item in self.mapping if type(self) is KEYS else any(same(own, item) for own in self)

    def __len__(self: Any) -> Any:
        return len(native.table_of(tuple, self)) if native.is_constant(self) else len(self.mapping)

    def __iter__(self: Any) -> Iterator[Any]:
        if native.is_constant(self):
            yield from native.table_of(tuple, self)
        else:
            for key, value in entries(self.mapping):
                yield key if type(self) is KEYS else value if type(self) is VALUES else (key, value)


@methods_of(KEYS, ITEMS)
class SetLikeView:
    def __or__(self: Any, other: Any) -> Any:
        return set(self) | set(other)

    def __and__(self: Any, other: Any) -> Any:
        return set(self) & set(other)

    def __sub__(self: Any, other: Any) -> Any:
        return set(self) - set(other)

    def __rsub__(self: Any, other: Any) -> Any:
        return set(other) - set(self)

    def __xor__(self: Any, other: Any) -> Any:
        return set(self) ^ set(other)

    def __ror__(self: Any, other: Any) -> Any:
        return set(other) | set(self)

    def __rand__(self: Any, other: Any) -> Any:
        return set(other) & set(self)

    def __eq__(self: Any, other: Any) -> Any:
        return set(self) == members(other)

    def __le__(self: Any, other: Any) -> Any:
        return set(self) <= members(other)

    def __lt__(self: Any, other: Any) -> Any:
        return set(self) < members(other)

    def __ge__(self: Any, other: Any) -> Any:
        return set(self) >= members(other)

    def __gt__(self: Any, other: Any) -> Any:
        return set(self) > members(other)

    def isdisjoint(self: Any, other: Any) -> Any:
        return not any(item in self for item in other)


def members(other: Any) -> Any:
    if not isinstance(other, set | frozenset | KEYS | ITEMS):
        escape()
    return set(other)


@methods_of(defaultdict)
class DefaultDict:
    def __missing__(self: Any, key: Any) -> Any:
        if self._ferry_default is None:
            raise KeyError
        value = self._ferry_default()
        if native.is_constant(self):
            native.note_use(self, "defaulted")
            return native.read_only(value)
        self[key] = value
        return value

    copy = Dict.copy


@methods_of(Counter)
class Tally:
    def __missing__(self: Any, key: Any) -> int:
        return 0

    def update(self: Any, items: Any) -> None:
        add_counts(self, items, 1)

    def subtract(self: Any, items: Any) -> None:
        add_counts(self, items, -1)

    def total(self: Any) -> Any:
        return sum(self.values())

    def elements(self: Any) -> Iterator[Any]:
        return (item for item, count in entries(self) for _ in range(count))

    def most_common(self: Any, n: Any = None) -> Any:
        ranked = sorted(entries(self), key=lambda entry: entry[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def __pos__(self: Any) -> Any:
        return Counter({item: count for item, count in entries(self) if count > 0})

    def __add__(self: Any, other: Any) -> Any:
        return +combined_counts(self, other, 1)

    def __sub__(self: Any, other: Any) -> Any:
        return +combined_counts(self, other, -1)

    def __le__(self: Any, other: Any) -> Any:
        return all(count <= 0 for count in combined_counts(self, other, -1).values())

    def __ge__(self: Any, other: Any) -> Any:
        return other <= self

    def __lt__(self: Any, other: Any) -> Any:
        return self <= other and not other <= self

    def __gt__(self: Any, other: Any) -> Any:
        return other < self

    def __or__(self: Any, other: Any) -> Any:
        made = self.copy()
        made |= counted(other)
        return made

    def __and__(self: Any, other: Any) -> Any:
        made = self.copy()
        made &= counted(other)
        return made

    def __ior__(self: Any, other: Any) -> Any:
        for item, count in entries(counted(other)):
            if count > self[item]:
                self[item] = count
        return keep_positive(self)

    def __iand__(self: Any, other: Any) -> Any:
        for item, count in entries(self):
            if counted(other)[item] < count:
                self[item] = other[item]
        return keep_positive(self)

    def __iadd__(self: Any, other: Any) -> Any:
        add_counts(self, counted(other), 1)
        return keep_positive(self)

    def __isub__(self: Any, other: Any) -> Any:
        add_counts(self, counted(other), -1)
        return keep_positive(self)

    def __delitem__(self: Any, key: Any) -> None:
        if key in self:
            Dict.__delitem__(self, key)

    copy = Dict.copy


def add_counts(counter: Any, items: Any, sign: Any) -> None:
    for item, count in entries(items) if isinstance(items, dict) else ((x, 1) for x in items):
        counter[item] += sign * count


def keep_positive(counter: Any) -> Any:
    native.changing(counter)
    for item in [item for item, count in entries(counter) if not count > 0]:
        del counter[item]
    return counter


def counted(other: Any) -> Any:
    if not isinstance(other, Counter):
        escape()
    return other


def combined_counts(counter: Any, other: Any, sign: Any) -> Any:
    made = counter.copy()
    add_counts(made, counted(other), sign)
    return made


@methods_of(OrderedDict)
class Ordered:
    __iter__ = Dict.__iter__
