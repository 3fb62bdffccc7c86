"""Packed lists: records of a fixed size, side by side in a block that grows."""

import ctypes
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ferryman.compiler.intrinsics import call, load, load_float, prefetch, store, store_float
from ferryman.stores.heap import Heap

FIRST_BYTES = 1 << 18
MOST_ENTRIES = (1 << 32) - 2  # entries refer to each other in 32 bits


class Width(NamedTuple):
    """The size of a node: its low `key` bits tell it from others, and it is stored in `node`."""

    key: int
    node: int


def word_bits(bits: int) -> int:
    """The least size that `load` and `store` offer for so many bits."""
    return 32 if bits <= 32 else -(-bits // 64) * 64


class Records:
    def __init__(self, heap: Heap, stride: int, most: int = 1 << 62) -> None:
        block = heap.allocate(FIRST_BYTES)

        def grow(records: Records, _: int) -> int:
            if records.capacity == most:
                raise MemoryError
            block.extend(len(block) * (8 if len(block) < 1 << 26 else 2))
            records.address, records.capacity = block.address, min(len(block) // stride, most)
            return 0

        self._enlarge = grow
        self.STRIDE = stride
        self.address = block.address
        self.length = 0
        self.capacity = FIRST_BYTES // stride
        self.grow: Any = heap.service(grow, insist=True)

    def __len__(self) -> int:
        return self.length

    def at(self, number: int) -> int:
        return self.address + number * self.STRIDE

    def clear(self) -> None:
        self.length = 0

    def prefetch(self, number: int) -> None:
        prefetch(self.at(number))

    def reserve(self, extra: int) -> bool:
        while self.length + extra > self.capacity:
            if call(self.grow, 0) < 0:
                return False
        return True

    def extended(self) -> int:
        """Add a record and give its address. With no memory left, the last one is used again."""
        if self.length < self.capacity or call(self.grow, 0) == 0:
            self.length += 1
        return self.at(self.length - 1)

    def last_with(self, prefix: bytes) -> int:
        """The number of the last record that starts with these bytes."""
        for end in range(self.length, 0, -FIRST_BYTES):
            first = max(end - FIRST_BYTES, 0)
            data = ctypes.string_at(self.at(first), (end - first) * self.STRIDE)
            offset = data.rfind(prefix)
            while offset > 0 and offset % self.STRIDE:
                offset = data.rfind(prefix, 0, offset + len(prefix) - 1)
            if offset >= 0:
                return first + offset // self.STRIDE
        raise ValueError("no such record")


class Numbers(Records):
    """Whole numbers from 0 to 2**32 - 1, or to 2**63 - 1."""

    def __init__(self, heap: Heap, bits: int = 64) -> None:
        super().__init__(heap, bits // 8)
        self.BITS = bits

    def __getitem__(self, number: int) -> int:
        return load(self.at(number), self.BITS) & (1 << 63) - 1

    def __setitem__(self, number: int, value: int) -> None:
        store(self.at(number), self.BITS, value)

    def append(self, value: int) -> None:
        store(self.extended(), self.BITS, value)

    def pop(self) -> int:
        self.length -= 1
        return self[self.length]

    def __iter__(self) -> Iterator[int]:
        """For the interpreter only, where this is far faster than a `load` for each."""
        data = memoryview(ctypes.string_at(self.address, self.length * self.STRIDE))
        return iter(data.cast("Q") if self.BITS == 64 else data.cast("I"))


class NodeRecords(Records):
    """Records that each start with a node."""

    def __init__(self, heap: Heap, width: Width, extra_bytes: int, most: int = 1 << 62) -> None:
        super().__init__(heap, width.node // 8 + extra_bytes, most)
        self.BITS, self.KEY_BITS = width.node, width.key

    def pick(self, numbers: Iterable[int]) -> list[int]:
        """The nodes of these records, for the interpreter, faster than by a `load` for each."""
        data = (ctypes.c_char * (self.length * self.STRIDE)).from_address(self.address)
        size, stride = self.BITS // 8, self.STRIDE
        if stride == size <= 8:
            view = memoryview(data).cast("B")
            return list(map((view.cast("Q") if size == 8 else view.cast("I")).__getitem__, numbers))
        return [int.from_bytes(data[n * stride : n * stride + size], "little") for n in numbers]  # type: ignore[arg-type]

    def latest(self, node: int) -> int:
        """The number of the last record for a node."""
        return self.last_with(node.to_bytes(self.BITS // 8, "little")[: -(-self.KEY_BITS // 8)])


class Nodes(NodeRecords):
    def __init__(self, heap: Heap, width: Width) -> None:
        super().__init__(heap, width, 0)

    def __getitem__(self, number: int) -> int:
        return load(self.at(number), self.BITS)

    def __iter__(self) -> Iterator[int]:
        for number in range(self.length):
            yield self[number]

    def append(self, node: int) -> None:
        store(self.extended(), self.BITS, node)

    def pop(self) -> int:
        self.length -= 1
        return self[self.length]

    def assign(self, nodes: list[int]) -> None:
        """Fill a new list, before it is frozen."""
        while self.capacity < len(nodes):
            self._enlarge(self, 0)
        data = b"".join(node.to_bytes(self.STRIDE, "little") for node in nodes)
        ctypes.memmove(self.address, data, len(data))
        self.length = len(nodes)

    def index(self, node: int, start: int = 0) -> int:
        return self.latest(node)


class Edges(NodeRecords):
    """(node, cost)."""

    def __init__(self, heap: Heap, width: Width) -> None:
        super().__init__(heap, width, 8)

    def __iter__(self) -> Iterator[tuple[int, float]]:
        for number in range(self.length):
            address = self.at(number)
            yield load(address, self.BITS), load_float(address + self.BITS // 8)

    def append(self, edge: tuple[int, float]) -> None:
        address = self.extended()
        store(address, self.BITS, edge[0])
        store_float(address + self.BITS // 8, float(edge[1]))


class Entries(NodeRecords):
    """(node, a whole number from -1 up, cost)."""

    def __init__(self, heap: Heap, width: Width) -> None:
        super().__init__(heap, width, 12, MOST_ENTRIES)

    def __getitem__(self, number: int) -> tuple[int, int, float]:
        address = self.at(number)
        rest = address + self.BITS // 8
        return load(address, self.BITS), load(rest, 32) - 1, load_float(rest + 4)

    def __iter__(self) -> Iterator[tuple[int, int, float]]:
        for number in range(self.length):
            yield self[number]

    def append(self, entry: tuple[int, int, float]) -> None:
        address = self.extended()
        rest = address + self.BITS // 8
        store(address, self.BITS, entry[0])
        store(rest, 32, entry[1] + 1)
        store_float(rest + 4, float(entry[2]))

    def pop(self) -> tuple[int, int, float]:
        self.length -= 1
        return self[self.length]
