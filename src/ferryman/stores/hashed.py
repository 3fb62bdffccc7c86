"""A set and a map of nodes, for any layout: open addressing with linear probing.

A node's *place* is its hash, and its first slot is the top bits of that. So each range of places
is a contiguous shard of the table, and growing streams through memory shard by shard.
"""

from collections.abc import Callable, Iterator
from typing import Any

from ferryman.compiler.intrinsics import call, load, load_float, prefetch, store, store_float
from ferryman.stores.freezing import kernel, structure_of
from ferryman.stores.heap import Block, Heap
from ferryman.stores.lists import Width

PLACE_BITS = 47
WORD = (1 << 64) - 1
GOLDEN = 0x9E3779B97F4A7C15
FULLEST = 0.7
SHARD_SLOTS = 1 << 18


def mixed(value: int, words: int) -> int:
    """A hash of a value of so many words, in PLACE_BITS bits."""
    state = 0
    for word in range(words):
        state = (state ^ (value >> 64 * word & WORD)) * GOLDEN & WORD
        state ^= state >> 32
    return (state * GOLDEN & WORD) >> 64 - PLACE_BITS


class HashTable:
    def __init__(
        self,
        heap: Heap,
        width: Width,
        value_bytes: int,
        slot_bits: int,
        before_growing: Callable[[HashTable, int], None] | None = None,
    ) -> None:
        """It starts with 2**slot_bits slots. `before_growing` is told each new size in bytes."""
        self.KEY_BITS = width.key
        self.WORDS = max(-(-width.key // 63), 1)
        self.BITS = 32 if width.key < 32 and not value_bytes else 64 * self.WORDS
        self.STRIDE = self.BITS // 8 + value_bytes
        block = heap.allocate(self.STRIDE << slot_bits)
        block.populate(0, len(block))

        def grow(table: HashTable, _: int) -> int:
            nonlocal block
            size = len(block) * (4 if len(block) <= 1 << 22 else 2)
            if before_growing is not None:
                before_growing(table, size)
            heap.check(size - len(block))
            block = table.move_to(heap.allocate(size), block, heap)
            return 0

        self.count = 0
        self.settle_in(block)
        self.grow: Any = heap.service(grow)

    def settle_in(self, block: Block) -> None:
        slots = len(block) // self.STRIDE
        address, shift = block.address, PLACE_BITS + 1 - slots.bit_length()
        limit = int(slots * FULLEST)
        self.address, self.shift, self.mask, self.limit = address, shift, slots - 1, limit

    def move_to(self, new: Block, old: Block, heap: Heap) -> Block:
        """Take the new memory only as the old is given back, so that the peak is the new size."""
        bigger = type(self).from_buffer_copy(self)  # type: ignore[attr-defined]
        bigger.settle_in(new)
        move = self.mover()
        shard, factor = SHARD_SLOTS * self.STRIDE, len(new) // len(old)
        for start in range(0, len(old), shard):
            size = min(shard, len(old) - start)
            new.populate(start * factor, size * factor)
            move(bigger, self.address + start, size // self.STRIDE)
            old.discard(start + size)
            heap.check(0)
        self.settle_in(new)
        old.memory.close()
        return new

    def mover(self) -> Callable[..., int]:
        return kernel(HashTable.take_over, structure_of(self), int, int)

    def take_over(self, address: int, slots: int) -> None:
        """Insert what is in these slots of a smaller table."""
        for slot in range(slots):
            source = address + slot * self.STRIDE
            mark = load(source, self.BITS)
            if mark:
                target = self.probe(mark, mixed(mark, self.WORDS))
                store(target, 8 * self.STRIDE, load(source, 8 * self.STRIDE))

    def mark(self, node: int) -> int:
        """The key as stored, with a bit set in every word.

        So an empty slot is 0, and a thread that reads a half-written slot matches nothing.
        """
        key = node & (1 << self.KEY_BITS) - 1
        if self.WORDS == 1:
            return key | 1 << self.BITS - 1
        mark = 0
        for word in range(self.WORDS):
            mark |= (key >> 63 * word & WORD >> 1 | 1 << 63) << 64 * word
        return mark

    def keys(self) -> Iterator[int]:
        for slot in range(self.mask + 1):
            if mark := load(self.address + slot * self.STRIDE, self.BITS):
                pieces = (mark >> 64 * word & WORD >> 1 for word in range(self.WORDS))
                key = sum(piece << 63 * word for word, piece in enumerate(pieces))
                yield key & (1 << self.KEY_BITS) - 1

    def place(self, node: int) -> int:
        return mixed(self.mark(node), self.WORDS)

    def probe(self, mark: int, place: int) -> int:
        """The address of the slot that holds the mark, or of the empty one where it belongs."""
        slot = place >> self.shift
        while True:
            address = self.address + slot * self.STRIDE
            held = load(address, self.BITS)
            if held == mark or held == 0:
                return address
            slot = slot + 1 & self.mask

    def prefetch_at(self, place: int) -> None:
        prefetch(self.address + (place >> self.shift) * self.STRIDE)

    def prefetch(self, node: int) -> None:
        self.prefetch_at(self.place(node))

    def holds(self, node: int, place: int) -> bool:
        mark = self.mark(node)
        return load(self.probe(mark, place), self.BITS) == mark

    def __contains__(self, node: int) -> bool:
        return self.holds(node, self.place(node))

    def __len__(self) -> int:
        return self.count

    def has_room(self, extra: int) -> bool:
        return self.count + extra <= self.limit

    def reserve(self, extra: int) -> bool:
        while not self.has_room(extra):
            if call(self.grow, 0) < 0:
                return False
        return True


class HashSet(HashTable):
    def __setitem__(self, node: int, _: None) -> None:
        if self.reserve(1):
            self.count += self.put(node, self.place(node))

    def put(self, node: int, place: int) -> bool:
        """Add a node for which there is room, and say whether it is new. The caller counts it."""
        mark = self.mark(node)
        address = self.probe(mark, place)
        new = load(address, self.BITS) == 0
        store(address, self.BITS, mark)
        return new


class HashMap(HashTable):
    """From nodes to floats."""

    def get(self, node: int, default: float) -> float:
        address = self.probe(self.mark(node), self.place(node))
        return load_float(address + self.BITS // 8) if load(address, self.BITS) else float(default)

    def __getitem__(self, node: int) -> float:
        return self.get(node, 0)

    def __setitem__(self, node: int, value: float) -> None:
        if self.reserve(1):
            address = self.probe(self.mark(node), self.place(node))
            self.count += load(address, self.BITS) == 0
            store(address, self.BITS, self.mark(node))
            store_float(address + self.BITS // 8, float(value))
