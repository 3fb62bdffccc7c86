"""The native engine's stores, each standing in for one of `plain`."""

from itertools import islice

from ferryman.stores.dense import BitSet, FloatMap
from ferryman.stores.hashed import HashMap, HashSet, HashTable
from ferryman.stores.heap import Heap
from ferryman.stores.indexes import Index
from ferryman.stores.lists import Edges, Entries, Nodes, Numbers, Width
from ferryman.stores.parents import Parents
from ferryman.stores.path import Path
from ferryman.stores.run_queue import RunQueue

# How to begin a search that may be small, and one known to be large.
FIRST_SLOT_BITS = {False: 13, True: 18}
FIRST_BITMAP_SIZE = {False: 1 << 21, True: 1 << 26}
FIRST_ARRAY_SIZE = {False: 0, True: 1 << 22}

WORTH_A_RESTART = 1 << 26  # bytes of hash table
LARGEST_ARRAY = 1 << 28  # only the pages touched take memory
COSTS_IN_A_PAGE = 512
DENSE_ENOUGH = 0.2  # the share of a page in use at which an array is as small as a hash table


class Outgrown(Exception):
    """A hash table has become so large that a dense store of this kind would serve better."""

    def __init__(self, kind: type) -> None:
        self.kind = kind


class PackedStorage:
    PACKED = True

    def __init__(self, heap: Heap, width: Width, index: Index | None, large: bool) -> None:
        self.heap, self.width, self.index = heap, width, index
        self.large = large
        self.slot_bits = FIRST_SLOT_BITS[large]
        sizes = {BitSet: FIRST_BITMAP_SIZE[large], FloatMap: FIRST_ARRAY_SIZE[large]}
        self.dense: set[type] = {kind for kind in sizes if index and index.size <= sizes[kind]}
        self._hashed: HashTable | None = None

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

    def node_set(self) -> BitSet | HashTable:
        if self.index is not None and BitSet in self.dense:
            return BitSet(self.heap, self.index)
        self._hashed = HashSet(self.heap, self.width, 0, self.slot_bits, self._consider_bitmap)
        return self._hashed

    def node_map(self) -> FloatMap | HashTable:
        if self.index is not None and FloatMap in self.dense:
            return FloatMap(self.heap, self.index)
        self._hashed = HashMap(self.heap, self.width, 8, self.slot_bits, self._consider_array)
        return self._hashed

    def path(self) -> Path:
        return Path(self.heap, self.width)

    def queue(self) -> RunQueue:
        return RunQueue(self.heap)

    def expect_growth(self) -> None:
        """Compile now, while other code is still with LLVM, what a large search will soon need."""
        if self.large and self._hashed is not None:
            self._hashed.mover()

    def _consider_bitmap(self, table: HashTable, table_bytes: int) -> None:
        if self.index is None or self.index.size // 8 > 1.5 * table_bytes:
            return
        if self.index.size <= FIRST_BITMAP_SIZE[True] or table_bytes >= WORTH_A_RESTART:
            raise Outgrown(BitSet)

    def _consider_array(self, table: HashTable, table_bytes: int) -> None:
        """See how full the pages of an array would be, by looking for some nodes' page-mates."""
        index = self.index
        if index is None or index.size > LARGEST_ARRAY or table_bytes < WORTH_A_RESTART:
            return
        ranks = [index.rank(key) for key in islice(table.keys(), 128)]
        mates = [rank ^ (1 + 73 * turn) % COSTS_IN_A_PAGE for turn, rank in enumerate(ranks)]
        present = sum(0 <= mate < index.size and index.code_at(mate) in table for mate in mates)
        if present >= DENSE_ENOUGH * len(mates):
            raise Outgrown(FloatMap)
