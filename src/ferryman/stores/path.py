"""The current path of a backtracking search: a stack, with hash chains running through it."""

from collections.abc import Iterator

from ferryman.compiler.intrinsics import load, store
from ferryman.stores.hashed import PLACE_BITS, mixed
from ferryman.stores.heap import Heap
from ferryman.stores.lists import NodeRecords, Numbers, Width

# After its node, a record has the depth of the next node in its chain, and which chain that is.
# Depths count from 1, so that 0 can end a chain.
NEXT, CHAIN = 0, 4
FIRST_CHAIN_BITS = 11


class Path(NodeRecords):
    def __init__(self, heap: Heap, width: Width) -> None:
        super().__init__(heap, width, 8, (1 << 32) - 1)
        self.heads = Numbers(heap, 32)  # only its capacity is used
        self.chains = 1 << FIRST_CHAIN_BITS
        self.shift = PLACE_BITS - FIRST_CHAIN_BITS

    def key(self, node: int) -> int:
        return node & (1 << self.KEY_BITS) - 1

    def chain(self, node: int) -> int:
        return mixed(self.key(node), -(-self.KEY_BITS // 64)) >> self.shift

    def __contains__(self, node: int) -> bool:
        depth = self.heads[self.chain(node)]
        while depth:
            address = self.at(depth - 1)
            if self.key(load(address, self.BITS)) == self.key(node):
                return True
            depth = load(address + self.BITS // 8 + NEXT, 32)
        return False

    def __setitem__(self, node: int, _: None) -> None:
        if not self.reserve(1):
            return
        unlinked = self.length
        store(self.at(self.length), self.BITS, node)
        self.length += 1
        if self.length > self.chains and self.heads.reserve(4 * self.chains):
            self.chains, self.shift, unlinked = 4 * self.chains, self.shift - 2, 0
            for chain in range(self.chains):
                self.heads[chain] = 0
        for number in range(unlinked, self.length):
            address = self.at(number)
            chain = self.chain(load(address, self.BITS))
            store(address + self.BITS // 8 + NEXT, 32, self.heads[chain])
            store(address + self.BITS // 8 + CHAIN, 32, chain)
            self.heads[chain] = number + 1

    def popitem(self) -> None:
        self.length -= 1
        rest = self.at(self.length) + self.BITS // 8
        self.heads[load(rest + CHAIN, 32)] = load(rest + NEXT, 32)

    def __iter__(self) -> Iterator[int]:
        return iter(self.pick(range(self.length)))
