"""A collection of any length, in the arena. Everything that refers to it sees its changes."""

from collections.abc import Hashable, Sequence
from typing import Any

from ..context import context
from ..ir import ARENA_BYTES
from .base import Leaf, Value, leaves, with_leaves
from .integer import Int, machine_word
from .memory import load_integer, load_leaf, offset_by, store_integer, store_leaf

LENGTH, CAPACITY, DATA, INDEX, HEADER_BYTES = 0, 8, 16, 24, 40
LONGEST = ARENA_BYTES // 8


class Site:
    """What is known about all the collections made at one place in the source.

    It only grows. Growth that spoils code already emitted asks for another pass.
    """

    def __init__(self) -> None:
        self.merged_into: Site | None = None
        self.item: Value | None = None
        self.growths = self.resizings = 0
        self.may_be_long = False
        self.unordered = False  # filled while iterating over a set
        self.read_in: object = None
        self.written_in: object = None
        self.ordered_in: object = None

    @property
    def root(self) -> Site:
        return self.merged_into.root if self.merged_into else self

    def lose_order(self) -> None:
        if not self.unordered and self.ordered_in is context.passes:
            context.stable = False
        self.unordered = True


class Heap(Value):
    """The address of a header that holds the length, capacity, items' address and a hash index."""

    def __init__(self, kind: type, site: Site, address: Int | None = None) -> None:
        self.kind = kind
        self.origin = site
        self.address = machine_word("") if address is None else address

    @property
    def site(self) -> Site:
        return self.origin.root

    @property
    def parts(self) -> Sequence[Value]:
        return (self.address,)

    def loosened(self) -> Value:
        return Heap(self.kind, self.origin)

    def with_parts(self, parts: Sequence[Any]) -> Value:
        return Heap(self.kind, self.origin, parts[0])

    @property
    def key(self) -> Hashable:
        return Heap, self.kind, self.site

    @property
    def stride(self) -> int:
        item = self.site.item
        return 8 if item is None else max(8, sum(map(slot_bytes, leaves(item))))

    def header(self, field: int) -> Int:
        number = load_integer(offset_by(self.address, field), 64, signed=True)
        return number if field == DATA else number.assume(0, LONGEST)

    def set_header(self, field: int, number: Int) -> None:
        self.site.resizings += 1
        store_integer(offset_by(self.address, field), 64, number)

    def place(self, index: Int) -> Int:
        return offset_by(self.header(DATA), index, self.stride)

    def read(self, shape: Value, index: Int) -> Value:
        address, found = self.place(index), []
        for leaf in leaves(shape):
            found.append(load_leaf(address, leaf))
            address = offset_by(address, slot_bytes(leaf))
        return with_leaves(shape, iter(found))

    def write(self, shape: Value, index: Int, value: Value, data: Int | None = None) -> None:
        address = self.place(index) if data is None else offset_by(data, index, self.stride)
        for leaf, own in zip(leaves(shape), leaves(value), strict=True):
            store_leaf(address, leaf, own)
            address = offset_by(address, slot_bytes(leaf))


def slot_bytes(leaf: Leaf) -> int:
    return max(8, leaf.width // 8) if isinstance(leaf, Int) else 8
