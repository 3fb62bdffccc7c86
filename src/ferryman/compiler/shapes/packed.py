"""A bounded sequence in one integer, which is sliced, joined and searched by shifts and masks."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any

from ..context import context
from . import integer
from .base import Field, Misfit, Value
from .bits import count_bits, cut, equal_fields, mask, repeated, reverse_fields, splice
from .choice import Choice
from .integer import Int, exactly, literal, select
from .record import Record, build_sequence, comparable

MOST_BITS = 512


def most_bits() -> int:
    """For a sequence to be worked on packed. One like the state's own is, however long."""
    return max(MOST_BITS, min(context.widest_row + MOST_BITS // 4, integer.MOST_BITS - 64))


class Packed(Value):
    """The first item is in the low bits, and the bits past the last item are zero."""

    def __init__(self, kind: type, item: Value, length: Int, word: Int | None = None) -> None:
        self.kind = kind
        self.item = item
        self.length = length
        self.step = item.bits
        top = mask(self.step * length.hi)
        self.word = Int("", 0, top) if word is None else word.assume(0, top)

    def changed(self, word: Int, length: Int | None = None) -> Packed:
        return Packed(self.kind, self.item, self.length if length is None else length, word)

    @property
    def parts(self) -> Sequence[Value]:
        return self.length, self.word

    def loosened(self) -> Value:
        return Packed(self.kind, self.item, self.length)

    def with_parts(self, parts: Sequence[Any]) -> Value:
        return Packed(self.kind, self.item, *parts)

    @cached_property
    def key(self) -> Hashable:
        return Packed, self.kind, self.item.key, self.length.lo, self.length.hi

    @cached_property
    def count(self) -> int:
        return self.length.count << self.step * self.length.hi

    def encode(self, thing: Any, exact: bool = True) -> int:
        if type(thing) is not self.kind and (exact or not comparable(type(thing), self.kind)):
            raise Misfit
        code = self.length.encode(len(thing)) << self.step * (self.length.hi - len(thing))
        encode, step = self.item.encode, self.step
        if self.kind is str and isinstance(self.item, Choice):  # quickly, for long word lists
            places = self.item.table.equals
            for letter in reversed(thing):
                if letter not in places:
                    raise Misfit
                code = code << step | places[letter]
            return code
        for part in reversed(thing):
            code = code << step | encode(part, exact)
        return code

    def decode(self, code: int) -> Any:
        decode, step, low = self.item.decode, self.step, mask(self.step)
        length = self.length.lo + (code >> step * self.length.hi)
        return build_sequence(self.kind, [decode(code >> step * i & low) for i in range(length)])

    def decode_all(self, codes: Sequence[int]) -> list[Any]:
        if not self.length.known:
            return super().decode_all(codes)
        return Record(self.kind, [self.item] * self.length.lo).decode_all(codes)

    def pack(self, value: Packed) -> Int:
        size = self.step * self.length.hi
        length = self.length.pack(value.length)
        return splice([(value.word, 0, size), (length, size, self.length.bits)])

    def unpack(self, code: Int) -> Value:
        size = self.step * self.length.hi
        context.widest_row = max(context.widest_row, size)
        length = cut(code, size, self.length.bits).assume(0, self.length.count - 1)
        return self.changed(cut(code, 0, size), length + self.length.lo)

    def fields(self, name: str, offset: int) -> Iterator[Field]:
        for i in range(self.length.hi):
            yield from self.item.fields(f"{name}[{i}]", offset + i * self.step)
        if not self.length.known:
            yield from self.length.fields(f"len({name})", offset + self.length.hi * self.step)

    def code_at(self, index: Int) -> Int:
        if index.known:
            return cut(self.word, index.lo * self.step, self.step)
        return self.word >> index * self.step & mask(self.step)

    def item_at(self, index: Int) -> Value:
        return self.item.unpack(self.code_at(index))

    def replaced(self, index: Int, code: Int) -> Packed:
        return self.changed(self.word ^ (self.code_at(index) ^ code) << index * self.step)

    def between(self, start: Int, stop: Int) -> Packed:
        """The items from start to stop, where start <= stop <= length."""
        length = (stop - start).assume(0, self.length.hi)
        word = self.word
        if stop is not self.length:
            word &= (1 << stop * self.step) - 1
        return self.changed(word >> start * self.step, length)

    def followed_by(self, other: Packed, length: Int) -> Packed:
        offset = self.length * self.step
        if offset.known or other.word.known:
            return self.changed(self.word | other.word << offset, length)
        top = mask(max(length.hi * self.step, offset.hi + 1))
        return self.changed(self.word | exactly("shl", other.word, offset, 0, top), length)

    def reversed(self) -> Packed:
        if self.length.hi <= 1 or (self.word.known and self.word.lo == 0):
            return self
        word, count = reverse_fields(self.word, self.step, self.length.hi)
        return self.changed(word >> (count - self.length) * self.step)

    def matches(self, code: Int) -> Int:
        """A word with the top bit of each item that has this code."""
        found = equal_fields(self.word, code, self.step, self.length.hi)
        return found & (1 << self.length * self.step) - 1

    def codes_below(self, count: int) -> Int:
        """Whether every item's code is, found by adding the rest to alternate fields."""
        step, pairs = self.step, (self.length.hi + 1) // 2
        alternate = repeated(mask(step), 2 * step, pairs)
        rest = repeated((1 << step) - count, 2 * step, pairs)
        sums = (self.word & alternate) + rest | (self.word >> step & alternate) + rest
        return (sums & repeated(1 << step, 2 * step, pairs)).equals(0)

    def position(self, code: Int) -> Int:
        if self.step == 0:
            return select(self.length > 0, literal(0), literal(-1))
        found = self.matches(code)
        first = (count_bits("cttz", found) // self.step).assume(0, self.length.hi - 1)
        return select(found.truth(), first, literal(-1))

    def substituted(self, old: Int, new: Int) -> Packed:
        if self.step == 0:
            return self
        return self.changed(self.word ^ (self.matches(old) >> self.step - 1) * (old ^ new))
