"""The native engine's stores, each standing in for one of `plain`."""

from ferryman.stores.dense import BitSet
from ferryman.stores.hashed import HashMap, HashSet, HashTable
from ferryman.stores.heap import Heap
from ferryman.stores.indexes import Index
from ferryman.stores.lists import Edges, Entries, Nodes, Numbers, Width
from ferryman.stores.parents import Parents
from ferryman.stores.path import Path
from ferryman.stores.run_queue import RunQueue

# How to begin a search that may be small, and one known to be large.
FIRST_SLOT_BITS = {False: 13, True: 18}
FIRST_BITMAP_BYTES = {False: 1 << 18, True: 1 << 23}
WORTH_A_RESTART = 1 << 26  # bytes of hash table


class Outgrown(Exception):
    """A hash table has become so large that a bitmap would serve better."""


class PackedStorage:
    PACKED = True

    def __init__(self, heap: Heap, width: Width, index: Index | None, large: bool) -> None:
        self.heap, self.width, self.index = heap, width, index
        self._hashed: HashTable | None = None
        self.large = large
        self.slot_bits = FIRST_SLOT_BITS[large]
        self.dense = index is not None and 8 * FIRST_BITMAP_BYTES[large] >= index.size

    def cost(self, value: float) -> float:
        return float(value)

    def nodes(self) -> Nodes:
        return Nodes(self.heap, self.width)

    def numbers(self, small: bool = False) -> Numbers:
        return Numbers(self.heap, 32 if small else 64)

    def edges(self) -> Edges:
        return Edges(self.heap, self.width)

    def entries(self) -> Entries:
        return Entries(self.heap, self.width)

    def parents(self) -> Parents:
        return Parents(self.heap)

    def node_set(self) -> BitSet | HashSet:
        if self.index is not None and self.dense:
            return BitSet(self.heap, self.index)
        self._hashed = table = HashSet(
            self.heap, self.width, 0, self.slot_bits, self._consider_bitmap
        )
        return table

    def node_map(self) -> HashMap:
        self._hashed = table = HashMap(self.heap, self.width, 8, self.slot_bits)
        return table

    def path(self) -> Path:
        return Path(self.heap, self.width)

    def queue(self) -> RunQueue:
        return RunQueue(self.heap)

    def expect_growth(self) -> None:
        """Compile now, while other code is still with LLVM, what a large search will soon need."""
        if self.large and self._hashed is not None:
            self._hashed.mover()

    def _consider_bitmap(self, table_bytes: int) -> None:
        if self.index is None or (size := self.index.size // 8) > 1.5 * table_bytes:
            return
        if size <= FIRST_BITMAP_BYTES[True] or table_bytes >= WORTH_A_RESTART:
            raise Outgrown
