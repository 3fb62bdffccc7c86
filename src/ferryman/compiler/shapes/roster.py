"""A layout for a set that has few members out of very many, such as crates on a large map."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any

from .base import Field, Misfit, Value
from .bits import splice
from .integer import Int, literal, maximum, minimum
from .packed import Packed


class Roster(Value):
    """A row of the members' codes, greatest first, so that equal sets have equal rows.

    Compiled code only packs this shape: a set that it works on is listed in the arena.
    """

    def __init__(self, kind: type, row: Packed) -> None:
        self.kind = kind
        self.row = row

    @property
    def parts(self) -> Sequence[Value]:
        return (self.row,)

    def with_parts(self, parts: Sequence[Any]) -> Roster:
        return Roster(self.kind, *parts)

    @cached_property
    def key(self) -> Hashable:
        return Roster, self.kind, self.row.key

    @property
    def count(self) -> int:
        return self.row.count

    def encode(self, thing: Any, exact: bool = True) -> int:
        if type(thing) is not self.kind and (exact or not isinstance(thing, set | frozenset)):
            raise Misfit
        row = self.row
        code = row.length.encode(len(thing)) << row.step * (row.length.hi - len(thing))
        for member in sorted(row.item.encode(member, exact) for member in thing):
            code = code << row.step | member
        return code

    def decode(self, code: int) -> Any:
        return self.kind(self.row.decode(code))

    def inserted(self, word: Int, code: Int) -> Int:
        """A row's word with one more code. Empty places are zeros, so they stay at the end."""
        row, places = self.row.changed(word), []
        for index in range(row.length.hi):
            held = row.code_at(literal(index))
            places.append((maximum(held, code), index * row.step, row.step))
            code = minimum(held, code)
        return splice(places)

    def pack(self, value: Roster) -> Int:
        return self.row.pack(value.row)

    def unpack(self, code: Int) -> Value:
        return self.with_parts([self.row.unpack(code)])

    def fields(self, name: str, offset: int) -> Iterator[Field]:
        return self.row.fields(f"sorted({name})", offset)
