"""The parent of every node of a breadth-first search, in two bits a node.

Parents' numbers never decrease, so it is enough to set one bit for each child, at its own number
plus its parent's: the ones count children, and the zeros between them count parents.
"""

import ctypes
from typing import Any

from ferryman.compiler.intrinsics import load, store
from ferryman.stores.freezing import kernel
from ferryman.stores.heap import Heap
from ferryman.stores.lists import Records

WORTH_COMPILING = 5000  # steps of a path


class Parents:
    def __init__(self, heap: Heap) -> None:
        self.words = Records(heap, 8)  # only its capacity is used
        self.length = 0
        self.last_parent = 0

    def __len__(self) -> int:
        return self.length

    def words_for(self, children: int, last_parent: int) -> int:
        return (self.length + children + last_parent >> 6) + 1

    def append(self, parent: int) -> None:
        if self.words.reserve(self.words_for(1, parent)):
            self.append_reserved(parent)

    def append_reserved(self, parent: int) -> None:
        position = self.length + parent
        address = self.words.at(position >> 6)
        store(address, 64, load(address, 64) | 1 << (position & 63))
        self.length += 1
        self.last_parent = parent

    def lineage(self, number: int, roots: int) -> list[int]:
        """The numbers from a root down to this one. The first nodes are roots, and not listed."""
        numbers = [number]
        position, ones_before = self.length + self.last_parent, self.length
        data: Any = (ctypes.c_char * (position // 8 + 1)).from_address(self.words.address)
        while number >= roots and len(numbers) < WORTH_COMPILING:
            # The child's bit is at least as many places back as there are ones to pass.
            while gap := ones_before - (number - roots):
                position -= gap
                window = int.from_bytes(data[position >> 3 : (position + gap + 7) >> 3], "little")
                ones_before -= (window >> (position & 7) & (1 << gap) - 1).bit_count()
            number = position - ones_before
            numbers.append(number)
        while numbers[-1] >= roots:
            more = (ctypes.c_int64 * len(numbers))()
            climb = kernel(Parents.climb, type(self), int, int, int, int, int)
            child = numbers[-2] - roots
            numbers += more[: climb(self, child, numbers[-1], roots, more, len(more))]
        return numbers[::-1]

    def climb(self, child: int, number: int, roots: int, into: int, room: int) -> int:
        """List the ancestors of a child's parent, a bit at a time, and say how many."""
        position, count = child + number, 0
        while number >= roots and count < room:
            while child > number - roots:
                position -= 1
                child -= load(self.words.at(position >> 6), 64) >> (position & 63) & 1
            number = position - child
            store(into + 8 * count, 64, number)
            count += 1
        return count
