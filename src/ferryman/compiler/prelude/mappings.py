"""What a class inherits from `Mapping`, as the views of a networkx graph do."""

from collections.abc import ItemsView, Iterator, KeysView, Mapping, MappingView, ValuesView
from typing import Any

from . import native
from .registry import methods_of


@methods_of(Mapping)
class AnyMapping:
    def get(self: Any, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self: Any, key: Any) -> bool:
        try:
            self[key]
        except KeyError:
            return False
        return True

    def keys(self: Any) -> Any:
        return native.make(KeysView, _mapping=self)

    def values(self: Any) -> Any:
        return native.make(ValuesView, _mapping=self)

    def items(self: Any) -> Any:
        return native.make(ItemsView, _mapping=self)


@methods_of(MappingView)
class View:
    def __len__(self: Any) -> int:
        return len(self._mapping)


@methods_of(KeysView)
class Keys:
    def __contains__(self: Any, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self: Any) -> Iterator[Any]:
        yield from self._mapping


@methods_of(ValuesView)
class Values:
    def __iter__(self: Any) -> Iterator[Any]:
        for key in self._mapping:
            yield self._mapping[key]


@methods_of(ItemsView)
class Items:
    def __iter__(self: Any) -> Iterator[Any]:
        for key in self._mapping:
            yield key, self._mapping[key]
