"""The current path of a backtracking search: a stack, with hash chains running through it."""

from collections.abc import Iterator

from ferryman.compiler.intrinsics import load, store
from ferryman.stores.hashed import PLACE_BITS, mixed
from ferryman.stores.heap import Heap
from ferryman.stores.lists import NodeRecords, Width

# After its node, a record has the depth of the next node in its chain, and which chain that is.
# Depths count from 1, so that 0 can end a chain.
NEXT, CHAIN = 0, 4


class Path(NodeRecords):
    def __init__(self, heap: Heap, width: Width, chain_bits: int) -> None:
        super().__init__(heap, width, 8, (1 << 32) - 1)
        self.shift = PLACE_BITS - chain_bits
        self.heads = heap.allocate(4 << chain_bits).address

    def key(self, node: int) -> int:
        return node & (1 << self.KEY_BITS) - 1

    def chain(self, node: int) -> int:
        return mixed(self.key(node), -(-self.KEY_BITS // 64)) >> self.shift

    def __contains__(self, node: int) -> bool:
        depth = load(self.heads + 4 * self.chain(node), 32)
        while depth:
            address = self.at(depth - 1)
            if self.key(load(address, self.BITS)) == self.key(node):
                return True
            depth = load(address + self.BITS // 8 + NEXT, 32)
        return False

    def __setitem__(self, node: int, _: None) -> None:
        if self.reserve(1):
            address, chain = self.at(self.length), self.chain(node)
            self.length += 1
            store(address, self.BITS, node)
            store(address + self.BITS // 8 + NEXT, 32, load(self.heads + 4 * chain, 32))
            store(address + self.BITS // 8 + CHAIN, 32, chain)
            store(self.heads + 4 * chain, 32, self.length)

    def popitem(self) -> None:
        self.length -= 1
        rest = self.at(self.length) + self.BITS // 8
        store(self.heads + 4 * load(rest + CHAIN, 32), 32, load(rest + NEXT, 32))

    def __iter__(self) -> Iterator[int]:
        return iter(self.pick(range(self.length)))
