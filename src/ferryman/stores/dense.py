"""A set and maps of nodes that have an index: a bit or a few bytes for each possible state."""

from collections.abc import Iterator

from ferryman.compiler.intrinsics import load, load_float, prefetch, store, store_float
from ferryman.stores.heap import UNRANKED, Heap
from ferryman.stores.indexes import Index

CACHED_BYTES = 1 << 19  # a store this small stays in the processor's cache


class Dense:
    def __init__(self, heap: Heap, index: Index, size: int, sparse: bool = False) -> None:
        """A `sparse` store takes its pages only as it comes to use them."""
        heap.check(0 if sparse else size)
        self._block = heap.allocate(size, sparse)
        for start in range(0, 0 if sparse else size, 1 << 26):
            self._block.populate(start, 1 << 26)
            heap.check(0)
        self.large = size > CACHED_BYTES
        self.index = index
        self.address = self._block.address
        self.alarm = heap.alarm

    def touched(self) -> int:
        return self._block.touched()

    def place(self, node: int) -> int:
        """The node's rank. One that has none shows that the index was a wrong guess."""
        rank = self.index.rank(node)
        if rank < 0:
            store(self.alarm, 64, UNRANKED)
            return 0
        return rank


class BitSet(Dense):
    def __init__(self, heap: Heap, index: Index, sparse: bool = False) -> None:
        super().__init__(heap, index, index.size // 8 + 1, sparse)
        self.count = 0

    def __len__(self) -> int:
        return self.count

    def __contains__(self, node: int) -> bool:
        return self.holds(node, self.place(node))

    def __setitem__(self, node: int, _: None) -> None:
        self.count += self.put(node, self.place(node))

    def holds(self, node: int, place: int) -> bool:
        return load(self.address + (place >> 3), 8) >> (place & 7) & 1 == 1

    def put(self, node: int, place: int) -> bool:
        """Add a node, and say whether it is new. The caller counts it."""
        address = self.address + (place >> 3)
        byte = load(address, 8)
        store(address, 8, byte | 1 << (place & 7))
        return byte >> (place & 7) & 1 == 0

    def prefetch_at(self, place: int) -> None:
        prefetch(self.address + (place >> 3))

    def prefetch(self, node: int) -> None:
        if self.large:
            self.prefetch_at(self.place(node))

    def has_room(self, extra: int) -> bool:
        return True

    def reserve(self, extra: int) -> bool:
        return True


class FloatMap(Dense):
    """From nodes to costs. Each is stored negated, so that even 0 differs from untouched memory."""

    def __init__(self, heap: Heap, index: Index, sparse: bool = False) -> None:
        super().__init__(heap, index, 8 * index.size, sparse or index.size > 1 << 20)
        self.count = 0

    def __len__(self) -> int:
        return self.count

    def __contains__(self, node: int) -> bool:
        return self.get(node, -1) >= 0

    def __getitem__(self, node: int) -> float:
        return self.get(node, 0)

    def get(self, node: int, default: float) -> float:
        rank = self.index.rank(node)
        if rank < 0 or not load(self.address + 8 * rank, 64):
            return float(default)
        return -load_float(self.address + 8 * rank)

    def __setitem__(self, node: int, value: float) -> None:
        address = self.address + 8 * self.place(node)
        self.count += load(address, 64) == 0
        store_float(address, -abs(float(value)))

    def prefetch(self, node: int) -> None:
        prefetch(self.address + 8 * self.index.rank(node))


class ByteMap(Dense):
    """From nodes to whole numbers up to MOST. A byte holds one more, and 0 for a missing node."""

    MOST = 254

    def __init__(self, heap: Heap, index: Index) -> None:
        super().__init__(heap, index, index.size)

    def get(self, node: int, default: int) -> int:
        rank = self.index.rank(node)
        held = load(self.address + rank, 8) if rank >= 0 else 0
        return held - 1 if held else default

    def __setitem__(self, node: int, value: float) -> None:
        store(self.address + self.place(node), 8, int(value) + 1)

    def nodes_with(self, value: int) -> Iterator[int]:
        memory, byte = self._block.memory, bytes([value + 1])
        rank = memory.find(byte, 0)
        while rank >= 0:
            yield self.index.code_at(rank)
            rank = memory.find(byte, rank + 1)
