"""The visited set and the queue of a census in one table: two bits for each possible state.

A state is unseen, expanded, or waiting in an even or an odd layer. The table is cut into *stripes*,
each with a flag for either kind of layer, so that a thin layer is found without reading it all.
"""

from collections.abc import Iterator

from ferryman.compiler.intrinsics import load, prefetch, store, trailing_zeros
from ferryman.stores.dense import Dense
from ferryman.stores.heap import Heap
from ferryman.stores.indexes import Index

UNSEEN, EXPANDED, WAITING = 0, 1, 2  # a waiting state adds the parity of its depth
STRIPE_BITS = 14
STRIPE_BYTES = 1 << STRIPE_BITS - 2
LOW_BITS = 0x5555555555555555


class TwoBitSet(Dense):
    def __init__(self, heap: Heap, index: Index) -> None:
        stripes = (index.size >> STRIPE_BITS) + 1
        super().__init__(heap, index, stripes * STRIPE_BYTES)
        self.stripes = stripes
        self.flags = heap.allocate(2 * stripes).address

    def holds(self, node: int, place: int) -> bool:
        return load(self.address + (place >> 2), 8) >> 2 * (place & 3) & 3 != UNSEEN

    def prefetch_at(self, place: int) -> None:
        prefetch(self.address + (place >> 2))

    def enqueue(self, place: int, parity: int) -> bool:
        """Add a state to the even or the odd layer, unless it is known. Says whether it was new."""
        address, shift = self.address + (place >> 2), 2 * (place & 3)
        byte = load(address, 8)
        new = byte >> shift & 3 == UNSEEN
        store(address, 8, byte | new * (WAITING + parity) << shift)
        store(self.flag(place >> STRIPE_BITS, parity), 8, 1)
        return new

    def flag(self, stripe: int, parity: int) -> int:
        """The address of a byte that is 1 if the stripe may have states waiting in that layer."""
        return self.flags + parity * self.stripes + stripe

    def waiting(self, stripe: int, parity: int) -> Iterator[int]:
        """The nodes of a stripe that wait in the even or the odd layer."""
        for offset in range(stripe * STRIPE_BYTES, (stripe + 1) * STRIPE_BYTES, 8):
            marks = _waiting_in(load(self.address + offset, 64), parity)
            while marks:
                yield self.index.code_at(4 * offset + (trailing_zeros(marks) >> 1))
                marks &= marks - 1

    def retire(self, stripe: int, parity: int) -> None:
        """Mark those same nodes as expanded."""
        for offset in range(stripe * STRIPE_BYTES, (stripe + 1) * STRIPE_BYTES, 8):
            word = load(self.address + offset, 64)
            marks = _waiting_in(word, parity)
            store(self.address + offset, 64, word ^ marks << 1 | marks)
        store(self.flag(stripe, parity), 8, 0)


def _waiting_in(word: int, parity: int) -> int:
    """The low bit of each pair that holds WAITING + parity."""
    return word >> 1 & (word if parity else word ^ LOW_BITS) & LOW_BITS
