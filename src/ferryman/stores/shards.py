"""Stores for nodes in bulk, which lie side by side and are sorted into shards by their hash."""

import ctypes
from typing import Any, NamedTuple

from ferryman.compiler.intrinsics import load, store
from ferryman.stores.hashed import FULLEST, PLACE_BITS, HashSet
from ferryman.stores.heap import Heap
from ferryman.stores.lists import Nodes, Width

# The low bits of a place pick the shard, and those above the rank. Tables use the top bits.
SHARD_BITS = 8
SHARDS = 1 << SHARD_BITS
AHEAD = 24  # nodes between a prefetch and its use
PLACES_KEPT = 32
FILTER_BITS = 3  # a sieve's filter has 2**3 bits for each slot


class Run(NamedTuple):
    """Nodes side by side."""

    address: int
    length: int


class Sifter:
    """Passes runs through a visited set."""

    def __init__(self, heap: Heap, width: Width) -> None:
        self.BITS = width.node
        self.places = heap.allocate(8 * PLACES_KEPT).address

    def keep_new(self, seen: Any, nodes: int, count: int) -> int:
        """Add nodes to a set with room for them. The new ones move to the front; gives how many."""
        size, places, new = self.BITS, self.places, 0
        for ahead in range(count + AHEAD):
            if ahead < count:
                place = seen.place(load(nodes + size // 8 * ahead, size))
                seen.prefetch_at(place)
                store(places + 8 * (ahead % PLACES_KEPT), 64, place)
            if (number := ahead - AHEAD) >= 0:
                node = load(nodes + size // 8 * number, size)
                store(nodes + size // 8 * new, size, node)
                place = load(places + 8 * (number % PLACES_KEPT), 64) & (1 << PLACE_BITS) - 1
                new += seen.put(node, place)
        seen.count += new
        return new


class Buckets:
    """Bucket n takes the nodes whose `place >> shift` leaves n when divided by their number."""

    def __init__(self, heap: Heap, width: Width, count: int, shift: int, capacity: int) -> None:
        self.BITS, self.COUNT, self.SHIFT = width.node, count, shift
        self.hasher = HashSet(heap, width, 0, 1)
        self.capacity = capacity | 8  # so that the buckets do not all share the same cache sets
        self.address = heap.allocate(count * self.capacity * width.node // 8).address
        self.lengths = heap.allocate(8 * count).address
        self.full = -1

    def scatter(self, nodes: int, count: int) -> int:
        """Sort nodes in until a bucket is `full`. Gives how many were taken."""
        size, address, lengths, capacity = self.BITS, self.address, self.lengths, self.capacity
        self.full = -1
        for number in range(count):
            node = load(nodes + size // 8 * number, size)
            bucket = (self.hasher.place(node) >> self.SHIFT) % self.COUNT
            length = load(lengths + 8 * bucket, 32)
            store(address + size // 8 * (bucket * capacity + length), size, node)
            store(lengths + 8 * bucket, 32, length + 1)
            if length + 1 == capacity:
                self.full = bucket
                return number + 1
        return count

    def counts(self) -> Any:
        """The length of each bucket, to read or to set."""
        return (ctypes.c_int64 * self.COUNT).from_address(self.lengths)

    def start(self, bucket: int) -> int:
        return self.address + bucket * self.capacity * self.BITS // 8


class Sieve:
    """Holds one shard's candidates, while the states already known stream past and strike them out.

    Few of those match, so a filter turns most away before they cost a probe.
    """

    def __init__(self, heap: Heap, width: Width, size: int) -> None:
        """It takes at most about `size` bytes."""
        self.BITS = width.node
        self.table = table = HashSet(heap, width, 0, 1)
        per_slot = table.STRIDE + 2 + FULLEST * (width.node // 8 + 4)
        self.most_bits = min(max(int(size / per_slot).bit_length() - 1, 10), 31)
        slots = 1 << self.most_bits
        table.address = heap.allocate(slots * table.STRIDE).address
        self.filter = heap.allocate(slots).address
        self.struck = heap.allocate(slots).address  # a byte for each slot
        self.nodes = heap.allocate(slots * width.node // 8).address
        self.slots = heap.allocate(4 * slots).address  # of each of `nodes`

    def reset(self, candidates: int) -> None:
        table, bits = self.table, min(max(2 * candidates, 8).bit_length(), self.most_bits)
        table.count, table.limit = 0, int(FULLEST * (1 << bits))
        table.shift, table.mask = PLACE_BITS - bits, (1 << bits) - 1
        ctypes.memset(table.address, 0, table.STRIDE << bits)
        ctypes.memset(self.filter, 0, 1 << bits)
        ctypes.memset(self.struck, 0, 1 << bits)

    def pour(self, nodes: int, count: int) -> int:
        """Take in candidates, as many as surely fit. Gives how many that was."""
        table, size = self.table, self.BITS
        kept, count = table.count, min(count, table.limit - table.count)
        for number in range(count):
            table.prefetch(load(nodes + size // 8 * min(number + AHEAD, count - 1), size))
            node = load(nodes + size // 8 * number, size)
            mark, place = table.mark(node), table.place(node)
            slot, bit = table.probe(mark, place), place >> table.shift - FILTER_BITS
            store(self.nodes + size // 8 * kept, size, node)
            store(self.slots + 4 * kept, 32, (slot - table.address) // table.STRIDE)
            kept += load(slot, table.BITS) == 0
            store(slot, table.BITS, mark)
            store(self.filter + (bit >> 3), 8, load(self.filter + (bit >> 3), 8) | 1 << (bit & 7))
        table.count = kept
        return count

    def strike(self, nodes: int, count: int) -> None:
        table, size, bits, shift = self.table, self.BITS, self.filter, self.table.shift
        for number in range(count):
            node = load(nodes + size // 8 * number, size)
            place = table.place(node)
            bit = place >> (shift - FILTER_BITS & 63)
            if load(bits + (bit >> 3), 8) >> (bit & 7) & 1:
                slot = table.probe(table.mark(node), place)  # striking an empty one does no harm
                store(self.struck + (slot - table.address) // table.STRIDE, 8, 1)

    def drain(self) -> int:
        """Move the candidates not struck to the front of `nodes`. Gives how many they are."""
        size, kept = self.BITS, 0
        for number in range(self.table.count):
            store(self.nodes + size // 8 * kept, size, load(self.nodes + size // 8 * number, size))
            kept += load(self.struck + load(self.slots + 4 * number, 32), 8) == 0
        return kept


class Least(Nodes):
    """The nodes with the least keys of all those offered: a sample that no order can change."""

    def __init__(self, heap: Heap, width: Width, most: int) -> None:
        super().__init__(heap, width)
        self.most = most

    def offer(self, node: int) -> None:
        mask, place = (1 << self.KEY_BITS) - 1, self.length
        while place > 0 and node & mask < self[place - 1] & mask:
            store(self.at(place), self.BITS, self[place - 1])
            place -= 1
        store(self.at(place), self.BITS, node)
        self.length = min(self.length + 1, self.most)

    def offer_all(self, nodes: int, count: int) -> None:
        for number in range(count):
            self.offer(load(nodes + self.STRIDE * number, self.BITS))
