"""A layout for rows that share a few items between them, such as stacks of blocks or discs."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

from .base import Misfit, Value
from .bits import count_bits, mask, splice
from .integer import Int, literal, select
from .packed import Packed
from .record import Record, build_sequence, comparable


class Piles(Value):
    """The rows lie end to end, so none keeps room for being the tallest.

    From the low bits up, a row is a zero for each of its items, a one, and then the items.
    Compiled code only packs this shape: unpacking gives a sequence of rows.
    """

    def __init__(
        self, kind: type, row: Packed, length: Int, items: int, word: Int | None = None
    ) -> None:
        self.kind = kind
        self.row = row
        self.length = length
        self.items = items  # the most that it is sure to hold
        self.word = Int("", 0, self.count - 1) if word is None else word

    @property
    def parts(self) -> Sequence[Value]:
        return (self.word,)

    def with_parts(self, parts: Sequence[Any]) -> Piles:
        return Piles(self.kind, self.row, self.length, self.items, *parts)

    @cached_property
    def key(self) -> Hashable:
        return Piles, self.kind, self.row.key, self.length.key, self.items

    @cached_property
    def count(self) -> int:
        return 1 << self.items * (self.row.step + 1) + self.length.hi

    @property
    def meaning(self) -> str:
        rows = self.length.hi if self.length.known else f"up to {self.length.hi}"
        return f"{rows} rows that share {self.items} items, each {self.row.item.meaning}"

    def encode(self, thing: Any, exact: bool = True) -> int:
        if type(thing) is not self.kind and (exact or not comparable(type(thing), self.kind)):
            raise Misfit
        self.length.encode(len(thing))
        code, step = 0, self.row.step
        for row in reversed(thing):
            items = self.row.encode(row, exact) & mask(len(row) * step)
            code = ((code << len(row) * step | items) << 1 | 1) << len(row)
        if code >= self.count:
            raise Misfit
        return code

    def decode(self, code: int) -> Any:
        rows, step = [], self.row.step
        while code:
            length = (code & -code).bit_length() - 1
            code >>= length + 1
            rows.append(
                self.row.decode(length << step * self.row.length.hi | code & mask(length * step))
            )
            code >>= length * step
        return build_sequence(self.kind, rows)

    def pushed(self, word: Int, row: Packed) -> tuple[Int, Int]:
        """The code with a row put in front, and whether that fits."""
        size = row.length * (row.step + 1) + 1
        code = word << size | (row.word << 1 | 1) << row.length
        return code, code < self.count

    def pack(self, value: Piles) -> Int:
        return value.word

    def unpack(self, code: Int) -> Value:
        rows, count, step = [], literal(0), self.row.step
        for _ in range(self.length.hi):
            present = code.truth() | literal(self.length.known)
            length = select(present, count_bits("cttz", code), literal(0))
            length = length.assume(0, self.row.length.hi)
            code = code >> length >> 1
            rows.append(self.row.changed(code & (1 << length * step) - 1, length))
            code, count = code >> length * step, count + present
        if self.length.known:
            return Record(self.kind, rows)
        size = self.row.bits
        word = splice([(self.row.pack(row), n * size, size) for n, row in enumerate(rows)])
        return Packed(self.kind, self.row, count, word)
