"""A fixed number of values: a short tuple, list or string, an instance, or a complex number."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from numbers import Number
from typing import Any

from .base import ATOMS, Field, Misfit, Value
from .bits import cut, mask, splice
from .integer import Int


class Record(Value):
    """Instances have `names`, in sorted order; sequences have none."""

    def __init__(self, kind: type, items: Sequence[Value], names: tuple[str, ...] | None = None):
        self.kind = kind
        self.items = items
        self.names = names

    @property
    def parts(self) -> Sequence[Value]:
        return self.items

    def with_parts(self, parts: Sequence[Any]) -> Record:
        return Record(self.kind, parts, self.names)

    @cached_property
    def key(self) -> Hashable:
        return Record, self.kind, self.names, *[item.key for item in self.items]

    @property
    def attributes(self) -> dict[str, Value]:
        return dict(zip(self.names or (), self.items, strict=False))

    @cached_property
    def places(self) -> list[tuple[Value, int, int]]:
        """Each item with its offset and bits."""
        widths = [item.bits for item in self.items]
        return list(zip(self.items, accumulate(widths, initial=0), widths, strict=False))

    @cached_property
    def count(self) -> int:
        return 1 + sum(item.count - 1 << offset for item, offset, _ in self.places)

    def encode(self, thing: Any, exact: bool = True) -> int:
        if type(thing) is not self.kind and (exact or not comparable(type(thing), self.kind)):
            raise Misfit
        if type(thing) is not self.kind and isinstance(thing, Number):
            thing = same_number(self.kind, thing)
        if self.kind is complex:
            thing, exact = (thing.imag, thing.real), False
        elif self.names is not None:
            attributes = attributes_of(thing)
            if tuple(attributes) != self.names:
                raise Misfit
            thing = attributes.values()
        if len(thing) != len(self.items):
            raise Misfit
        code = 0
        for part, (item, offset, _) in zip(thing, self.places, strict=False):
            code |= item.encode(part, exact) << offset
        return code

    def decode(self, code: int) -> Any:
        return self.build([x.decode(code >> at & (1 << bits) - 1) for x, at, bits in self.places])

    def decode_all(self, codes: Sequence[int]) -> list[Any]:
        if not self.items:
            return super().decode_all(codes)
        rows = zip(*[column(codes, item, at) for item, at, _ in self.places], strict=True)
        return list(rows if self.kind is tuple else map(self.build, rows))

    def build(self, things: Sequence[Any]) -> Any:
        if self.names is None:
            return build_sequence(self.kind, things)
        if self.kind is complex:
            return complex(things[1], things[0])
        if self.kind is range:
            return range(things[0], things[2], things[1])
        if issubclass(self.kind, dict):
            default, keys, _, values = things
            made = self.kind() if default is None else self.kind(default)
            dict.update(made, zip(keys, values, strict=True))
            return made
        instance: object = object.__new__(self.kind)
        for name, thing in zip(self.names, things, strict=True):
            object.__setattr__(instance, name, thing)
        return instance

    def pack(self, value: Record) -> Int:
        pairs = zip(value.items, self.places, strict=True)
        return splice([(shape.pack(item), at, bits) for item, (shape, at, bits) in pairs])

    def unpack(self, code: Int) -> Value:
        return self.with_parts([x.unpack(cut(code, at, bits)) for x, at, bits in self.places])

    def fields(self, name: str, offset: int) -> Iterator[Field]:
        names = self.names or getattr(self.kind, "_fields", None)
        for i, (item, at, _) in enumerate(self.places):
            yield from item.fields(
                f"{name}.{names[i].removeprefix('_ferry_')}" if names else f"{name}[{i}]",
                offset + at,
            )


def column(codes: Sequence[int], item: Value, offset: int) -> list[Any]:
    """One item of many codes. Where it has few values, each is decoded once."""
    low = mask(item.bits)
    own = [code >> offset & low for code in codes]
    if item.kind not in ATOMS or low >= len(codes):
        return item.decode_all(own)
    decoded = {code: item.decode(code) for code in set(own)}
    return list(map(decoded.__getitem__, own))


def instance(kind: type, attributes: dict[str, Value]) -> Record:
    names = tuple(sorted(attributes))
    return Record(kind, [attributes[name] for name in names], names)


def same_number(kind: Any, number: Any) -> Any:
    with suppress(TypeError, ValueError, OverflowError):
        if (converted := kind(number if kind is complex else number.real)) == number:
            return converted
    raise Misfit


def build_sequence(kind: Any, things: Sequence[Any]) -> Any:
    if kind is str:
        return "".join(things)
    return tuple.__new__(kind, things) if issubclass(kind, tuple) else kind(things)


FAMILIES = ((tuple,), (str,), (list,), (bytes, bytearray), (set, frozenset), (Number,))


def comparable(a: type, b: type) -> bool:
    """Whether objects of these types can be equal by their contents."""
    return a is b or any(issubclass(a, family) and issubclass(b, family) for family in FAMILIES)


def attributes_of(thing: Any) -> dict[str, Any]:
    """An instance's own data, sorted by name, without what it merely caches."""
    kind = type(thing)
    if isinstance(thing, dict):  # as the prelude sees it
        return {
            "_ferry_default": getattr(thing, "default_factory", None),
            "_ferry_keys": list(thing),
            "_ferry_shuffled": False,
            "_ferry_values": list(dict.values(thing)),
        }
    state = object.__getstate__(thing)
    own, slots = state if isinstance(state, tuple) else (state, None)
    found = {**(own or {}), **(slots or {})}
    return {
        name: found[name]
        for name in sorted(found)
        if not isinstance(getattr(kind, name, None), cached_property)
    }
